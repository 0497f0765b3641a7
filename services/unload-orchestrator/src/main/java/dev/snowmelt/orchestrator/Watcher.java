package dev.snowmelt.orchestrator;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.plan.Inspection;
import dev.snowmelt.model.plan.Masking;
import dev.snowmelt.model.plan.Planner;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.SourceBatches;
import dev.snowmelt.model.state.Baseline;
import dev.snowmelt.model.state.Capture;
import dev.snowmelt.model.state.Cut;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Refusals;
import dev.snowmelt.runtime.Turn;
import org.jspecify.annotations.Nullable;

/** Looks at a table between batches and begins the next one. An idle table costs no warehouse time and no entry. */
final class Watcher {
    /** Each chunk scans the whole clone, so their number stays small. */
    private static final int MOST_CHUNKS = 16;

    private final Context context;
    private final Source source;
    private final Targets targets;
    private final Looks looks;

    Watcher(Context context, Source source, Targets targets, Looks looks) {
        this.context = context;
        this.source = source;
        this.targets = targets;
        this.looks = looks;
    }

    /** Whether anything was recorded. */
    boolean look(Turn turn) {
        Cadence cadence = new Cadence(
                turn.state(), turn.wants(), turn.options(), context.clock().instant());
        if (cadence.isHeld()
                || !cadence.isLookDue(
                        looks.last(turn.table()),
                        looks.share(turn, context.migration().loadJobsPerDay(), cadence.now()))) {
            return false;
        }
        long before = turn.entryNumber();
        TableState.Refused refused = turn.state().refused();
        if (refused != null && refused.needsRepair() && !cadence.isRepairAsked()) {
            if (cadence.isSyncAsked()) {
                turn.record(new TableEntry.SourceRefused(refused, turn.wants()));
            }
        } else {
            lookAtSource(turn, cadence, refused);
        }
        looks.looked(turn.table(), cadence.now());
        if (turn.entryNumber() == before) {
            return false;
        }
        if (turn.wants().proof() > turn.state().proof().served()) {
            turn.wake(Service.RECONCILER);
        }
        if (turn.phase() != Phase.READY) {
            turn.wake(Service.CUTOVER_COORDINATOR);
        }
        return true;
    }

    /** What a refusal depended on, apart from the data. */
    static String circumstances(SourceTable table, TableOptions options) {
        return Hashes.brief(table.identity(), table.columns(), options);
    }

    private void lookAtSource(Turn turn, Cadence cadence, TableState.@Nullable Refused refused) {
        SourceTable table = source.catalog().describe(turn.table()).orElse(null);
        String circumstances = table == null ? "" : circumstances(table, turn.options());
        if (refused != null
                && !cadence.isSyncAsked()
                && (refused.circumstances() == null || refused.circumstances().equals(circumstances))) {
            return;
        }
        try {
            if (table == null) {
                throw new Refusal(
                        "It was dropped at the source, or our role cannot see it; its target, if it has one, is kept."
                                + " Grant the role SELECT on it, or list it under `except`.");
            }
            decide(turn, cadence, table);
        } catch (Refusal refusal) {
            Refusals.atSource(context, turn, refusal.getMessage(), circumstances);
        }
    }

    private void decide(Turn turn, Cadence cadence, SourceTable table) {
        Capture capture = turn.state().capture();
        Baseline baseline = capture.baseline();
        TablePlan draft = new Planner(table, turn.options(), baseline == null ? null : baseline.plan()).draft();
        if (baseline == null || capture.broken() != null || cadence.isRepairAsked()) {
            snapshot(
                    turn,
                    cadence,
                    table,
                    draft,
                    cadence.isRepairAsked()
                            ? Cut.Intent.REPAIR
                            : requireNonNullElse(capture.broken(), "first snapshot"));
            return;
        }
        if (!table.identity().equals(baseline.table().identity())) {
            snapshot(turn, cadence, table, draft, "the table was replaced");
            return;
        }
        if (!baseline.plan().growsInto(draft) || (baseline.hasStream() && !table.suitsStreams())) {
            snapshot(turn, cadence, table, draft, "its columns or settings changed");
            return;
        }
        SourceBatches.StreamState stream =
                baseline.hasStream() ? source.batches().stream(turn.names(), capture.lastBatch() + 1) : null;
        if (stream == SourceBatches.StreamState.BROKEN) {
            snapshot(turn, cadence, table, draft, "its stream is stale or gone");
            return;
        }
        boolean changed = stream == null
                ? !source.catalog().changeToken(table.name()).equals(baseline.token())
                : stream == SourceBatches.StreamState.HAS_CHANGES;
        changed |= !table.hasShapeOf(baseline.table()) || !draft.equals(baseline.plan());
        if (!changed && !cadence.isSyncAsked() && turn.state().refused() == null) {
            return;
        }
        if (changed && stream == null) {
            snapshot(turn, cadence, table, draft, "it changed, and no stream can follow it");
            return;
        }
        Inspection inspection = source.catalog().inspect(table);
        Masking.witness(inspection, turn.options());
        if (!changed && inspection.equals(baseline.inspection())) {
            turn.record(new TableEntry.FoundUnchanged(turn.wants()));
        } else if (stream == null) {
            snapshot(turn, cadence, table, draft, "it was altered, and no stream can follow it");
        } else {
            begin(turn, Cut.Method.CHANGES, "changes", table, inspection, draft);
        }
    }

    private void snapshot(Turn turn, Cadence cadence, SourceTable table, TablePlan draft, String reason) {
        if (!cadence.allowsSnapshot(table.bytes())) {
            if (turn.state().capture().broken() == null || turn.state().refused() != null) {
                turn.record(new TableEntry.SnapshotNeeded(reason));
            }
            return;
        }
        targets.check(turn, draft);
        boolean followed = table.suitsStreams()
                && (table.changeTracking() || source.batches().trackChanges(table.name()));
        // After tracking is switched on, which is itself DDL.
        Inspection inspection = source.catalog().inspect(table);
        Masking.witness(inspection, turn.options());
        begin(
                turn,
                !followed ? Cut.Method.COPY : table.timeTravel() ? Cut.Method.CLONE : Cut.Method.INITIAL_ROWS,
                reason,
                table,
                inspection,
                draft);
    }

    private void begin(
            Turn turn, Cut.Method method, String reason, SourceTable table, Inspection inspection, TablePlan draft) {
        boolean needsTime = method == Cut.Method.CLONE
                || (table.timeTravel() && !inspection.guards().isEmpty());
        long chunks = method == Cut.Method.CHANGES
                ? 1
                : Math.min(table.bytes() / turn.options().chunkBytes() + 1, MOST_CHUNKS);
        turn.record(new TableEntry.CutBegun(
                new Cut.Intent(
                        turn.state().capture().lastBatch() + 1,
                        method,
                        reason,
                        needsTime ? source.catalog().now() : null,
                        method == Cut.Method.COPY ? source.catalog().changeToken(table.name()) : null,
                        table,
                        inspection,
                        Hashes.brief(draft),
                        (int) chunks),
                turn.wants()));
    }
}
