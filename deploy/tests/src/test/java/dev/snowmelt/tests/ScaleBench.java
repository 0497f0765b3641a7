package dev.snowmelt.tests;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.applier.Applier;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.model.state.Wants;
import dev.snowmelt.operator.host.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Many tables, and a long log. */
record ScaleBench(Bench bench, Path folder, int tables) {
    private static final int REPEATS = 31;

    void run() throws IOException {
        System.out.println("\nSnapshots of small tables");
        // Neither figure is to pay for loading classes.
        snapshots("warm", tables / 20, false);
        double few = snapshots("few", tables / 10, false);
        bench.atMost("times as long for ten times the tables", snapshots("many", tables, true) / few, 11);
        longLog(tables * 100);
    }

    private double snapshots(String name, int count, boolean judged) throws IOException {
        try (Rig rig = Rig.unrecorded(folder.resolve(name))) {
            rig.onlyOnCommand();
            rig.source(IntStream.range(0, count)
                    .mapToObj(i -> "CREATE TABLE T%d AS SELECT SEQ4() AS ID FROM TABLE(GENERATOR(ROWCOUNT => 10))"
                            .formatted(i))
                    .collect(joining(";\n")));
            Server server = rig.serve(EnumSet.allOf(Service.class));
            long start = System.nanoTime();
            rig.start().expect(0);
            double seconds = (System.nanoTime() - start) / 1e9;
            System.out.printf(Locale.ROOT, "  %s: %.1f s%n", Words.count(count, "table"), seconds);
            if (judged) {
                rig.stack
                        .sandbox()
                        .hooks()
                        .peaks()
                        .forEach((kind, peak) -> bench.atMost(
                                kind + " at once",
                                peak,
                                rig.stack.deployment().migration().concurrency()));
                server.close();
                idle(rig);
            }
            return seconds;
        }
    }

    private void idle(Rig rig) throws IOException {
        rig.configure(text -> text.replace("lag: 1h", "lag: 1m"));
        Map<String, Long> before = rig.stack.sandbox().hooks().counts();
        rig.serve(EnumSet.allOf(Service.class));
        Polling.sleep(Duration.ofMinutes(1));
        Map<String, Long> after = rig.stack.sandbox().hooks().counts();
        ToLongFunction<String> spent = what -> after.get(what) - before.get(what);
        System.out.printf(
                "  an idle minute: %s calls to Snowflake%n", Words.count(spent.applyAsLong("snowflake calls")));
        bench.atMost(
                "statements that need a warehouse, and jobs",
                (double) Stream.of("snowflake warehouse statements", "bigquery query jobs", "bigquery load jobs")
                        .mapToLong(spent)
                        .sum(),
                0);
    }

    private void longLog(int entries) throws IOException {
        try (Rig brief = withLog("brief", 100);
                Rig lengthy = withLog("lengthy", entries)) {
            System.out.printf(
                    "%nA log of %s entries against one of 100, with nothing cached: the median of %d%n",
                    Words.count(entries), REPEATS);
            compare(
                    "a handler",
                    brief,
                    lengthy,
                    rig -> new Applier(rig.stack.deployment().context("cdc-applier"))
                            .onEvent(new Event("tick", "sandbox", new Payload.Tick())));
            compare("status", brief, lengthy, rig -> rig.cli("status").expect(0));
        }
    }

    private void compare(String what, Rig brief, Rig lengthy, Consumer<Rig> work) {
        double[][] millis = new double[2][REPEATS];
        for (int i = 0; i < 2 * REPEATS; i++) {
            long start = System.nanoTime();
            work.accept(i % 2 == 0 ? brief : lengthy);
            millis[i % 2][i / 2] = (System.nanoTime() - start) / 1e6;
        }
        Stream.of(millis).forEach(Arrays::sort);
        System.out.printf(
                Locale.ROOT, "  %s: %.1f against %.1f ms%n", what, millis[1][REPEATS / 2], millis[0][REPEATS / 2]);
        bench.atMost("times as long", millis[1][REPEATS / 2] / millis[0][REPEATS / 2], 1.5);
    }

    private Rig withLog(String name, int entries) throws IOException {
        Rig rig = Rig.unrecorded(folder.resolve(name));
        rig.source("CREATE TABLE T AS SELECT 1 AS ID");
        Server server = rig.serve(EnumSet.allOf(Service.class));
        rig.start().expect(0);
        server.close();
        Series<TableState, TableEntry> log =
                rig.stack.deployment().context("bench").journal().table(TableName.parse("SANDBOX.PUBLIC.T"));
        Head<TableState> head = log.read();
        while (head.number() < entries) {
            head = log.append(head, new TableEntry.FoundUnchanged(Wants.NONE));
        }
        return rig;
    }
}
