package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.model.ports.Sources;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.MigrationEntry;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.operator.view.Rows;
import dev.snowmelt.runtime.Context;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The coordinator is killed, or stalls, at every effect of a freeze, a repoint and a rollback in turn, while an
 * application writes. A stalled one wakes when it can do most harm: once its work has been undone.
 */
class CrashTest {
    private static final List<String> TABLES = List.of("ORDERS", "LEDGER");

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<String> struckAt = ConcurrentHashMap.newKeySet();
    private final List<String> committed = new CopyOnWriteArrayList<>();
    private final List<String> breaches = new CopyOnWriteArrayList<>();
    private Rig rig;
    private Receiver hooks;
    private Console admin;
    private Sources sources;
    private Series<MigrationState, MigrationEntry> log;
    private List<String> original;

    private record Stalled(Victim victim, CompletableFuture<?> run) {}

    @BeforeEach
    void startMigration(@TempDir Path folder) throws IOException {
        rig = new Rig(folder);
        hooks = new Receiver(folder);
        rig.onlyOnCommand();
        rig.append("""
                overrides: {'*': {partition_by: DAY}}
                cutover:
                  serving_dataset: serving
                  writers: ['serviceAccount:app@example.com']
                  iam_delay: 1s
                  concurrency: 1
                  webhooks: [%s]
                """.formatted(hooks.settings()));
        rig.serve(EnumSet.complementOf(EnumSet.of(Service.CUTOVER_COORDINATOR)));
        rig.source("""
                CREATE ROLE APP; CREATE ROLE OWNER; USE ROLE OWNER;
                CREATE TABLE ORDERS (ID INT, DAY DATE) CHANGE_TRACKING = TRUE; CREATE TABLE LEDGER (ID INT, DAY DATE) CHANGE_TRACKING = TRUE;
                GRANT INSERT ON TABLE ORDERS TO ROLE APP;
                CREATE STREAM NEW_ORDERS ON TABLE ORDERS;
                CREATE TASK BOOK SCHEDULE = '1 hour' AS INSERT INTO LEDGER SELECT ID, DAY FROM NEW_ORDERS;
                ALTER TASK BOOK RESUME; GRANT OPERATE ON TASK BOOK TO ROLE SNOWMELT""");
        admin = rig.stack.deployment().sourceConsole(null);
        sources = rig.stack.deployment().sources();
        log = rig.stack.deployment().context("test").journal().migration();
        original = source();
        rig.start().expect(0);
        threads.execute(this::write);
    }

    @AfterEach
    void stop() throws IOException {
        threads.shutdownNow();
        hooks.close();
        admin.close();
        rig.close();
    }

    @Test
    void aCoordinatorThatWakesJustBeforeItsEffectDoesNoHarm() {
        everyRunEndsRepointedWithEqualDataOrThawed(Victim.Blow.STALL_BEFORE);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "STALL_BEFORE")
    @Tag("long")
    void everyRunEndsRepointedWithEqualDataOrThawed(Victim.Blow blow) {
        Function<String, Victim.Plot> plot = stage -> new Victim.Plot(
                blow, effect -> !stage.isEmpty() && struckAt.add(stage + " " + effect), this::oneSideAtMostIsWritable);

        List<Stalled> forward = drive(Action.CUTOVER_RUN, Phase.REPOINTED, plot.apply("run"));
        assertRepointed();
        List<Stalled> back = drive(Action.CUTOVER_ROLLBACK, Phase.READY, plot.apply("rollback"));
        assertThawed();
        if (blow.name().startsWith("STALL")) {
            wake(forward);
            assertThawed();
            drive(Action.CUTOVER_RUN, Phase.REPOINTED, plot.apply(""));
            wake(back);
            assertRepointed();
        }

        assertThat(breaches).isEmpty();
        assertThat(rig.stack.sandbox().hooks().counts()).doesNotContainKey("snowflake task failures");
        assertThat(String.join("\n", struckAt))
                .contains(
                        "stop task",
                        "until its streams are empty",
                        "revoke INSERT from APP",
                        "grant INSERT to APP",
                        "resume task")
                .contains(
                        "run hand(",
                        "rollback spend(",
                        "rollback takeBack(",
                        "run send(",
                        "rollback send(",
                        "pointer.json bigquery")
                .contains(
                        "freeze-begun",
                        "writers-stopped",
                        "verified",
                        "repoint-begun",
                        "repointed",
                        "handover-undone",
                        "unpointed",
                        "thawed");
        System.out.println(blow + " at " + struckAt.size() + " effects");
    }

