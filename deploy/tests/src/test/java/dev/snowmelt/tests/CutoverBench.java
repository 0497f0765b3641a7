package dev.snowmelt.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.contracts.config.Units;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import dev.snowmelt.sandbox.files.CsvHints;
import dev.snowmelt.sandbox.http.Call;
import dev.snowmelt.sandbox.http.Hooks;
import dev.snowmelt.sandbox.http.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The length of the freeze, from its first log entry to its last. The last changes are made just before the freeze, once the cutover has caught up. */
final class CutoverBench {
    private static final int CHANGED_ROWS = 1_000;
    private static final int RUNS = 3;
    private static final Duration LATENCY = Duration.ofMillis(200);

    private final Bench bench;
    private final Path folder;
    private final long rows;
    private final int tables;

    /** @param path the most warehouse calls that followed one another */
    private record Window(double seconds, long calls, long path, long bytes) {
        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%.1f s, %d warehouse calls, %d of them one after another, %s scanned",
                    seconds,
                    calls,
                    path,
                    Units.size(bytes));
        }
    }

    CutoverBench(Bench bench, Path folder, long rows) {
        this.bench = bench;
        this.folder = folder;
        this.rows = rows;
        tables = (int) Math.max(20, rows / 20_000);
    }

    void run() throws Exception {
        oneTable();
        manyTables();
    }

    private void oneTable() throws IOException {
        Window small = withTable(
                new BenchRows("small", rows / 20, 1, true), (rig, table) -> freezes(rig, table, "run", "--execute"));
        BenchRows large = new BenchRows("large", rows, 1, true);
        withTable(large, (rig, table) -> {
            Window freeze = freezes(rig, table, "run", "--execute");
            bench.atMost("times as long with 20 times the rows", freeze.seconds() / small.seconds(), 1.3);
            Window rehearsal = freezes(rig, table, "rehearse");
            bench.atMost(
                    "percent by which the rehearsal is off",
                    100 * Math.abs(rehearsal.seconds() / freeze.seconds() - 1),
                    30);
            bench.atLeast(
                    "times shorter than freeze, copy, validate", copyAndValidate(rig, table) / freeze.seconds(), 20);
            return freeze;
        });
    }

    private Window withTable(BenchRows table, BiFunction<Rig, BenchRows, Window> work) throws IOException {
        System.out.println("\n" + table + ", " + CHANGED_ROWS + " of them in the final delta");
        try (Rig rig = serving(table.name())) {
            rig.stack.sandbox().importer().load(table.parquet(folder), CsvHints.NONE);
            rig.source("ALTER TABLE " + table.name() + " ADD PRIMARY KEY (ID)");
            rig.start().expect(0);
            return work.apply(rig, table);
        }
    }

    /** The median of a few, after one that warms the code up. As in a shop, it is the latest orders that change. */
    private Window freezes(Rig rig, BenchRows table, String... step) {
        String change =
                "UPDATE " + table.name() + " SET total0 = total0 + 1 WHERE id >= " + (table.rows() - CHANGED_ROWS);
        List<Window> windows = IntStream.rangeClosed(0, RUNS)
                .mapToObj(run -> freeze(rig, change, Duration.ZERO, step))
                .toList();
        Window median = windows.stream()
                .skip(1)
                .sorted(Comparator.comparing(Window::seconds))
                .toList()
                .get(RUNS / 2);
        System.out.println("  cutover " + step[0] + ": " + median);
        return median;
    }

    /** The usual method, with our own snapshot and full proof, and with no time for the freeze itself. */
    private double copyAndValidate(Rig rig, BenchRows table) {
        rig.source("CREATE TABLE AGAIN CLONE " + table.name());
        long start = System.nanoTime();
        rig.cli("sync", "AGAIN").expect(0);
        rig.cli("reconcile", "--full", "AGAIN").expect(0);
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.printf(Locale.ROOT, "  copy, then validate: %.1f s%n", seconds);
        return seconds;
    }

    private void manyTables() throws IOException {
        System.out.println("\n" + LATENCY.toMillis() + " ms added to every warehouse call");
        Window one;
        try (Rig rig = withTables(1)) {
            freeze(rig, each(1, "INSERT INTO T%d VALUES (2, 'late')"), Duration.ZERO, "run", "--execute");
            one = freeze(rig, each(1, "INSERT INTO T%d VALUES (2, 'late')"), LATENCY, "run", "--execute");
            System.out.println("  1 table: " + one);
        }
        try (Rig rig = withTables(tables)) {
            String change = each(tables / 20, "INSERT INTO T%d VALUES (2, 'late')");
            Window rehearsal = freeze(rig, change, LATENCY, "rehearse");
            Window many = freeze(rig, change, LATENCY, "run", "--execute");
            System.out.printf(
                    "  %d tables, %d changed: %s%n  its rehearsal: %s%n", tables, tables / 20, many, rehearsal);
            bench.atMost("times as long as one table's", many.seconds() / one.seconds(), 5);
            bench.atMost(
                    "percent by which the rehearsal is off",
                    100 * Math.abs(rehearsal.seconds() / many.seconds() - 1),
                    30);
            Window replaced = freeze(
                    rig,
                    change
                            + each(
                                    tables / 10,
                                    "CREATE OR REPLACE TABLE T%d COPY GRANTS AS SELECT 3 AS ID, 'new' AS NOTE"),
                    LATENCY,
                    "run",
                    "--execute");
            System.out.printf("  the same, and %d just replaced: %s%n", tables / 10, replaced);
        }
    }

    private Rig withTables(int count) throws IOException {
        Rig rig = serving("tables" + count);
        rig.source("CREATE ROLE APP;" + each(count, "CREATE TABLE T%d AS SELECT 1 AS ID, 'first' AS NOTE")
                + "GRANT INSERT ON ALL TABLES IN SCHEMA PUBLIC TO ROLE APP");
        rig.start().expect(0);
        return rig;
    }

    private Rig serving(String name) throws IOException {
        Rig rig = Rig.unrecorded(folder.resolve(name));
        rig.onlyOnCommand();
        rig.serve(EnumSet.allOf(Service.class));
        return rig;
    }

    private static String each(int count, String statement) {
        return IntStream.range(0, count)
                .mapToObj(table -> statement.formatted(table) + ";")
                .collect(joining());
    }

    /** The change is made while the entry that begins the freeze is on its way, and the freeze is timed from that entry's arrival. */
    private Window freeze(Rig rig, String change, Duration latency, String... step) {
        Stopwatch watch = new Stopwatch(rig, latency, () -> rig.source(change));
        rig.stack.sandbox().hooks().tap(watch);
        Rig.Run run = rig.json(
                        Stream.concat(Stream.of("cutover"), Stream.of(step)).toArray(String[]::new))
                .expect(0);
        rig.stack.sandbox().hooks().tap((service, call, proceed) -> proceed.get());
        if (step[0].equals("run")) {
            assertThat(run.json().at("/cutover/phase").asText()).isEqualTo("repointed");
            rig.cli(
                            "cutover",
                            "rollback",
                            "--execute",
                            "--override",
                            "target-writers=spares reading every table's grants")
                    .expect(0);
        }
        return watch.window.join();
    }

    private static final class Stopwatch implements Hooks.Tap {
        final CompletableFuture<Window> window = new CompletableFuture<>();
        private final Rig rig;
        private final Duration latency;
        private final Runnable change;
        private final AtomicLong calls = new AtomicLong();
        private final AtomicLong deepest = new AtomicLong();
        private volatile long begunNanos;
        private volatile long scannedBefore;

        Stopwatch(Rig rig, Duration latency, Runnable change) {
            this.rig = rig;
            this.latency = latency;
            this.change = change;
        }

        @Override
        public Reply around(String service, Call call, Supplier<Reply> proceed) {
            if (service.equals("storage")) {
                return logging(call, proceed);
            }
            if (begunNanos == 0 || window.isDone()) {
                return proceed.get();
            }
            // A call can depend only on those that ended before it began, so this is an upper bound.
            long depth = deepest.get() + 1;
            calls.incrementAndGet();
            Polling.sleep(latency);
            try {
                return proceed.get();
            } finally {
                deepest.accumulateAndGet(depth, Math::max);
            }
        }

        private Reply logging(Call call, Supplier<Reply> proceed) {
            if (call.text().contains("\"type\":\"freeze-begun\"") && begunNanos == 0) {
                change.run();
                scannedBefore = scanned();
                begunNanos = System.nanoTime();
            } else if (call.text().contains("\"type\":\"repointed\"")
                    || call.text().contains("\"type\":\"rehearsed\"")) {
                window.complete(new Window(
                        (System.nanoTime() - begunNanos) / 1e9, calls.get(), deepest.get(), scanned() - scannedBefore));
            }
            return proceed.get();
        }

        private long scanned() {
            Map<String, Long> counts = rig.stack.sandbox().hooks().counts();
            return counts.getOrDefault("snowflake bytes scanned", 0L)
                    + counts.getOrDefault("bigquery bytes scanned", 0L);
        }
    }
}
