package dev.snowmelt.reconciler;

import dev.snowmelt.contracts.Basis;
import dev.snowmelt.contracts.Differences;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Check;
import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.plan.Planner;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.Target;
import dev.snowmelt.model.ports.TargetChecks;
import dev.snowmelt.model.ports.TargetQuery;
import dev.snowmelt.model.proof.CheckPlan;
import dev.snowmelt.model.proof.Rollup;
import dev.snowmelt.model.proof.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One run of a check: schemas, then counts and aggregates by group, then keys. Both sides are read as they are now. */
final class CheckRun {
    private final Inquiry inquiry;
    private final Source source;
    private final Target target;

    CheckRun(Inquiry inquiry) {
        this.inquiry = inquiry;
        source = inquiry.source();
        target = inquiry.context().target();
    }

    boolean advance() {
        try {
            compare(inquiry.context()
                    .migration()
                    .check(inquiry.turn().table())
                    .orElseThrow(() -> new Refusal("The migration file no longer has this check.")));
        } catch (Refusal refusal) {
            conclude(Verdict.NOT_CHECKED, refusal.getMessage());
        } catch (Fault fault) {
            if (!fault.isLasting()) {
                throw fault;
            }
            conclude(Verdict.NOT_CHECKED, fault.getMessage() + " Correct the check, or the grants on what it reads.");
        }
        return true;
    }

    private void compare(Check check) {
        inquiry.save(
                Inquiry.Part.SHAPE, source.scratch().saveShape(inquiry.scratch(Inquiry.Part.SHAPE), check.source()));
        CheckPlan plan = new CheckPlan(
                check, describe(Inquiry.Part.SHAPE), target.checks().columns(check.target()));
        if (!plan.mismatches().isEmpty()) {
            conclude(
                    Verdict.DIFFERS,
                    "The schemas differ: " + Words.list(plan.mismatches())
                            + ". Mend the target, or use `rename` and `exclude`; give each column of a query a name.");
            return;
        }
        plan.requirePersonalColumns();
        Rollup rollup = plan.groups();
        Optional<Rollup> key = plan.keys();
        Tally groups = tally(Inquiry.Part.GROUPS, check, rollup, target.checks()::compareGroups);
        Tally keys = key.map(each -> tally(Inquiry.Part.KEYS, check, each, target.checks()::compareKeys))
                .orElse(new Tally(List.of(), Map.of()));
        Finding finding = judge(check, groups, keys, key.isPresent());
        Map<String, String> compared = plan.compared();
        inquiry.record(new Payload.ReconcileCompleted(
                check.name(),
                finding.verdict(),
                0,
                new Payload.Side(groups.ofSide(true).rows(), null, inquiry.idOf("profile " + Inquiry.Part.GROUPS)),
                new Payload.Side(groups.ofSide(false).rows(), null, inquiry.idOf("compare " + Inquiry.Part.GROUPS)),
                compared.keySet().stream()
                        .filter(name -> !TablePlan.EXCLUDED.equals(compared.get(name)))
                        .toList(),
                check.exclude().stream().map(name -> name + ": excluded").toList(),
                finding.message(),
                new Basis(Basis.Method.AGGREGATES, null, null, compared, plan.tolerances(), inquiry.bytesBilled()),
                finding.differences()));
    }

    private interface Comparer {
        TargetQuery<Boolean> compare(TargetName results, Check.Side target, Rollup rollup, TargetChecks.Staged source);
    }

    /** The source's figures travel as any table does, in types that hold them exactly. */
    private Tally tally(Inquiry.Part part, Check check, Rollup rollup, Comparer comparer) {
        inquiry.save(part, source.scratch().saveRollup(inquiry.scratch(part), check.source(), rollup));
        Planner planner = new Planner(
                describe(part), TableOptions.inDataset(inquiry.results(part).dataset()), null);
        TablePlan plan = planner.plan(
                inquiry.queries().await("profile " + part, source.batches().profile(planner.draft())));
        TargetChecks.Staged staged = new TargetChecks.Staged(plan, inquiry.ferry(part, plan));
        inquiry.scan("compare " + part, comparer.compare(inquiry.results(part), check.target(), rollup, staged));
        return inquiry.scan("tally " + part, target.proofs().tally(inquiry.results(part)));
    }

    private Finding judge(Check check, Tally groups, Tally keys, boolean keyed) {
        long original = groups.ofSide(true).rows();
        long stored = groups.ofSide(false).rows();
        long lacked = groups.entries(Tally.Kind.MISSING, true);
        long surplus = groups.entries(Tally.Kind.EXTRA, false);
        long changed = groups.entries(Tally.Kind.CHANGED, true);
        Differences found = new Differences(
                keys.rows(Tally.Kind.MISSING, true),
                keys.rows(Tally.Kind.EXTRA, false),
                changed + lacked + surplus,
                groups.columns(),
                Stream.of(Inquiry.Part.GROUPS, Inquiry.Part.KEYS)
                        .limit(keyed ? 2 : 1)
                        .map(part -> inquiry.results(part).toString())
                        .toList());
        List<String> breaches = new ArrayList<>();
        if (!check.tolerance().rows().allows(original - stored, original)) {
            breaches.add(
                    "The source has " + Words.count(original, "row") + ", and the target " + Words.count(stored) + ".");
        }
        if (!check.tolerance().keys().allows(found.missing() + found.extra(), original)) {
            breaches.add("The target lacks " + Words.count(found.missing(), "key") + ", and has "
                    + Words.count(found.extra()) + " extra or repeated.");
        }
        if (lacked + surplus > 0) {
            breaches.add("The target lacks " + Words.count(lacked, "group") + ", and has " + Words.count(surplus)
                    + " extra.");
        }
        if (changed > 0) {
            breaches.add("Out of tolerance in " + Words.count(changed, "group") + ": " + found.columnsText() + ".");
        }
        return breaches.isEmpty()
                ? new Finding(Verdict.WITHIN_TOLERANCE, null, found)
                : new Finding(Verdict.DIFFERS, String.join(" ", breaches), found);
    }

    private SourceTable describe(Inquiry.Part part) {
        TableName check = inquiry.turn().table();
        return source.catalog()
                .describe(new TableName(check.database(), check.schema(), inquiry.scratch(part)))
                .orElseThrow(() -> new Refusal("Its scratch table in the work schema was dropped. Run it again."));
    }

    private void conclude(Verdict verdict, String message) {
        inquiry.record(new Payload.ReconcileCompleted(
                inquiry.turn().table(), verdict, 0, null, null, List.of(), List.of(), message, null, null));
    }
}