    /** Each victim's successor gets the command again, as it would from Pub/Sub. */
    private List<Stalled> drive(Action action, Phase goal, Victim.Plot plot) {
        Event command = new Event(
                UUID.randomUUID().toString(),
                "sandbox",
                Payload.Command.ofWave(action, Instant.now().plusSeconds(600), null, Map.of(), false));
        Event look =
                new Event("look", "sandbox", new Payload.WorkPending(Service.CUTOVER_COORDINATOR.label(), List.of()));
        Context ticks = rig.stack.deployment().context("tick");
        List<Stalled> stalled = new ArrayList<>();
        while (true) {
            Victim victim = new Victim(rig.stack.deployment(), sources, plot);
            CompletableFuture<?> run = CompletableFuture.runAsync(
                    () -> {
                        victim.coordinator.onEvent(command);
                        while (!victim.struck.isDone()
                                && (cutover().phase() != cutover().goal()
                                        || !cutover().outbox().isEmpty())) {
                            // For the other services, whose wake-up a victim may have taken with it.
                            ticks.publish(new Payload.Tick());
                            Polling.sleep(Duration.ofMillis(200));
                            victim.coordinator.onEvent(look);
                        }
                    },
                    threads);
            CompletableFuture.anyOf(victim.struck, run.exceptionally(fault -> {
                        assertThat(victim.struck).as("%s", fault).isDone();
                        return null;
                    }))
                    .orTimeout(2, TimeUnit.MINUTES)
                    .join();
            if (!victim.struck.isDone()) {
                assertThat(cutover().phase())
                        .as(
                                "%s %s",
                                cutover().aim().reason(),
                                log.read().state().answers().get(command.id()))
                        .isEqualTo(goal);
                return stalled;
            }
            stalled.add(new Stalled(victim, run));
        }
    }

    /** No tick comes after, so the fences alone must hold. */
    private static void wake(List<Stalled> stalled) {
        stalled.forEach(late -> late.victim().woken.complete(true));
        stalled.forEach(late -> late.run().orTimeout(2, TimeUnit.MINUTES).join());
    }

    private void assertRepointed() {
        assertThat(cutover().phase()).isEqualTo(Phase.REPOINTED);
        assertThat(sourceIsWritable()).isFalse();
        assertThat(source()).noneMatch(line -> line.contains("started"));
        assertThat(TABLES).allMatch(table -> !rig.members("PUBLIC", table).isEmpty());
        assertThat(committed).isNotEmpty();
        for (String table : TABLES) {
            assertThat(rig.target("SELECT ID FROM serving." + table)).containsExactlyInAnyOrderElementsOf(committed);
        }
        assertApplicationsUse("bigquery");
    }

    private void assertThawed() {
        assertThat(cutover().phase()).isEqualTo(Phase.READY);
        assertThat(source()).isEqualTo(original);
        assertThat(targetIsWritable()).isFalse();
        rig.cli("sql", "target", "SELECT * FROM serving.ORDERS").expect(1);
        assertApplicationsUse("snowflake");
        int before = committed.size();
        Rig.eventually(() -> assertThat(committed).hasSizeGreaterThan(before));
    }

    private void assertApplicationsUse(String warehouse) {
        assertThat(rig.pointer("pointer.json")).isEqualTo(warehouse);
        assertThat(Collections.max(
                                hooks.bodies,
                                Comparator.comparing(
                                        body -> body.at("/data/entry").asLong()))
                        .at("/data/warehouse")
                        .asText())
                .isEqualTo(warehouse);
    }

    private void oneSideAtMostIsWritable() {
        if (targetIsWritable() && sourceIsWritable()) {
            breaches.add("both sides are writable while " + cutover().phase());
        }
    }

    private boolean targetIsWritable() {
        return TABLES.stream().anyMatch(table -> !rig.members("PUBLIC", table).isEmpty());
    }

    private boolean sourceIsWritable() {
        return source().stream()
                .anyMatch(line -> line.startsWith("[INSERT")
                        || (line.startsWith("[OWNERSHIP") && !line.contains("SNOWMELT_FROZEN")));
    }

    /** The grants, and the task with its state. */
    private List<String> source() {
        return Stream.of("SHOW GRANTS ON TABLE ORDERS", "SHOW GRANTS ON TABLE LEDGER", "SHOW TASKS")
                .flatMap(show -> Rows.of(admin, show).rows().stream())
                .map(List::toString)
                .toList();
    }

    private Cutover cutover() {
        return log.read().state().wave(Wave.DEFAULT);
    }

    private void write() {
        try (Console app = rig.stack.deployment().sourceConsole("APP")) {
            for (int id = 1; !threads.isShutdown(); id++) {
                try {
                    Rows.of(app, "INSERT INTO ORDERS VALUES (" + id + ", '2027-03-06')");
                    committed.add("" + id);
                } catch (Console.Rejected frozen) {
                    // The application tries again with its next order.
                }
                Polling.sleep(Duration.ofMillis(100));
            }
        } catch (CancellationException | Fault stopped) {
            // The test is over.
        }
    }
}
