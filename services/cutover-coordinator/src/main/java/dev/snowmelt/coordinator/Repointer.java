package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.cutover.Repoint;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.TargetAccess;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.CutoverEntry;
import dev.snowmelt.model.state.Freeze;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Turn;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Hands the target to applications: views and grants, then the pointer, then the webhooks. The undo runs backwards,
 * and sees the target unwritable before the source may thaw.
 */
record Repointer(Scene scene, Pointer pointer, Notices notices) {
    /** Fixed, since every handler must derive the same jobs. */
    private static final int MOST_JOBS = 32;

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);

    private interface Job {
        boolean run(String id, Repoint part, Duration limit);
    }

    /** A log from before there were views and grants has only a pointer to move. */
    static Repoint planOf(Scene scene, Freeze freeze) {
        return requireNonNullElse(
                freeze.repoint(), new Repoint(scene.wave().pointer(), List.of(), List.of(), List.of()));
    }

    Next repoint() {
        return attempt(() -> {
            // After a delay the last look is stale: someone may even have thawed the source by hand.
            if (scene.cutover().aim().reason() == null
                    && scene.now().isAfter(scene.cutover().enteredAt().plus(Turn.PATIENCE))) {
                List<String> open = new Freezer(scene, scene.freeze()).hold();
                List<TableName> written = Marks.writtenSinceFinalDelta(scene);
                if (!open.isEmpty() || !written.isEmpty()) {
                    return scene.abort("Snowflake was open to writes while the repoint was held up: "
                            + Words.list(written.isEmpty() ? open : written) + ".");
                }
            }
            if (!run(
                    plan(),
                    "" + handover().attempt(),
                    (id, part, limit) -> access().hand(id, part, handover().trouble() != null, limit))) {
                return Next.Wait.AGAIN;
            }
            return afterJobs(() -> {
                pointer.point(scene, plan().pointer(), Pointer.Warehouse.BIGQUERY);
                notices.callWebhooks(scene, Pointer.Warehouse.BIGQUERY);
                return new Next.Log(new CutoverEntry.Repointed(scene.label(), plan().pointer()));
            });
        });
    }

    /** As many jobs and calls, and none changes anything. */
    Next rehearse() {
        if (!run(plan(), "" + scene.cutover().entered(), access()::pretend)) {
            return Next.Wait.AGAIN;
        }
        pointer.read(scene.context(), plan().pointer());
        return new Next.Log(new CutoverEntry.Rehearsed(scene.label()));
    }

    Next unpoint() {
        Instant revokedAt = handover().revokedAt();
        return attempt(() -> revokedAt == null ? undo() : awaitQuiet(revokedAt));
    }

    private Next undo() {
        // An id that is spent on a job that does nothing can no longer be used by a handler that wakes late.
        if (!run(
                        plan(),
                        "" + handover().forward(),
                        (id, part, limit) -> scene.context().target().applies().spend(id, limit))
                || !run(plan().onlyGrants(), "" + handover().attempt(), access()::takeBack)
                || !restoreViews()) {
            return Next.Wait.AGAIN;
        }
        return afterJobs(() -> {
            pointer.point(scene, plan().pointer(), Pointer.Warehouse.SNOWFLAKE);
            try {
                notices.callWebhooks(scene, Pointer.Warehouse.SNOWFLAKE);
            } catch (Fault fault) {
                scene.alert("The rollback goes on without a webhook. " + fault.getMessage());
            }
            List<TargetName> writable = Parallel.map(
                            writerGrants(),
                            scene.settings().concurrency(),
                            grant -> Optional.of(grant.on()).filter(table -> stands(grant)))
                    .stream()
                    .flatMap(Optional::stream)
                    .toList();
            return writable.isEmpty()
                    ? new Next.Log(new CutoverEntry.HandoverUndone(scene.label()))
                    : failed("The writers' grants are still on " + Words.list(writable) + ".");
        });
    }

    /** A view's earlier query may no longer compile, which must not keep the source frozen. */
    private boolean restoreViews() {
        try {
            return run(plan().onlyViews(), handover().attempt() + "_views", access()::takeBack);
        } catch (Fault fault) {
            if (!fault.isLasting()) {
                throw fault;
            }
            scene.alert(
                    "The rollback goes on without restoring every serving view. The log's freeze-begun entry has their queries. "
                            + fault.getMessage());
            return true;
        }
    }

    /** Applications could write until the revoked grants stopped working, so the admission's look is not enough. */
    private Next awaitQuiet(Instant revokedAt) {
        Duration left = writerGrants().isEmpty()
                ? Duration.ZERO
                : Duration.between(
                        scene.now(), revokedAt.plus(scene.wave().handover().iamDelay()));
        if (left.compareTo(Duration.ZERO) > 0) {
            Polling.sleep(Comparators.min(left, Turn.PATIENCE));
            return Next.Wait.AGAIN;
        }
        boolean discarding = scene.cutover().aim().discarding();
        Map<TableName, TargetWrites.Sign> signs =
                new TargetWrites(scene, handover().attempt()).find(!discarding);
        if (signs.containsValue(TargetWrites.Sign.UNKNOWN)) {
            return Next.Wait.AGAIN;
        }
        List<TableName> written = Scene.having(signs, TargetWrites.Sign.WRITTEN::equals);
        return new Next.Log(
                written.isEmpty() || discarding
                        ? new CutoverEntry.Unpointed(scene.label(), written)
                        : new CutoverEntry.RollbackAborted(scene.label(), TargetWrites.refusal(written)));
    }

    /** New job ids are taken only once every job of this attempt is known to have ended. */
    private Next attempt(Supplier<Next> step) {
        TableState.Trouble trouble = handover().trouble();
        Duration pause = trouble == null ? Duration.ZERO : Duration.between(scene.now(), trouble.retryAt());
        if (pause.compareTo(LONGEST_PAUSE) > 0) {
            return Next.Wait.FOR_EVENT;
        }
        Polling.sleep(pause);
        try {
            return step.get();
        } catch (Fault fault) {
            if (!fault.hasEnded()) {
                throw fault;
            }
            return failed(fault.getMessage());
        }
    }

    private Next afterJobs(Supplier<Next> step) {
        try {
            return step.get();
        } catch (Fault fault) {
            return failed(fault.getMessage());
        }
    }

    private Next failed(String message) {
        return new Next.Log(new CutoverEntry.HandoverFailed(scene.label(), message));
    }

    /** False while any of the jobs runs. A job's fault is thrown only once all have ended. */
    private boolean run(Repoint plan, String attempt, Job job) {
        List<Repoint> parts = plan.split(MOST_JOBS);
        Queue<Fault> faults = new ConcurrentLinkedQueue<>();
        List<Boolean> ended =
                Parallel.map(IntStream.range(0, parts.size()).boxed().toList(), MOST_JOBS, part -> {
                    try {
                        String id = Names.JOB_PREFIX + "repoint_"
                                + Hashes.brief(scene.state().run()) + "_" + attempt + "_" + part;
                        return job.run(id, parts.get(part), Turn.PATIENCE);
                    } catch (Fault fault) {
                        if (!fault.hasEnded()) {
                            throw fault;
                        }
                        return faults.add(fault);
                    }
                });
        if (!ended.contains(false) && !faults.isEmpty()) {
            throw faults.remove();
        }
        return !ended.contains(false);
    }

    private boolean stands(Repoint.Grant grant) {
        return !grant.among(access().roles(grant.on()), true).principals().isEmpty();
    }

    private List<Repoint.Grant> writerGrants() {
        return plan().grants().stream().filter(Repoint.Grant::writes).toList();
    }

    private Repoint plan() {
        return planOf(scene, scene.freeze());
    }

    private Cutover.Handover handover() {
        return scene.cutover().handover();
    }

    private TargetAccess access() {
        return scene.context().target().access();
    }
}
