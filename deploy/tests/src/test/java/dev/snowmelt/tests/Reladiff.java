package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** reladiff on two DuckDB files, at the best of several settings. */
final class Reladiff {

    private final Path folder;
    private final BenchRows rows;

    /** @param bytes what its queries must read: their key ranges, or all of a table that is in another order */
    record Best(double seconds, long queries, long bytes, List<Integer> settings) {
        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%.1f s, %s queries, %s scanned (factor %d, threshold %d)",
                    seconds,
                    Words.count(queries),
                    Units.size(bytes),
                    settings.get(0),
                    settings.get(1));
        }
    }

    Reladiff(Path folder, BenchRows rows) {
        this.folder = folder;
        this.rows = rows;
        for (String side : List.of("source", "target")) {
            BenchRows.duckDb(
                    folder.resolve(side + ".duckdb"),
                    "CREATE OR REPLACE TABLE t AS FROM '" + rows.parquet(folder) + "'");
        }
    }

    void tamper() {
        BenchRows.duckDb(folder.resolve("target.duckdb"), rows.tampering("t"));
    }

    /**
     * Segments in each round, and the size below which one is downloaded: one round and then everything, the defaults,
     * and smaller downloads. More threads gain nothing on DuckDB.
     */
    private List<List<Integer>> settings(int differences) {
        int whole = (int) rows.rows() / 2 + 1;
        return differences == 0
                ? List.of(List.of(2, 16_384), List.of(32, 16_384))
                : List.of(List.of(32, whole), List.of(32, 16_384), List.of(64, 4_096));
    }

    /** A setting is stopped once it is slower than the best so far. */
    Best run(int differences) {
        Best best = null;
        for (List<Integer> settings : settings(differences)) {
            Timed run = Timed.run(
                            folder,
                            best == null ? Duration.ofHours(1) : Duration.ofMillis((long) (best.seconds() * 1000)),
                            Map.of(),
                            List.of(
                                    Rig.ROOT
                                            .resolve(".ci/tools/reladiff/bin/python")
                                            .toString(),
                                    Rig.ROOT
                                            .resolve("deploy/tests/peers/reladiff_counted.py")
                                            .toString(),
                                    "duckdb://source@local/source.duckdb",
                                    "t",
                                    "duckdb://target@local/target.duckdb",
                                    "t",
                                    "--key-columns=id",
                                    "--columns=%",
                                    "--stats",
                                    "--assume-unique-key",
                                    "--skip-sort-results",
                                    "--bisection-factor=" + settings.get(0),
                                    "--bisection-threshold=" + settings.get(1)))
                    .orElse(null);
            if (run != null) {
                assertThat(run.number("(\\d+) rows updated")).isEqualTo(differences);
                long queries = run.number("queries=(\\d+)");
                long bytes = rows.inKeyOrder()
                        ? run.number("keys=(\\d+)") * rows.columns() * Long.BYTES
                        : queries * rows.bytes();
                best = new Best(run.seconds(), queries, bytes, settings);
            }
        }
        return best;
    }
}
