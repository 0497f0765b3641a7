package dev.snowmelt.reconciler;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Basis;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.plan.Masking;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.Target;
import dev.snowmelt.model.ports.TargetTables;
import dev.snowmelt.model.proof.Grouping;
import dev.snowmelt.model.state.Baseline;
import dev.snowmelt.model.state.Custody;
import dev.snowmelt.model.state.Proof;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Sifter;
import dev.snowmelt.runtime.Turn;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copied table's reconciliation. Unless its proof still stands, both sides are pinned while the table is at rest: in
 * Snowflake by a copy of the next batch's stream, in BigQuery by a clone. The scans read the pins, so writers and syncs
 * go on, and no clock matters.
 */
final class Comparison {
    private static final String MOVED_ON =
            "The source has been changed since this position in a way that no stream shows. Run `snowmelt sync` first.";

    private final Inquiry inquiry;
    private final Turn turn;
    private final Source source;
    private final Target target;

    Comparison(Inquiry inquiry) {
        this.inquiry = inquiry;
        turn = inquiry.turn();
        source = inquiry.source();
        target = inquiry.context().target();
    }

    /** False while it waits for a batch to land. */
    boolean advance() {
        Proof.Pin pin = inquiry.check().pin();
        if (pin == null) {
            return begin();
        }
        explaining(pin.baseline(), () -> compare(pin));
        return true;
    }

    private boolean begin() {
        TableState state = turn.state();
        Baseline baseline = state.capture().baseline();
        if (state.refused() != null) {
            conclude(
                    state.refused().needsRepair() ? Verdict.DIFFERS : Verdict.NOT_CHECKED,
                    state.refused().message());
        } else if (state.status() == TableState.Status.AWAITING_SNAPSHOT && !state.isAwaited()) {
            conclude(
                    Verdict.NOT_CHECKED,
                    "It needs a new snapshot, because " + state.capture().broken() + ". Run `snowmelt sync` first.");
        } else if (baseline == null || !state.isAtRest() || state.capture().broken() != null) {
            return false;
        } else {
            explaining(baseline, () -> carryOrPin(baseline, state.delivery().position()));
        }
        turn.wake(Service.UNLOAD_ORCHESTRATOR);
        return true;
    }

    private void carryOrPin(Baseline baseline, long batch) {
        TargetTables.Description table =
                target.tables().describe(baseline.plan().target()).orElse(null);
        if (table == null || table.streaming()) {
            conclude(
                    Verdict.DIFFERS,
                    table == null
                            ? "The target table is gone."
                            : "Someone streams rows into the target. Stop that, and wait until its streaming buffer is empty.");
            return;
        }
        Proof.Scope scope = new Standing(inquiry, baseline, table).scope();
        if (hasMovedFrom(batch)) {
            return;
        }
        if (scope.method() == Basis.Method.CARRIED) {
            Custody.Match match =
                    requireNonNull(requireNonNull(turn.state().custody()).proved());
            matches(baseline, batch, scope, match, match.targetJob());
        } else {
            place(baseline, batch, scope);
        }
    }

    /** A cut is logged before it has any effect, so pins that are logged with no cut between are at this batch. */
    private void place(Baseline baseline, long batch, Proof.Scope scope) {
        String pin = inquiry.pin(batch);
        TargetName table = baseline.plan().target();
        long sentMillis = inquiry.queries()
                .job(
                        "pin " + batch,
                        job -> target.proofs()
                                .pin(turn.names().work(pin), table)
                                .run(job, null, Turn.PATIENCE))
                .result();
        if (baseline.hasStream()) {
            source.proofs().pin(pin, turn.table(), turn.names().stream(batch + 1));
        }
        Long modified = target.tables()
                .describe(table)
                .map(TargetTables.Description::modifiedMillis)
                .filter(millis -> millis < sentMillis)
                .orElse(null);
        boolean timed =
                !baseline.inspection().guards().isEmpty() && baseline.table().timeTravel();
        Proof.Check check = inquiry.check();
        if (!hasMovedFrom(batch)) {
            turn.record(
                    new TableEntry.ProofPinned(batch, timed ? source.catalog().now() : null, modified, scope),
                    state -> state.capture().lastBatch() == batch
                            && check.equals(state.proof().check())
                            && state.proof().announced());
        }
    }

    /** Logging a job's id also brings in what others have logged meanwhile. */
    private boolean hasMovedFrom(long batch) {
        return turn.state().capture().lastBatch() != batch || inquiry.check().pin() != null;
    }

