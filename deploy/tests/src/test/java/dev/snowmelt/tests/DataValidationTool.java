package dev.snowmelt.tests;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Google's Data Validation Tool, which has no DuckDB connector, on a PostgreSQL server of its own. */
final class DataValidationTool implements AutoCloseable {
    private final Path folder;
    private final Path programs;
    private final String port;

    DataValidationTool(Path parent) throws IOException {
        // PostgreSQL will not run as root, so its folder must be open to another user.
        Timed.run(parent, "chmod", "711", parent.toString()).expect(0);
        folder = Files.createDirectories(parent.resolve("postgres"));
        Timed.run(parent, "chmod", "777", folder.toString()).expect(0);
        programs = Path.of(
                Timed.run(parent, "pg_config", "--bindir").expect(0).output().strip());
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = "" + free.getLocalPort();
        }
        server("initdb", "--username=bench", "--auth=trust", "--no-sync", "--pgdata=data");
        server(
                "pg_ctl",
                "start",
                "--wait",
                "--pgdata=data",
                "--log=log",
                "--options=-p " + port + " -h 127.0.0.1 -k '' -c shared_buffers=2GB -c fsync=off");
        tool(
                        "connections",
                        "add",
                        "--connection-name",
                        "bench",
                        "Postgres",
                        "--host",
                        "127.0.0.1",
                        "--port",
                        port,
                        "--user",
                        "bench",
                        "--password",
                        "none",
                        "--database",
                        "postgres")
                .expect(0);
    }

    /** Hashes every column of every row, on two equal tables. */
    Timed rowHash(BenchRows rows) {
        Path csv = folder.resolve("rows.csv");
        BenchRows.duckDb(
                folder.resolve("scratch.duckdb"),
                "COPY (FROM '" + rows.parquet(folder.getParent()) + "') TO '" + csv + "' (HEADER false)");
        for (String sql : List.of(
                "DROP TABLE IF EXISTS source, target",
                "CREATE UNLOGGED TABLE source (id bigint, customer0 bigint, placed_at0 timestamp, status0 text, total0 numeric(12,2), note0 text)",
                "\\copy source FROM '" + csv + "' CSV",
                "CREATE UNLOGGED TABLE target AS TABLE source",
                "VACUUM ANALYZE")) {
            Timed.run(
                            folder,
                            programs.resolve("psql").toString(),
                            "-h",
                            "127.0.0.1",
                            "-p",
                            port,
                            "-U",
                            "bench",
                            "-d",
                            "postgres",
                            "-c",
                            sql)
                    .expect(0);
        }
        return tool(
                "validate",
                "row",
                "-sc",
                "bench",
                "-tc",
                "bench",
                "-tbls",
                "public.source=public.target",
                "--primary-keys",
                "id",
                "--hash",
                "*",
                "--filter-status",
                "fail",
                "--format",
                "csv");
    }

    /** Its memory is limited, so that it fails before the machine does. */
    private Timed tool(String... arguments) {
        long limit =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() * 2 / 3;
        return Timed.run(
                        folder,
                        Duration.ofHours(1),
                        Map.of("PSO_DV_CONN_HOME", folder + "/connections/"),
                        Stream.concat(
                                        Stream.of(
                                                "prlimit",
                                                "--data=" + limit,
                                                Rig.ROOT
                                                        .resolve(".ci/tools/dvt/bin/data-validation")
                                                        .toString()),
                                        Stream.of(arguments))
                                .toList())
                .orElseThrow();
    }

    private void server(String program, String... arguments) {
        boolean root = System.getProperty("user.name").equals("root");
        Timed.run(
                        folder,
                        Stream.of(
                                        root ? Stream.of("runuser", "--user=nobody", "--") : Stream.<String>empty(),
                                        Stream.of(programs.resolve(program).toString()),
                                        Stream.of(arguments))
                                .flatMap(words -> words)
                                .toArray(String[]::new))
                .expect(0);
    }

    @Override
    public void close() {
        server("pg_ctl", "stop", "--wait", "--pgdata=data", "--mode=immediate");
    }
}
