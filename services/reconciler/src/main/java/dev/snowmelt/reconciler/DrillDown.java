package dev.snowmelt.reconciler;

import dev.snowmelt.contracts.Differences;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.plan.ColumnPlan;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.TargetProofs;
import dev.snowmelt.model.proof.Sieve;
import dev.snowmelt.model.proof.Tally;
import dev.snowmelt.model.state.Proof;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Sifter;
import dev.snowmelt.runtime.Turn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Names the rows behind a gap between two digests. The source's rows in the buckets that differ travel to BigQuery,
 * which compares them and keeps the result. Only counts come back here.
 */
record DrillDown(Inquiry inquiry, Proof.Pin pin) {
    private static final Inquiry.Part PART = Inquiry.Part.DIFFERENCES;

    /** The verdict is already known, and must not wait on retries for long. */
    private static final int MOST_FAULTS = 3;

    Finding explain(Sifter sifter, Sifter.Sums sums) {
        Turn turn = inquiry.turn();
        if (turn.phase().isTimed() && turn.migration().cutoverOf(turn.table()).holdsSource()) {
            return unnamed(sums, "The source is frozen, so the thaw comes first. Run `snowmelt reconcile` after it.");
        }
        try {
            Tally tally = findRows(sifter.suspects(sums, pin.baseline().table(), turn.options())
                    .sieve());
            // The rows that were found must account for the whole gap, or they are not the answer.
            return tally.ofSide(true).minus(tally.ofSide(false)).equals(sums.gap())
                    ? named(tally)
                    : unnamed(sums, "Those that were found do not add up to the difference. Run `snowmelt doctor`.");
        } catch (Refusal refusal) {
            return unnamed(sums, refusal.getMessage());
        } catch (Fault fault) {
            TableState.Trouble trouble = turn.state().troubles().get(Service.RECONCILER);
            if (fault.isLasting() || (trouble != null && trouble.count() >= MOST_FAULTS)) {
                return unnamed(sums, fault.getMessage());
            }
            throw fault;
        }
    }

    private Tally findRows(Sieve sieve) {
        TablePlan plan = pin.baseline().plan();
        String name = inquiry.pin(pin.batch());
        TargetProofs target = inquiry.context().target().proofs();
        inquiry.save(
                PART,
                inquiry.source()
                        .scratch()
                        .saveRows(inquiry.scratch(PART), plan, pin.baseline().hasStream() ? name : null, sieve));
        List<String> staged = inquiry.ferry(PART, plan);
        inquiry.scan(
                "find rows",
                target.findRows(inquiry.results(PART), inquiry.turn().names().work(name), plan, sieve, staged, key()));
        return inquiry.scan("tally", target.tally(inquiry.results(PART)));
    }

    private List<ColumnPlan> key() {
        return pin.baseline()
                .plan()
                .key(pin.baseline().table(), inquiry.turn().options().proof());
    }

    private Finding named(Tally tally) {
        Map<String, Long> columns = new LinkedHashMap<>();
        for (ColumnPlan column : pin.baseline().plan().columns()) {
            columns.computeIfAbsent(
                    column.source().name(), name -> tally.columns().get(column.name()));
        }
        Differences found = new Differences(
                tally.rows(Tally.Kind.MISSING, true),
                tally.rows(Tally.Kind.EXTRA, false),
                tally.rows(Tally.Kind.CHANGED, true),
                columns,
                List.of(inquiry.results(PART).toString()));
        String counts = "The target lacks " + Words.count(found.missing(), "row") + ", and has "
                + Words.count(found.extra()) + " extra";
        return new Finding(
                Verdict.DIFFERS,
                key().isEmpty()
                        ? counts
                                + ". With no key, a changed row counts as one of each; `key` in the migration file names one."
                        : counts + " and " + Words.count(found.changed()) + " changed"
                                + (columns.isEmpty() ? "." : ": " + found.columnsText() + "."),
                found);
    }

    private static Finding unnamed(Sifter.Sums sums, String why) {
        long original = sums.source().total().rows();
        long stored = sums.target().total().rows();
        return new Finding(
                Verdict.DIFFERS,
                (original == stored
                                ? "Both sides have " + Words.count(stored, "row") + ", but not the same ones."
                                : "The source has " + Words.count(original, "row") + ", and the target "
                                        + Words.count(stored) + ".")
                        + " The rows could not be named. " + why,
                null);
    }
}