    private void compare(Proof.Pin pin) {
        Baseline baseline = pin.baseline();
        TablePlan plan = baseline.plan();
        TargetName clone = turn.names().work(inquiry.pin(pin.batch()));
        List<String> misfits = target.tables()
                .describe(clone)
                .map(table -> plan.misfits(table.columns()))
                .orElse(List.of());
        if (!misfits.isEmpty()) {
            conclude(
                    Verdict.DIFFERS,
                    "The target lacks these columns, or has them in other types: " + Words.list(misfits) + ".");
            return;
        }
        String stream = baseline.hasStream() ? inquiry.pin(pin.batch()) : null;
        Sifter sifter = new Sifter(
                inquiry.queries(),
                grouping -> source.proofs().sums(plan, stream, grouping),
                (step, grouping) -> inquiry.scan(step, target.proofs().sums(clone, plan, grouping)));
        Grouping grouping = Grouping.of(baseline.digest().rows());
        // Before Snowflake is asked for a scan that the cap would then make useless.
        inquiry.reserve(Sifter.TARGET_STEP, target.proofs().sums(clone, plan, grouping));
        Custody.Match earlier = pin.custody() == null ? null : pin.custody().proved();
        if (pin.scope().method() == Basis.Method.TARGET_SCAN
                && earlier != null
                && sifter.target().apply(Sifter.TARGET_STEP, grouping).total().equals(baseline.digest())) {
            matches(baseline, pin.batch(), pin.scope(), earlier, inquiry.idOf(Sifter.TARGET_STEP));
            return;
        }
        Sifter.Sums sums = sifter.scan(grouping);
        Masking.witness(baseline.inspection(), turn.options())
                .ifPresent(witness -> inquiry.queries().requireSameReads(source.proofs(), plan, pin.at(), witness));
        judge(pin, sifter, sums);
    }

    private void judge(Proof.Pin pin, Sifter sifter, Sifter.Sums sums) {
        Baseline baseline = pin.baseline();
        Finding finding = sums.gap().equals(Digest.EMPTY)
                ? new Finding(match(baseline), null, null)
                : baseline.hasMovedOn(source.catalog())
                        ? new Finding(Verdict.NOT_CHECKED, MOVED_ON, null)
                        : new DrillDown(inquiry, pin).explain(sifter, sums);
        record(
                baseline,
                pin.batch(),
                finding,
                sums.source().total().side(inquiry.idOf(Sifter.SOURCE_STEP)),
                sums.target().total().side(inquiry.idOf(Sifter.TARGET_STEP)),
                basis(baseline, Proof.Scope.full(pin.scope().reason()), null));
    }

    /** The source is not scanned: the log's running digest stands for it. */
    private void matches(Baseline baseline, long batch, Proof.Scope scope, Custody.Match earlier, String targetJob) {
        record(
                baseline,
                batch,
                new Finding(match(baseline), null, null),
                baseline.digest().side(earlier.sourceQuery()),
                baseline.digest().side(targetJob),
                basis(baseline, scope, earlier.fullAt()));
    }

    private static Verdict match(Baseline baseline) {
        return baseline.plan().waivers().isEmpty() ? Verdict.MATCH : Verdict.MATCH_WITH_WAIVERS;
    }

    private Basis basis(Baseline baseline, Proof.Scope scope, @Nullable Instant fullScanAt) {
        return new Basis(
                scope.method(),
                scope.reason().isEmpty() ? null : scope.reason(),
                fullScanAt,
                baseline.plan().compared(baseline.table()),
                List.of(),
                inquiry.bytesBilled());
    }

    /** A fault that no retry would cure leaves the table not checked. It is never a difference. */
    private void explaining(Baseline baseline, Runnable step) {
        try {
            step.run();
        } catch (Refusal refusal) {
            conclude(Verdict.NOT_CHECKED, refusal.getMessage());
        } catch (Fault fault) {
            if (fault.hasEnded() && baseline.hasMovedOn(source.catalog())) {
                conclude(Verdict.NOT_CHECKED, MOVED_ON);
            } else if (fault.isLasting()) {
                conclude(
                        Verdict.NOT_CHECKED,
                        fault.getMessage() + " Mend the cause or run `snowmelt sync`, then try again.");
            } else {
                throw fault;
            }
        }
    }

    /** A verdict that no comparison led to. */
    private void conclude(Verdict verdict, String message) {
        Proof.Pin pin = inquiry.check().pin();
        record(
                turn.state().capture().baseline(),
                pin == null ? turn.state().delivery().position() : pin.batch(),
                new Finding(verdict, message, null),
                null,
                null,
                null);
    }

    private void record(
            @Nullable Baseline baseline,
            long position,
            Finding finding,
            Payload.@Nullable Side original,
            Payload.@Nullable Side stored,
            @Nullable Basis basis) {
        inquiry.record(new Payload.ReconcileCompleted(
                turn.table(),
                finding.verdict(),
                position,
                original,
                stored,
                baseline == null || basis == null
                        ? List.of()
                        : baseline.plan().columns().stream()
                                .map(column -> column.source().name())
                                .toList(),
                baseline == null ? List.of() : baseline.plan().waivers(),
                finding.message(),
                basis,
                finding.differences()));
    }
}
