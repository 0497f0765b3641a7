package dev.snowmelt.snowflake;

import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Manifest;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.Query;
import java.util.ArrayList;
import java.util.List;

/** Our stage over the staging bucket, and the unloads to it. */
final class Stage {
    /** Sixteen times the default, so that one load job's 10,000 files can hold 2.5 TB. */
    private static final long FILE_BYTES = 256L << 20;

    private final Sessions sessions;
    private final String bucket;
    private final String integration;
    private final String name;

    Stage(Sessions sessions, String bucket, String integration) {
        this.sessions = sessions;
        this.bucket = bucket;
        this.integration = integration;
        name = sessions.work("STAGE_" + Hashes.brief(bucket, integration));
    }

    void create() {
        sessions.rows("CREATE STAGE IF NOT EXISTS %s URL = %s STORAGE_INTEGRATION = %s"
                .formatted(name, Quote.text("gcs://" + bucket + "/"), Quote.name(integration)));
    }

    void drop() {
        sessions.rows("DROP STAGE IF EXISTS " + name);
    }

    /**
     * @param removed the SQL that tells a removed row from an added one
     * @param conditions on the rows, whose columns are in {@code batch}
     */
    Query<List<Manifest.DataFile>> unload(
            TablePlan plan, String from, String removed, List<String> conditions, String prefix) {
        List<String> columns = new ArrayList<>();
        plan.fields().forEach(field -> columns.add(unloaded(field) + " AS " + Quote.name(field.staged())));
        columns.add(removed + " AS " + Quote.name(TablePlan.STAGED_REMOVED));
        // With the query id in the names, Snowflake deletes the files of its own internal retries.
        return sessions.query(
                """
                COPY INTO %s FROM (SELECT %s FROM (SELECT * FROM %s) AS batch%s)
                FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE INCLUDE_QUERY_ID = TRUE DETAILED_OUTPUT = TRUE MAX_FILE_SIZE = %d""".formatted(
                                Quote.text("@" + name + "/" + prefix),
                                String.join(",\n  ", columns),
                                from,
                                conditions.isEmpty() ? "" : "\n  WHERE " + String.join(" AND ", conditions),
                                FILE_BYTES),
                rows -> rows.stream()
                        .map(row -> new Manifest.DataFile(
                                prefix + baseName(row.text("FILE_NAME")),
                                row.number("FILE_SIZE"),
                                row.number("ROW_COUNT")))
                        .toList());
    }

    static String unloaded(TablePlan.Field field) {
        return field.route().unload().of("batch." + Scan.column(field.column()));
    }

    /** What the listed names are relative to is not documented. */
    private static String baseName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
