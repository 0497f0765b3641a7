package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.cutover.SourceChange;
import dev.snowmelt.model.cutover.SourceObject;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.state.Access;
import dev.snowmelt.model.state.Freeze;
import dev.snowmelt.model.state.MigrationState;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Makes the source's grants and feeders what the log says that they should be, and reads them back. */
final class Freezer {
    private static final Logger LOG = Logger.getLogger(Freezer.class.getName());

    private final Scene scene;
    private final Source source;
    private final Freeze freeze;
    private final Access.Grantee frozen;
    private final Set<TableName> vanished = new ConcurrentSkipListSet<>();

    Freezer(Scene scene, Freeze freeze) {
        this.scene = scene;
        this.freeze = freeze;
        source = scene.source();
        frozen = Access.Grantee.role(freeze.freezeRole());
    }

    /** What a freeze does, in its order. */
    List<SourceChange> freezing() {
        return Stream.of(
                        freeze.feeders().stream().<SourceChange>map(SourceChange.Stop::new),
                        freeze.captured().keySet().stream()
                                .filter(table -> !isDrainedInto(table))
                                .flatMap(table -> planned(table).stream()),
                        draining().stream().<SourceChange>map(SourceChange.Drain::new),
                        freeze.captured().keySet().stream()
                                .filter(this::isDrainedInto)
                                .flatMap(table -> planned(table).stream()))
                .flatMap(each -> each)
                .toList();
    }

    /** What undoes a whole freeze. Feeders come last, since they need the grants. */
    List<SourceChange> thawing() {
        return Stream.concat(
                        freeze.captured().entrySet().stream()
                                .flatMap(
                                        table -> table
                                                .getValue()
                                                .frozenBy(frozen)
                                                .toThaw(table.getKey(), table.getValue(), frozen)
                                                .stream()),
                        freeze.feeders().stream().map(SourceChange.Start::new))
                .toList();
    }

    List<Feeder> draining() {
        return freeze.feeders().stream()
                .filter(feeder -> !feeder.drains().isEmpty())
                .toList();
    }

    boolean isDrainedInto(TableName table) {
        return draining().stream().anyMatch(feeder -> feeder.writes().contains(table));
    }

    void stopFeeders(Fence fence) {
        eachFeeder(feeder -> {
            if (runs(feeder)) {
                change(fence, List.of(new SourceChange.Stop(feeder)));
            }
            return true;
        });
    }

    /** Sends what the captured grants call for, and then whatever is still due when they are read back. */
    void freeze(Fence fence, Predicate<TableName> which) {
        Parallel.each(
                freeze.captured().keySet().stream().filter(which).toList(),
                scene.settings().concurrency(),
                table -> {
                    // A role that has been dropped since the capture fails the first block, and is not in the second.
                    unlessMissing(() -> change(fence, planned(table)));
                    List<SourceChange> due = due(table);
                    if (!due.isEmpty()) {
                        fence.change(due);
                        scene.alert(
                                "These grants came after the freeze had captured the others, so a thaw does not give them back: "
                                        + Words.list(due) + ".");
                    }
                });
    }

    /** What can still write, as read now. */
    List<String> unfrozen() {
        return Stream.concat(
                        scene
                                .where(
                                        freeze.captured().keySet(),
                                        table -> !due(table).isEmpty())
                                .stream()
                                .map(TableName::toString),
                        eachFeeder(feeder -> !runs(feeder) || scene.cutover().isRehearsing()).stream())
                .toList();
    }

    /** Freezes again what has been opened since. Gives what can still write after that. */
    List<String> hold() {
        List<String> opened = unfrozen();
        if (opened.isEmpty()) {
            return List.of();
        }
        try (Fence fence = Fence.raise(scene)) {
            scene.alert(
                    "Someone has opened these in Snowflake, and they are frozen again: " + Words.list(opened) + ".");
            stopFeeders(fence);
            freeze(
                    fence,
                    Set.copyOf(scene.where(
                            freeze.captured().keySet(), table -> !due(table).isEmpty()))::contains);
        }
        return unfrozen();
    }

    /** Gives what is not back when it is read again. One table's fault keeps no other frozen. Feeders start in their order. */
    List<String> thaw(Fence fence) {
        List<TableName> failed = thawTables(fence, table -> true);
        if (!vanished.isEmpty()) {
            scene.alert("These tables are gone, and were not thawed: " + Words.list(vanished)
                    + ". If their schema was renamed, " + frozen.name()
                    + " still owns them: put its new name into the thaw script, and run that.");
        }
        return Stream.concat(
                        failed.stream().map(TableName::toString),
                        freeze.feeders().stream()
                                .filter(feeder ->
                                        !Collections.disjoint(feeder.writes(), failed) || !start(fence, feeder))
                                .map(Feeder::toString))
                .toList();
    }

