package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.ports.TargetTables;
import dev.snowmelt.model.state.Custody;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.CutoverEntry;
import dev.snowmelt.model.state.Proof;
import dev.snowmelt.model.state.TableState;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Carries over and proves the tables whose marks have moved since they were last proved. Anything that moves after
 * that sends the cutover round again, until its deadline.
 */
record FinalDelta(Scene scene) {
    /** A repoint that follows its proof within this time does not look again. */
    private static final Duration FRESH = Duration.ofSeconds(2);

    /**
     * Both sides, as read after the proofs.
     *
     * @param writers what can still write to the source
     */
    private record Reading(
            Marks source,
            Map<TableName, Optional<TargetTables.Description>> targets,
            List<String> writers,
            List<TableName> strays) {}

    Next begin() {
        Marks marks = Marks.read(scene);
        Set<TableName> due = new TreeSet<>(marks.movedSince(scene.cutover().round()));
        due.addAll(Scene.having(scene.states(scene.tables()), table -> !passes(table)));
        return again(marks, due);
    }

    Next awaitBatches() {
        Cutover.Round round = round();
        if (!scene.allReached(round.moved(), table -> table.hasSynced(round.request()))) {
            return Next.Wait.FOR_EVENT;
        }
        Map<TableName, TableState> tables = scene.states(round.moved());
        List<TableName> refused = Scene.having(tables, table -> table.refused() != null);
        return refused.isEmpty()
                ? new Next.Log(new CutoverEntry.FinalDeltaApplied(
                        scene.label(),
                        Map.copyOf(Maps.transformValues(
                                tables, table -> table.delivery().position())),
                        null,
                        scene.wave().smokeTestNames()))
                : scene.abort(
                        "These tables are refused: " + Words.list(refused) + ". `snowmelt status` has the remedies.");
    }

    Next awaitProofs() {
        Cutover.Round round = round();
        long entered = scene.cutover().entered();
        List<TableName> smokeTests = Scene.having(scene.state().checks(), wants -> wants.proof() == entered);
        if (!scene.allReached(round.moved(), table -> table.proof().served() >= round.request())
                || !scene.allReached(smokeTests, test -> test.proof().served() >= entered)) {
            return Next.Wait.FOR_EVENT;
        }
        List<TableName> unproved = Scene.having(scene.states(round.moved()), table -> !passes(table));
        List<TableName> failed = Scene.having(scene.states(smokeTests), test -> !passes(test));
        // A write that slipped through explains a failure, and is carried over.
        if ((!unproved.isEmpty() || !failed.isEmpty())
                && Marks.read(scene).movedSince(round).isEmpty()) {
            return scene.abort(
                    unproved.isEmpty()
                            ? "These smoke tests fail: "
                                    + Words.list(failed.stream()
                                            .map(TableName::table)
                                            .toList()) + ". `snowmelt reconcile NAME --show` shows how."
                            : Checklist.notEqual(unproved));
        }
        Map<TableName, Head<TableState>> heads = scene.each(
                Stream.of(scene.tables(), scene.wave().checks(), smokeTests)
                        .flatMap(Collection::stream)
                        .toList(),
                name -> scene.context().journal().table(name).read());
        Map<TableName, TableState> tables = Maps.toMap(
                scene.tables(), table -> requireNonNull(heads.get(table)).state());
        Reading now = read(tables);
        return objection(now, tables)
                .orElseGet(() -> new Next.Log(new CutoverEntry.Verified(
                        scene.label(),
                        Maps.transformValues(
                                tables,
                                table -> requireNonNull(table.delivery().applied())
                                        .digest()),
                        Maps.transformValues(
                                now.targets(),
                                target -> target.map(TargetTables.Description::modifiedMillis)
                                        .orElse(0L)),
                        Maps.transformValues(heads, head -> new CutoverEntry.Anchor(head.number(), head.hash())))));
    }

    /** The last look before the repoint, which may come long after the proof. */
    Next confirm() {
        Cutover cutover = scene.cutover();
        Next repoint = new Next.Log(new CutoverEntry.RepointBegun(scene.label()));
        if (cutover.handover().direct()
                && scene.now().isBefore(cutover.enteredAt().plus(FRESH))) {
            return repoint;
        }
        Map<TableName, TableState> tables = scene.states(scene.tables());
        return objection(read(tables), tables).orElse(repoint);
    }

    private Reading read(Map<TableName, TableState> tables) {
        return Parallel.both(
                () -> Parallel.both(() -> new Freezer(scene, scene.freeze()).hold(), scene::strays, Map::entry),
                () -> scene.each(
                        tables.keySet(), table -> TargetWrites.describe(scene, requireNonNull(tables.get(table)))),
                // After the grants, so that a write through one that had been given back shows here.
                (source, targets) -> new Reading(Marks.read(scene), targets, source.getKey(), source.getValue()));
    }

    private Optional<Next> objection(Reading now, Map<TableName, TableState> tables) {
        if (!now.writers().isEmpty()) {
            return Optional.of(scene.abort("These can still write or be written after the freeze: "
                    + Words.list(now.writers()) + ". Find out who gives their rights back."));
        }
        if (!now.strays().isEmpty()) {
            return Optional.of(scene.abort("Tables appeared during the cutover, and are not copied yet: "
                    + Words.list(now.strays()) + ". Run `snowmelt sync`, and then the cutover again."));
        }
        Set<TableName> due = new TreeSet<>(now.source().movedSince(round()));
        due.addAll(Scene.havingNamed(
                tables,
                (name, table) -> !stands(table, requireNonNull(now.targets().get(name)))));
        return due.isEmpty() || scene.cutover().isRehearsing()
                ? Optional.empty()
                : Optional.of(again(now.source(), due));
    }

    /** Whether the target is as its last verdict, and our checked batches since then, have left it. */
    private static boolean stands(TableState table, Optional<TargetTables.Description> target) {
        Custody custody = table.custody();
        Proof proof = table.proof();
        return passes(table)
                && table.isAtRest()
                && table.refused() == null
                && custody != null
                && target.filter(now -> !now.streaming() && now.modifiedMillis() == custody.modifiedMillis())
                        .isPresent()
                && (custody.proved() != null
                        || (requireNonNull(proof.last()).position()
                                        == table.delivery().position()
                                && (proof.check() == null || proof.check().request() <= proof.served())));
    }

    static boolean passes(TableState table) {
        return table.proof().last() != null && table.proof().last().verdict().passes();
    }

    private Next again(Marks marks, Set<TableName> due) {
        return new Next.Log(new CutoverEntry.FinalDeltaBegun(scene.label(), marks.values(), List.copyOf(due)));
    }

    private Cutover.Round round() {
        return requireNonNull(scene.cutover().round());
    }
}
