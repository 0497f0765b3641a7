package dev.snowmelt.snowflake;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.SnowflakeSettings;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.types.SourceType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What a team runs to unload a table's changes to the incoming bucket by itself. */
public record UnloadTask(SourceTable table, SnowflakeSettings settings, String bucket, String prefix) {
    public static final String ORDER_COLUMN = "UNLOADED_AT";

    private static final String STAMP = "'YYYY-MM-DD HH24:MI:SS.FF9'";

    /** @param type in BigQuery */
    private record Column(String name, String type, String sql) {}

    /** Each column's type in BigQuery. */
    public Map<String, String> types() {
        Map<String, String> types = new LinkedHashMap<>();
        columns().forEach(column -> types.put(column.name(), column.type()));
        return types;
    }

    public String script() {
        TableName name = table.name();
        UnaryOperator<String> beside = suffix ->
                Quote.name(name.database(), settings.workSchema(), name.schema() + "_" + name.table() + suffix);
        return """
                CREATE STAGE IF NOT EXISTS %1$s URL = %2$s STORAGE_INTEGRATION = %3$s;

                CREATE STREAM %4$s ON TABLE %5$s SHOW_INITIAL_ROWS = TRUE;

                CREATE TASK %6$s WAREHOUSE = %7$s SCHEDULE = '5 MINUTES'
                WHEN SYSTEM$STREAM_HAS_DATA(%8$s)
                AS COPY INTO %9$s
                  FROM (SELECT
                    %10$s,
                    METADATA$ACTION AS METADATA_ACTION
                  FROM %4$s)
                  FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE INCLUDE_QUERY_ID = TRUE;

                ALTER TASK %6$s RESUME;
                """.formatted(
                        beside.apply("_FILES"),
                        Quote.text("gcs://" + bucket + "/" + prefix),
                        Quote.name(settings.storageIntegration()),
                        beside.apply("_CHANGES"),
                        Quote.table(name),
                        beside.apply("_UNLOAD"),
                        Quote.name(settings.warehouse()),
                        Quote.text(beside.apply("_CHANGES")),
                        Quote.text("@" + beside.apply("_FILES") + "/"),
                        columns()
                                .map(column -> column.sql() + " AS " + Quote.name(column.name()))
                                .collect(joining(",\n    ")));
    }

    private Stream<Column> columns() {
        return Stream.concat(
                table.columns().stream().map(UnloadTask::column),
                Stream.of(new Column(ORDER_COLUMN, "TIMESTAMP", inUtc("CURRENT_TIMESTAMP()::TIMESTAMP_LTZ(6)"))));
    }

    /** Times go as text, since a plain unload cuts them to milliseconds. Digits that BigQuery cannot hold then set the file aside. */
    private static Column column(SourceTable.Column source) {
        String name = source.name();
        String value = Quote.name(name);
        SourceType type = source.type();
        if (name.equalsIgnoreCase(ORDER_COLUMN)) {
            throw new Refusal("The table has a column " + ORDER_COLUMN + ", which the unload adds. Rename it.");
        }
        return switch (type.family()) {
            case NUMBER ->
                new Column(
                        name,
                        type.scale() == 0
                                ? "INT64"
                                : type.scale() <= 9 && type.precision() - type.scale() <= 29 ? "NUMERIC" : "BIGNUMERIC",
                        value);
            case FLOAT -> new Column(name, "FLOAT64", value + "::DOUBLE");
            case TEXT, UUID -> new Column(name, "STRING", value + "::VARCHAR");
            case BINARY -> new Column(name, "BYTES", value);
            case BOOLEAN -> new Column(name, "BOOL", value);
            case DATE -> new Column(name, "DATE", value);
            case TIME -> new Column(name, "TIME", "TO_VARCHAR(" + value + ", 'HH24:MI:SS.FF9')");
            case TIMESTAMP_NTZ -> new Column(name, "DATETIME", "TO_VARCHAR(" + value + ", " + STAMP + ")");
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> new Column(name, "TIMESTAMP", inUtc(value));
            case SEMI_STRUCTURED -> new Column(name, "JSON", "TO_JSON(" + value + "::VARIANT)");
            case VECTOR, GEOGRAPHY, GEOMETRY, OTHER ->
                throw new Refusal("Column " + name
                        + " has a type that such an unload cannot carry. List the table under `tables` instead.");
        };
    }

    private static String inUtc(String value) {
        return "TO_VARCHAR(CONVERT_TIMEZONE('UTC', " + value + "), " + STAMP + ")";
    }
}
