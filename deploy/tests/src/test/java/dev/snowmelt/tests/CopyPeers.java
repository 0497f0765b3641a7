package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Sling, dlt and reladiff between two DuckDB files, each at the best settings that we found. Times are in seconds. */
final class CopyPeers {
    private static final Path TOOLS = Rig.ROOT.resolve(".ci/tools");

    private final Path folder;
    private final Map<String, String> keys;

    /** @param keys each table's, with commas between. Its rows are in the Parquet file of its name */
    CopyPeers(Path folder, Map<String, String> keys) {
        this.folder = folder;
        this.keys = keys;
        keys.keySet()
                .forEach(table -> change("CREATE TABLE %s AS SELECT %s FROM '%s'"
                        .formatted(
                                table,
                                table.equals("wide") ? "* REPLACE (to_json(detail) AS detail)" : "*",
                                folder.resolve(table + ".parquet"))));
    }

    void change(String sql) {
        BenchRows.duckDb(folder.resolve("source.duckdb"), sql);
    }

    /** Parquet out and in, with no check of any kind. */
    double bare() {
        long start = System.nanoTime();
        change("EXPORT DATABASE '" + folder.resolve("export") + "' (FORMAT parquet)");
        BenchRows.duckDb(folder.resolve("bare.duckdb"), "IMPORT DATABASE '" + folder.resolve("export") + "'");
        return (System.nanoTime() - start) / 1e9;
    }

    double slingCopy() throws IOException {
        double seconds =
                sling("--src-stream", "main.*", "--tgt-object", "main.{stream_table}", "--mode", "full-refresh");
        requireRows("sling.duckdb", "main");
        return seconds;
    }

    /** Both peers are told which rows have changed, as a cursor column would tell them. */
    double slingMerge(String table, String changed) throws IOException {
        return sling(
                "--src-stream",
                "main." + table,
                "--where",
                changed,
                "--tgt-object",
                "main." + table,
                "--mode",
                "incremental",
                "--primary-key",
                keys.get(table));
    }

    double dltCopy() {
        double seconds = dlt("", "TRUE", keys.keySet());
        requireRows("dlt.duckdb", "copied");
        return seconds;
    }

    double dltMerge(String table, String changed) {
        return dlt(keys.get(table), changed, Set.of(table));
    }

    /** Against dlt's copy, in one round of two segments. */
    double reladiff(Set<String> tables) {
        double seconds = 0;
        for (String table : tables) {
            Timed run = run(
                    Map.of(),
                    Stream.concat(
                            Stream.of(
                                    TOOLS.resolve("reladiff/bin/reladiff").toString(),
                                    "duckdb://source@local/source.duckdb",
                                    table,
                                    "duckdb://dlt@local/dlt.duckdb",
                                    "copied." + table,
                                    "--columns=%",
                                    "--stats",
                                    "--assume-unique-key",
                                    "--bisection-factor=2"),
                            Stream.of(keys.get(table).split(",", -1)).map(key -> "--key-columns=" + key)));
            assertThat(run.number("(\\d+) rows updated")).isZero();
            seconds += run.seconds();
        }
        return seconds;
    }

    private double dlt(String key, String where, Set<String> tables) {
        return run(
                        Map.of("RUNTIME__DLTHUB_TELEMETRY", "false"),
                        Stream.concat(
                                Stream.of(
                                        TOOLS.resolve("dlt/bin/python").toString(),
                                        Rig.ROOT
                                                .resolve("deploy/tests/peers/dlt_copy.py")
                                                .toString(),
                                        "source.duckdb",
                                        "dlt.duckdb",
                                        key,
                                        where),
                                tables.stream()))
                .seconds();
    }

    /**
     * Its check for updates cannot be switched off, so it runs without a network. It asks DuckDB to install an extension
     * that is built in, which an empty file satisfies.
     */
    private double sling(String... arguments) throws IOException {
        Files.write(
                Files.createDirectories(folder.resolve(".duckdb/extensions/v2.0.1/linux_amd64"))
                        .resolve("json.duckdb_extension"),
                new byte[0]);
        return run(
                        Map.of(
                                "SLING_DISABLE_TELEMETRY",
                                "true",
                                "HOME",
                                folder.toString(),
                                "DUCKDB_PATH",
                                TOOLS.resolve("sling/duckdb").toString(),
                                "SRC",
                                "duckdb://" + folder.resolve("source.duckdb"),
                                "TGT",
                                "{type: duckdb, instance: " + folder.resolve("sling.duckdb")
                                        + ", copy_method: csv_files}"),
                        Stream.concat(
                                Stream.of(
                                        "unshare",
                                        "-rn",
                                        TOOLS.resolve("sling/sling").toString(),
                                        "run",
                                        "--src-conn",
                                        "SRC",
                                        "--tgt-conn",
                                        "TGT"),
                                Stream.of(arguments)))
                .seconds();
    }

    private void requireRows(String database, String schema) {
        keys.keySet()
                .forEach(table -> BenchRows.duckDb(
                        folder.resolve(database),
                        "SELECT CASE WHEN (SELECT count(*) FROM %s.%s) <> (SELECT count(*) FROM '%s') THEN error('rows were lost') END"
                                .formatted(schema, table, folder.resolve(table + ".parquet"))));
    }

    private Timed run(Map<String, String> environment, Stream<String> command) {
        return Timed.run(folder, Duration.ofHours(1), environment, command.toList())
                .orElseThrow()
                .expect(0);
    }
}