    /** Undoes a block that was already running in Snowflake when its fence was lowered. */
    void undoLateEffects() {
        List<TableName> touched = scene.where(
                freeze.captured().keySet(),
                table -> isFree(scene.state(), table) && !owed(table).isEmpty());
        if (!touched.isEmpty()) {
            try (Fence fence = Fence.raise(scene)) {
                thawTables(fence, table -> touched.contains(table) && isFree(fence.state(), table));
            }
        }
    }

    /** The migration file may since have moved it to a wave that is frozen. */
    private static boolean isFree(MigrationState state, TableName table) {
        return !state.cutoverOf(table).holdsSource();
    }

    private List<TableName> thawTables(Fence fence, Predicate<TableName> which) {
        return scene.where(
                freeze.captured().keySet(), table -> which.test(table) && !succeeds(table, () -> thaw(fence, table)));
    }

    /** A role that has been dropped since gets nothing back, and its tables pass to our role. */
    private boolean thaw(Fence fence, TableName table) {
        List<SourceChange> owed = owed(table);
        if (owed.isEmpty()) {
            return true;
        }
        List<SourceChange> impossible = unlessMissing(() -> fence.change(owed))
                ? List.of()
                : owed.stream()
                        .filter(change -> !unlessMissing(() -> fence.change(List.of(change))))
                        .toList();
        if (impossible.stream().anyMatch(SourceChange.Transfer.class::isInstance)) {
            fence.change(List.of(new SourceChange.Transfer(
                    table,
                    Access.Grantee.role(scene.context().migration().source().role()))));
        }
        return impossible.containsAll(owed(table));
    }

    private boolean start(Fence fence, Feeder feeder) {
        return succeeds(feeder, () -> {
            if (!runs(feeder) && !unlessMissing(() -> fence.change(List.of(new SourceChange.Start(feeder))))) {
                return true;
            }
            // A pipe can have stopped for a cause of its own, such as a stage that was dropped.
            return runs(feeder) || feeder.kind() == SourceObject.Kind.PIPE;
        });
    }

    private List<SourceChange> planned(TableName table) {
        return before(table).toFreeze(table, before(table), frozen);
    }

    /** A rehearsal reads the grants as a freeze would, and wants nothing of them. */
    private List<SourceChange> due(TableName table) {
        return read(table)
                .filter(now -> !scene.cutover().isRehearsing())
                .map(now -> now.toFreeze(table, before(table), frozen))
                .orElse(List.of());
    }

    private List<SourceChange> owed(TableName table) {
        return read(table).map(now -> now.toThaw(table, before(table), frozen)).orElse(List.of());
    }

    private void change(Fence fence, List<SourceChange> changes) {
        fence.change(scene.cutover().isRehearsing() ? List.of() : changes);
    }

    /** Empty if the table has been dropped. */
    private Optional<Access> read(TableName table) {
        try {
            return Optional.of(source.access().read(table));
        } catch (Fault fault) {
            if (fault.is(Fault.Kind.MISSING) && source.catalog().describe(table).isEmpty()) {
                vanished.add(table);
                return Optional.empty();
            }
            throw fault;
        }
    }

    /** One that has been dropped does not. */
    private boolean runs(Feeder feeder) {
        AtomicBoolean running = new AtomicBoolean();
        return unlessMissing(() -> running.set(source.estate().isRunning(feeder))) && running.get();
    }

    private Access before(TableName table) {
        return requireNonNull(freeze.captured().get(table));
    }

    /** The feeders for which the task gives false. */
    private List<String> eachFeeder(Predicate<Feeder> task) {
        return Maps.filterValues(
                        Parallel.toMap(freeze.feeders(), scene.settings().concurrency(), task::test), done -> !done)
                .keySet()
                .stream()
                .map(Feeder::toString)
                .toList();
    }

    private static boolean unlessMissing(Runnable statement) {
        try {
            statement.run();
            return true;
        } catch (Fault fault) {
            if (!fault.is(Fault.Kind.MISSING)) {
                throw fault;
            }
            LOG.warning(fault.getMessage());
            return false;
        }
    }

    private static boolean succeeds(Object what, BooleanSupplier thaw) {
        try {
            return thaw.getAsBoolean();
        } catch (Fault fault) {
            if (fault.is(Fault.Kind.FENCED)) {
                throw fault;
            }
            LOG.warning("Thawing " + what + ": " + fault.getMessage());
            return false;
        }
    }
}
