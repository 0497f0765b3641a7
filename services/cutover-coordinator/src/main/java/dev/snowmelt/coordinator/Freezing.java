package dev.snowmelt.coordinator;

import com.google.common.collect.Comparators;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.cutover.SourceChange;
import dev.snowmelt.model.cutover.SourceObject;
import dev.snowmelt.model.ports.SourceEstate;
import dev.snowmelt.model.state.CutoverEntry;
import dev.snowmelt.runtime.Turn;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Stops every writer. Feeders stop first, since a task that meets a revoked grant fails. Then the tables are frozen,
 * except those that tasks fill from the wave's own streams, which stay open until those streams are empty.
 */
final class Freezing {
    private static final int SPARE_DRAINS = 3;

    private final Scene scene;
    private final SourceEstate estate;
    private final Freezer freezer;

    Freezing(Scene scene) {
        this.scene = scene;
        estate = scene.source().estate();
        freezer = new Freezer(scene, scene.freeze());
    }

    Next step() {
        List<String> open = scene.freeze().openTransactions();
        if (open == null) {
            try (Fence fence = Fence.raise(scene)) {
                return stopWriters(fence);
            }
        }
        if (!haveEnded(open)) {
            return Next.Wait.AGAIN;
        }
        List<Feeder> behind = undrained();
        return behind.isEmpty()
                ? new Next.Log(new CutoverEntry.Frozen(scene.label()))
                : scene.abort(
                        "A late write left rows in the streams of " + Words.list(behind) + ". Run the cutover again.");
    }

    private Next stopWriters(Fence fence) {
        freezer.stopFeeders(fence);
        if (!eventually(this::tasksAreIdle)) {
            return Next.Wait.AGAIN;
        }
        freezer.freeze(
                fence, table -> !freezer.isDrainedInto(table) && scene.freeze().inputTransactions() == null);
        if (!freezer.draining().isEmpty()) {
            List<String> open = scene.freeze().inputTransactions();
            if (open == null) {
                return new Next.Log(new CutoverEntry.InputsFrozen(
                        scene.label(), List.copyOf(scene.source().access().openTransactions())));
            }
            if (!haveEnded(open)) {
                return Next.Wait.AGAIN;
            }
            List<Feeder> behind = undrained();
            if (!behind.isEmpty()) {
                return drain(fence, behind);
            }
            freezer.freeze(fence, freezer::isDrainedInto);
        }
        return new Next.Log(new CutoverEntry.WritersStopped(
                scene.label(), List.copyOf(scene.source().access().openTransactions())));
    }

    /** One graph's run can fill the next one's stream, so a chain takes a round for each link. */
    private Next drain(Fence fence, List<Feeder> behind) {
        if (scene.freeze().drains() >= freezer.draining().size() + SPARE_DRAINS) {
            return scene.abort("Running " + Words.list(behind)
                    + " does not empty its streams. See its task history, and mend it.");
        }
        fence.change(behind.stream().<SourceChange>map(SourceChange.Drain::new).toList());
        eventually(() -> tasksAreIdle() && !undrained().containsAll(behind));
        return new Next.Log(new CutoverEntry.Drained(
                scene.label(), behind.stream().map(Feeder::name).toList()));
    }

    private List<Feeder> undrained() {
        return freezer.draining().stream()
                .filter(feeder -> feeder.drains().stream().anyMatch(estate::hasData)
                        && !scene.cutover().isRehearsing())
                .toList();
    }

    /** Suspending a task lets its run finish. */
    private boolean tasksAreIdle() {
        List<TableName> roots = scene.freeze().feeders().stream()
                .filter(feeder -> feeder.kind() == SourceObject.Kind.TASK)
                .map(Feeder::name)
                .toList();
        return roots.isEmpty()
                || Collections.disjoint(roots, estate.busyGraphs())
                || scene.cutover().isRehearsing();
    }

    /** A REVOKE is not known to stop a transaction that is already open. */
    private boolean haveEnded(Collection<String> open) {
        return open.isEmpty()
                || eventually(
                        () -> Collections.disjoint(open, scene.source().access().openTransactions()));
    }

    /** Never waits past the deadline. */
    private boolean eventually(BooleanSupplier condition) {
        Duration left = Duration.between(scene.now(), scene.freeze().deadline());
        return Polling.until(
                        Comparators.min(Turn.PATIENCE, left),
                        () -> Optional.of(condition.getAsBoolean()).filter(holds -> holds))
                .isPresent();
    }
}
