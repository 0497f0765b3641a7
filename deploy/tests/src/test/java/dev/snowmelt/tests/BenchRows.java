package dev.snowmelt.tests;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.IntStream;

/**
 * A benchmark's rows, the same for every tool: a shop's orders, and copies of their columns to make a wide table.
 *
 * @param groups how often the five columns beside the key are repeated
 */
record BenchRows(String name, long rows, int groups, boolean inKeyOrder) {
    static final int DIFFERENCES = 1_000;

    private static final String COLUMNS = """
            (hash(n, %1$d) %% 1000000)::BIGINT AS customer%1$d,
            make_timestamp(1700000000000000 + (hash(n, %1$d, 1) %% 100000000000000)::BIGINT) AS placed_at%1$d,
            ['placed', 'paid', 'shipped'][1 + (hash(n, %1$d, 2) %% 3)::INTEGER] AS status%1$d,
            ((hash(n, %1$d, 3) %% 4000000)::BIGINT * 0.01)::DECIMAL(12,2) AS total%1$d,
            'note ' || hash(n, %1$d, 4) %% 10000000 AS note%1$d""";

    int columns() {
        return 1 + 5 * groups;
    }

    /** As the sandbox counts them. */
    long bytes() {
        return rows * columns() * Long.BYTES;
    }

    /** Changes a thousand rows, evenly spread over the keys, in any of the three dialects. */
    String tampering(String table) {
        return "UPDATE " + table + " SET total0 = total0 + 1 WHERE MOD(id, " + rows / DIFFERENCES + ") = 7";
    }

    Path parquet(Path folder) {
        Path file = folder.resolve(name + ".parquet");
        if (!Files.exists(file)) {
            duckDb(
                    folder.resolve("scratch.duckdb"),
                    "COPY (SELECT n AS id, %s FROM range(%d) AS t(n) ORDER BY %s) TO '%s'"
                            .formatted(
                                    IntStream.range(0, groups)
                                            .mapToObj(COLUMNS::formatted)
                                            .collect(joining(", ")),
                                    rows,
                                    inKeyOrder ? "n" : "hash(n)",
                                    file));
        }
        return file;
    }

    static void duckDb(Path database, String script) {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + database);
                Statement statement = connection.createStatement()) {
            statement.execute(script);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return Words.count(rows, "row") + " of " + columns() + " columns, "
                + (inKeyOrder ? "in key order" : "in another order");
    }
}
