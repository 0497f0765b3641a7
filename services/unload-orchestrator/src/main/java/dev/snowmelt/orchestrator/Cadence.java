package dev.snowmelt.orchestrator;

import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.model.state.Baseline;
import dev.snowmelt.model.state.Capture;
import dev.snowmelt.model.state.Delivery;
import dev.snowmelt.model.state.Proof;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.model.state.Wants;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** When a table may have its next batch. Pure: it reads the state and the settings, and nothing else. */
record Cadence(TableState state, Wants wants, TableOptions options, Instant now) {
    private static final int MOST_WAITING_BATCHES = 8;

    /** A reconciler that is down must not stop a table for good. */
    private static final Duration LONGEST_HOLD = Duration.ofMinutes(10);

    boolean isSyncAsked() {
        return wants.sync() > state.capture().served().wants().sync();
    }

    boolean isRepairAsked() {
        return wants.snapshot() > state.capture().served().wants().snapshot();
    }

    /** Batches are piling up, or a reconciliation or a repair needs the target at rest. */
    boolean isHeld() {
        Proof.Check check = state.proof().check();
        boolean pinning = check != null
                && check.pin() == null
                && state.capture().baseline() != null
                && state.capture().broken() == null
                && state.refused() == null
                && (!state.isAtRest() || now.isBefore(restingSince(check).plus(LONGEST_HOLD)));
        return pinning
                || (isRepairAsked() && !state.delivery().pending().isEmpty())
                || (state.capture().broken() == null
                        && state.delivery().pending().size() >= MOST_WAITING_BATCHES);
    }

    private Instant restingSince(Proof.Check check) {
        Delivery.Applied applied = state.delivery().applied();
        return applied != null && applied.at().isAfter(check.begunAt()) ? applied.at() : check.begunAt();
    }

    /** @param batchesPerDay the table's share of the load jobs. What is asked for is never held back by a budget */
    boolean isLookDue(Instant lookedAt, double batchesPerDay) {
        Baseline baseline = state.capture().baseline();
        if (isSyncAsked()
                || (state.refused() == null
                        && (baseline == null || (state.capture().broken() != null && state.isAwaited())))) {
            return true;
        }
        Instant last = baseline != null && baseline.cutAt().isAfter(lookedAt) ? baseline.cutAt() : lookedAt;
        return !wants.paused()
                && !now.isBefore(last.plus(options.lag()))
                && !now.isBefore(state.watch().outlay().paidAt(batchesPerDay, options.billedBytesPerDay()));
    }

    /** A sync or a cutover is never kept waiting; other snapshots follow the schedule and the daily budget. */
    boolean allowsSnapshot(long bytes) {
        List<Capture.Snapshot> recent = state.capture().snapshots();
        if (isSyncAsked() || state.isAwaited() || state.capture().baseline() == null || recent.isEmpty()) {
            return true;
        }
        long spent = recent.stream()
                .filter(s -> s.at().isAfter(now.minus(Duration.ofDays(1))))
                .mapToLong(Capture.Snapshot::bytes)
                .sum();
        return !now.isBefore(recent.get(recent.size() - 1).at().plus(options.snapshotEvery()))
                && (spent == 0 || spent + bytes <= options.snapshotBytesPerDay());
    }
}
