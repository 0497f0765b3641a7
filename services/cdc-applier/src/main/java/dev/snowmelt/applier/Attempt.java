package dev.snowmelt.applier;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Payload;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.ports.TargetApplies;
import dev.snowmelt.model.ports.TargetTables;
import dev.snowmelt.model.proof.Mend;
import dev.snowmelt.model.state.Batch;
import dev.snowmelt.model.state.Delivery;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Metric;
import dev.snowmelt.runtime.Refusals;
import dev.snowmelt.runtime.Turn;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One try at applying some batches, from its intent in the log to its outcome. */
final class Attempt {
    private final Context context;
    private final TargetApplies target;
    private final Turn turn;
    private final List<Delivery.Pending> batches;
    private final Delivery delivery;
    private final Batch last;

    Attempt(Context context, Turn turn, List<Delivery.Pending> batches) {
        this.context = context;
        this.turn = turn;
        this.batches = batches;
        target = context.target().applies();
        delivery = turn.state().delivery();
        last = batches.get(batches.size() - 1).batch();
    }

    /** False if the target is no longer ours to write. */
    boolean make() {
        if (delivery.applying() == 0) {
            // Read afresh: from the repoint on, the target belongs to the applications.
            if (context.journal()
                    .migration()
                    .read()
                    .state()
                    .phaseOf(turn.table())
                    .isHandedOver()) {
                return false;
            }
            turn.record(new TableEntry.ApplyBegun(last.number(), modifiedMillis(table -> true)));
        }
        try {
            apply(change());
        } catch (Refusal refusal) {
            turn.record(new TableEntry.ApplyFailed(last.number(), false), this::isStillDue);
            refuse(refusal.getMessage(), true);
        } catch (Fault fault) {
            if (!fault.hasEnded()) {
                throw fault;
            }
            failed(fault);
        }
        return true;
    }

    private void apply(TargetApplies.Change change) {
        Long modified = null;
        long billed = 0;
        if (!delivery.committed()) {
            Turn.done(target.addColumns(job("widen"), change, Turn.PATIENCE));
            TargetApplies.Done done = Turn.done(target.apply(job("apply"), change, Turn.PATIENCE));
            billed = done.bytesBilled();
            // Our job explains the table as it now is only if nothing came after it, and no row came beside it.
            modified = change.keepsColumns()
                    ? modifiedMillis(table -> table.modifiedMillis() <= done.endMillis()
                            && table.rows()
                                    == requireNonNull(delivery.applied())
                                            .digest()
                                            .plus(change.digest())
                                            .rows())
                    : null;
        }
        Turn.done(target.dropColumns(job("narrow"), change, Turn.PATIENCE));
        applied(modified, billed);
    }

    /** The target's last-modified time, if it is in our custody and nothing speaks against that. */
    private @Nullable Long modifiedMillis(Predicate<TargetTables.Description> explained) {
        return turn.state().custody() == null
                ? null
                : context.target()
                        .tables()
                        .describe(last.plan().target())
                        .filter(table -> !table.streaming() && explained.test(table))
                        .map(TargetTables.Description::modifiedMillis)
                        .orElse(null);
    }

    private void applied(@Nullable Long modifiedMillis, long billed) {
        // Snapshots have a budget of their own.
        Long bytesBilled = last.snapshot() ? null : billed;
        turn.record(
                new TableEntry.BatchApplied(last.number(), job("apply"), modifiedMillis, bytesBilled),
                this::isStillDue);
        context.publish(
                new Payload.BatchApplied(
                        turn.table(),
                        last.number(),
                        batches.stream().mapToLong(p -> p.batch().rowsAdded()).sum(),
                        batches.stream().mapToLong(p -> p.batch().rowsRemoved()).sum()),
                turn.names().key(),
                last.number());
        Metric.BYTES_BILLED.record(turn.table(), billed);
        target.dropStaging(stagingTables(delivery.pending().stream()
                .filter(p -> p.batch().number() <= last.number())
                .toList()));
    }

    /** A job can fail after its transaction has committed, so the position table says what happened. */
    private void failed(Fault fault) {
        boolean committed = position() == last.number();
        if (committed && fault.is(Fault.Kind.INVALID, Fault.Kind.MISSING)) {
            applied(null, 0);
            refuse(
                    "Its rows arrived, but a column that the source no longer has could not be dropped. "
                            + fault.getMessage()
                            + " Remove any policy that uses the column, drop it, and run `snowmelt repair --execute`.",
                    true);
            return;
        }
        turn.record(new TableEntry.ApplyFailed(last.number(), committed), this::isStillDue);
        if (committed) {
            throw fault;
        }
        String repair = " Run `snowmelt repair " + turn.table().table() + " --execute` to mend it.";
        switch (fault.kind()) {
            case DIVERGED ->
                refuse(
                        "The target lacks a row that the source has changed, so someone else has written to it."
                                + repair,
                        true);
            case MISSING, FENCED ->
                refuse(
                        "The target or its position table was dropped or changed by someone else. " + fault.getMessage()
                                + repair,
                        true);
            case ALTERED ->
                refuse(
                        last.mends()
                                ? "The repair did not add up, so nothing was changed. Stop whoever writes to the target, or"
                                        + " let `snowmelt doctor` find a type at fault." + repair
                                : "Rows did not arrive with the digest that Snowflake gave them, so none was stored. `snowmelt doctor` finds the type at fault;"
                                        + " giving such a column STRING under `types` avoids it.",
                        last.mends());
            case INVALID ->
                refuse(
                        fault.getMessage() + " If the target's columns were changed by hand, that is the cause."
                                + repair,
                        true);
            default -> throw fault;
        }
    }

    private boolean isStillDue(TableState state) {
        return state.delivery().applying() == last.number() && state.delivery().attempt() == delivery.attempt();
    }

    private long position() {
        try {
            return target.position(turn.names());
        } catch (Fault fault) {
            if (fault.is(Fault.Kind.MISSING)) {
                return -1;
            }
            throw fault;
        }
    }

    private void refuse(String cause, boolean needsRepair) {
        List<String> staged = stagingTables(turn.state().delivery().pending());
        Refusals.atTarget(context, turn, cause, needsRepair);
        target.dropStaging(staged);
    }

    private TargetApplies.Change change() {
        Mend mend = last.mends() ? Mend.read(context.staging(), turn.names(), last.number()) : null;
        return new TargetApplies.Change(
                turn.names(),
                delivery.position(),
                last.number(),
                last.snapshot(),
                delivery.applied() == null ? null : delivery.applied().plan(),
                last.plan(),
                stagingTables(batches),
                mend != null || batches.stream().anyMatch(p -> p.batch().rowsRemoved() > 0),
                mend != null
                        ? mend.gap()
                        : batches.stream().map(p -> p.batch().digest()).reduce(Digest.EMPTY, Digest::plus),
                mend);
    }

    private String job(String step) {
        return turn.names().job(step, last.number(), delivery.attempt());
    }

    private List<String> stagingTables(List<Delivery.Pending> some) {
        return some.stream()
                .flatMap(
                        p -> turn
                                .names()
                                .stagingTables(p.batch().number(), p.loadAttempt(), requireNonNullElse(p.parts(), 0))
                                .stream())
                .toList();
    }
}
