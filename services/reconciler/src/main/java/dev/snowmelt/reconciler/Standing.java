package dev.snowmelt.reconciler;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Basis;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.TargetQuery;
import dev.snowmelt.model.ports.TargetTables;
import dev.snowmelt.model.state.Baseline;
import dev.snowmelt.model.state.Custody;
import dev.snowmelt.model.state.Proof;
import dev.snowmelt.runtime.Turn;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Decides what a table's earlier proof is still worth, and so which sides must be scanned. */
record Standing(Inquiry inquiry, Baseline baseline, TargetTables.Description target) {
    Proof.Scope scope() {
        Turn turn = inquiry.turn();
        Custody custody = turn.state().custody();
        Custody.Match match = custody == null ? null : custody.proved();
        Duration fullEvery = turn.options().proof().fullEvery();
        if (turn.wants().fullScan() > turn.state().proof().served()) {
            return Proof.Scope.full("a full scan was asked for");
        }
        if (match == null) {
            return Proof.Scope.full("it has no match to build on");
        }
        if (target.modifiedMillis() != requireNonNull(custody).modifiedMillis()
                || target.rows() != baseline.digest().rows()) {
            return Proof.Scope.full("the target was changed, and not by us");
        }
        // What a cutover accepted before its freeze does not age inside it.
        if (!turn.phase().isTimed()
                && match.fullAt()
                        .plus(fullEvery)
                        .isBefore(inquiry.context().clock().instant())) {
            return Proof.Scope.full("its last full scan is older than " + Words.duration(fullEvery));
        }
        if (!baseline.inspection().guards().isEmpty() && !turn.options().waiveMasking()) {
            return Proof.Scope.full("a policy can hide rows from our role without any change to the table");
        }
        if (baseline.hasMovedOn(inquiry.source().catalog())) {
            return Proof.Scope.full("the source was altered");
        }
        if (target.modifiedMillis() == match.modifiedMillis()) {
            return new Proof.Scope(Basis.Method.CARRIED, "");
        }
        return turn.wants().targetScan() > turn.state().proof().served()
                ? new Proof.Scope(Basis.Method.TARGET_SCAN, "a freeze is about to begin")
                : byJobHistory(match);
    }

    /** A last-modified time cannot show a write that came while one of our own jobs ran. The job history can. */
    private Proof.Scope byJobHistory(Custody.Match match) {
        TargetQuery<Map<TargetName, Long>> writes = inquiry.context()
                .target()
                .proofs()
                .writesOfOthers(List.of(baseline.plan().target()), match.modifiedMillis());
        try {
            // Once it has failed it is not tried again, so that each turn comes to the same scope.
            String step = "history " + inquiry.turn().state().delivery().position();
            if (inquiry.check().begun().contains(step)
                    && !inquiry.queries().steps().containsKey(step)) {
                return unreadHistory();
            }
            return inquiry.scan(step, writes).isEmpty()
                    ? new Proof.Scope(Basis.Method.CARRIED, "")
                    : Proof.Scope.full("a job that is not ours wrote to the target");
        } catch (Fault | Refusal e) {
            return unreadHistory();
        }
    }

    private static Proof.Scope unreadHistory() {
        return new Proof.Scope(
                Basis.Method.TARGET_SCAN,
                "the project's job history could not be read, which needs roles/bigquery.resourceViewer");
    }
}
