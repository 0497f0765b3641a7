package dev.snowmelt.sandbox.files;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.snowflake.sql.SnowflakeTypes;
import dev.snowmelt.sandbox.snowflake.sql.Stamps;
import dev.snowmelt.sandbox.store.Duck;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Type;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Parquet file as Snowflake columns. Lists, maps and groups become VARIANT. */
public final class ParquetFile {
    private ParquetFile() {}

    public static Rel rows(Duck duck, Path file) {
        // DuckDB would read these characters as a wildcard.
        String path = Duck.text(file.toString().replaceAll("[*?\\[]", "[$0]"));
        String source = "read_parquet(" + path + ", hive_partitioning = false)";
        checkInt96(duck, file, path, source);
        return Rel.select(
                duck.rows("DESCRIBE SELECT * FROM " + source).stream()
                        .map(row -> column(requireNonNull(row.get(0)), requireNonNull(row.get(1))))
                        .toList(),
                "FROM " + source);
    }

    /** Writers and readers overflow an INT96 timestamp in different ways, so a far year would be read as another. */
    private static void checkInt96(Duck duck, Path file, String path, String source) {
        for (var row : duck.rows("SELECT DISTINCT path_in_schema FROM parquet_metadata(" + path
                + ") WHERE type = 'INT96' AND path_in_schema IN (SELECT column_name FROM (DESCRIBE FROM " + source
                + "))")) {
            String name = requireNonNull(row.get(0));
            if (!duck.rows("SELECT 1 FROM %s WHERE year(%s) NOT BETWEEN 1 AND 9999 LIMIT 1"
                            .formatted(source, Duck.name(name)))
                    .isEmpty()) {
                throw new UnreadableFile(
                        file,
                        "column " + name + " has an INT96 timestamp outside the years 1 to 9999, which cannot be read"
                                + " reliably. Correct the value, or write the column as TIMESTAMP_MICROS.");
            }
        }
    }

    private static Rel.Output column(String name, String type) {
        String sql = Duck.name(name);
        Matcher decimal = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)").matcher(type);
        Val value = switch (decimal.matches() ? "DECIMAL" : type.matches("(?s).*[\\])]|JSON") ? "NESTED" : type) {
            case "BOOLEAN" -> new Val(sql, Type.BOOL);
            case "TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT", "UINTEGER" ->
                Val.as(SnowflakeTypes.number(10, 0), "%s", sql);
            case "BIGINT", "UBIGINT" -> Val.as(SnowflakeTypes.number(38, 0), "%s", sql);
            case "DECIMAL" ->
                new Val(
                        sql,
                        SnowflakeTypes.number(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2))));
            case "FLOAT", "DOUBLE" -> Val.as(Type.FLOAT, "%s", sql);
            case "VARCHAR", "UUID", "\"NULL\"" -> Val.as(Type.TEXT, "%s", sql);
            case "BLOB" -> new Val(sql, Type.BYTES);
            case "DATE" -> new Val(sql, Type.DATE);
            case "TIME", "TIME_NS" -> Val.as(Stamps.TIME, "epoch_ns(%s)", sql);
            case "TIMESTAMP", "TIMESTAMP_MS", "TIMESTAMP_S" -> Val.stamp(Stamps.NTZ, sql + "::TIMESTAMP", "0", "0");
            case "TIMESTAMP WITH TIME ZONE" -> Val.stamp(Stamps.LTZ, sql + "::TIMESTAMP", "0", "0");
            case "TIMESTAMP_NS", "TIMESTAMPTZ_NS" -> {
                String nanos = "((epoch_ns(" + sql + ") % 1000 + 1000) % 1000)";
                yield Val.stamp(
                        type.contains("TZ") ? Stamps.LTZ : Stamps.NTZ,
                        "make_timestamp((epoch_ns(" + sql + ") - " + nanos + ") // 1000)",
                        nanos,
                        "0");
            }
            case "NESTED" -> Val.of(SnowflakeTypes.VARIANT, "variant_parse(to_json(%s)::VARCHAR)", sql);
            default -> throw Failure.unsupported("column " + name + " of type " + type);
        };
        return new Rel.Output(name.toUpperCase(Locale.ROOT), value);
    }
}
