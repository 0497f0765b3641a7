package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.contracts.config.Units;
import dev.snowmelt.model.Service;
import dev.snowmelt.sandbox.files.CsvHints;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** {@code reconcile} against reladiff and the Data Validation Tool. Each is timed as the program that a user runs. */
final class ReconcileBench {
    private final Bench bench;
    private final Path folder;
    private final long rows;

    /** @param scans of the side that is read more */
    private record Ours(double seconds, long queries, long bytes, long scans, long peakBytes) {
        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%.1f s, %d queries, %s scanned, reconciler's peak memory %s",
                    seconds,
                    queries,
                    Units.size(bytes),
                    Units.size(peakBytes));
        }
    }

    private record Runs(Ours equal, Ours carried, Ours differing) {}

    ReconcileBench(Bench bench, Path folder, long rows) {
        this.bench = bench;
        this.folder = folder;
        this.rows = rows;
    }

    void run() throws Exception {
        BenchRows small = new BenchRows("small", rows / 10, 1, true);
        BenchRows large = new BenchRows("large", rows, 1, true);
        Map<BenchRows, Runs> ours = new HashMap<>();
        for (BenchRows table : List.of(
                small,
                new BenchRows("small_shuffled", rows / 10, 1, false),
                new BenchRows("wide", rows / 10, 10, true),
                large,
                new BenchRows("large_shuffled", rows, 1, false))) {
            ours.put(table, againstReladiff(table));
        }
        System.out.println("\nTen times the rows, with " + BenchRows.DIFFERENCES + " differences");
        Ours few = ours.get(small).differing();
        Ours many = ours.get(large).differing();
        bench.atMost("times as long", many.seconds() / few.seconds(), 11);
        bench.atMost("times the reconciler's memory", (double) many.peakBytes() / few.peakBytes(), 1.1);
        try (DataValidationTool peer = new DataValidationTool(folder)) {
            for (BenchRows table : List.of(small, large)) {
                againstDataValidationTool(
                        table, peer.rowHash(table), ours.get(table).equal());
            }
        }
    }

    private Runs againstReladiff(BenchRows table) throws Exception {
        System.out.println("\n" + table);
        Runs ours = ours(table);
        Reladiff peer = new Reladiff(folder, table);
        if (table.inKeyOrder()) {
            Reladiff.Best equal = peer.run(0);
            System.out.printf(
                    " equal%n  snowmelt --full: %s%n  snowmelt, its proof carried: %s%n  reladiff: %s%n",
                    ours.equal(), ours.carried(), equal);
            bench.atLeast(
                    "times faster, in a full scan",
                    equal.seconds() / ours.equal().seconds(),
                    2);
            bench.atMost("scans a side", (double) ours.equal().scans(), 1);
        }
        peer.tamper();
        Reladiff.Best differing = peer.run(BenchRows.DIFFERENCES);
        System.out.printf(
                " %d scattered differences%n  snowmelt: %s%n  reladiff: %s%n",
                BenchRows.DIFFERENCES, ours.differing(), differing);
        bench.atLeast("times faster", differing.seconds() / ours.differing().seconds(), table.inKeyOrder() ? 5 : 20);
        bench.atMost("scans a side", (double) ours.differing().scans(), 3);
        return ours;
    }

    private void againstDataValidationTool(BenchRows table, Timed peer, Ours ours) {
        boolean exhausted =
                peer.status() != 0 && peer.output().matches("(?is).*(MemoryError|Unable to allocate|out of memory).*");
        if (!exhausted) {
            assertThat(peer.expect(0).output()).as("it finds the tables equal").doesNotContain(",fail");
        }
        System.out.printf(
                Locale.ROOT,
                "%n%s, equal%n  Data Validation Tool, on PostgreSQL: %s%.1f s, peak memory %s%n",
                table,
                exhausted ? "out of memory after " : "",
                peer.seconds(),
                Units.size(peer.peakBytes()));
        bench.atLeast("times faster", peer.seconds() / ours.seconds(), 10);
        bench.atLeast("times less memory", (double) peer.peakBytes() / ours.peakBytes(), 10);
    }

    private Runs ours(BenchRows table) throws Exception {
        try (Rig rig = Rig.unrecorded(folder.resolve(table.name()))) {
            rig.onlyOnCommand();
            rig.serve(EnumSet.complementOf(EnumSet.of(Service.RECONCILER)));
            Process reconciler = ReconcilerProcess.start(rig.stack.file());
            try {
                String name = rig.stack
                        .sandbox()
                        .importer()
                        .load(table.parquet(folder), CsvHints.NONE)
                        .table();
                rig.source("ALTER TABLE " + name + " ADD PRIMARY KEY (ID); CREATE TABLE WARM AS SELECT 1 AS ID");
                rig.start().expect(0);
                // A service that has been running has loaded its classes, and the launcher has archived its own.
                rig.tamper("UPDATE WARM SET ID = 2 WHERE TRUE");
                Timed.run(
                                folder,
                                Rig.ROOT.resolve("snowmelt").toString(),
                                "-c",
                                rig.stack.file().toString(),
                                "reconcile",
                                "WARM")
                        .expect(1);
                Ours equal = time(rig, reconciler, table, "\"verdict\":\"match\"", name, "--full");
                Ours carried = time(rig, reconciler, table, "\"method\":\"carried\"", name);
                rig.tamper(table.tampering(name));
                return new Runs(
                        equal,
                        carried,
                        time(rig, reconciler, table, "\"changed\":" + BenchRows.DIFFERENCES + ",", name));
            } finally {
                reconciler.destroyForcibly().waitFor();
            }
        }
    }

    private Ours time(Rig rig, Process reconciler, BenchRows table, String expected, String... arguments) {
        Map<String, Long> before = rig.stack.sandbox().hooks().counts();
        Timed run = Timed.run(
                folder,
                Stream.concat(
                                Stream.of(
                                        Rig.ROOT.resolve("snowmelt").toString(),
                                        "-c",
                                        rig.stack.file().toString(),
                                        "--json",
                                        "reconcile"),
                                Stream.of(arguments))
                        .toArray(String[]::new));
        assertThat(run.output()).contains(expected);
        Map<String, Long> after = rig.stack.sandbox().hooks().counts();
        ToLongFunction<String> spent = what -> after.getOrDefault(what, 0L) - before.getOrDefault(what, 0L);
        long source = spent.applyAsLong("snowflake bytes scanned");
        long target = spent.applyAsLong("bigquery bytes scanned");
        return new Ours(
                run.seconds(),
                spent.applyAsLong("snowflake warehouse statements") + spent.applyAsLong("bigquery query jobs"),
                source + target,
                Math.round((double) Math.max(source, target) / table.bytes()),
                Timed.peakBytes(reconciler));
    }
}
