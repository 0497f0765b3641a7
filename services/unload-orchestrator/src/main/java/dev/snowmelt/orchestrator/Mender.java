package dev.snowmelt.orchestrator;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.proof.BucketSums;
import dev.snowmelt.model.proof.Grouping;
import dev.snowmelt.model.proof.Mend;
import dev.snowmelt.model.state.Cut;
import dev.snowmelt.model.types.Waiver;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.LoggedQueries;
import dev.snowmelt.runtime.Sifter;
import dev.snowmelt.runtime.Turn;
import java.util.Optional;

/** Finds the buckets in which a repair's snapshot differs from the target, so that only their rows travel. */
record Mender(Context context, Source source) {
    /** Empty if the whole table is to be replaced: the target cannot be compared, is empty, or differs throughout. */
    Optional<Mend> plan(Turn turn, Cut.Intent intent, TablePlan plan, long rows) {
        boolean comparable = intent.isRepair()
                && plan.columns().stream().noneMatch(column -> column.waivers().contains(Waiver.VERTICES))
                && turn.state().delivery().pending().isEmpty()
                && context.target()
                        .tables()
                        .describe(plan.target())
                        .filter(target -> target.rows() > 0
                                && plan.misfits(target.columns()).isEmpty())
                        .isPresent();
        if (!comparable) {
            return Optional.empty();
        }
        LoggedQueries queries = LoggedQueries.ofCut(turn);
        Sifter sifter = new Sifter(
                queries,
                grouping -> source.batches().sums(turn.names(), intent, plan, grouping),
                (step, grouping) -> queries.job(
                                step,
                                job -> context.target()
                                        .proofs()
                                        .sums(plan.target(), plan, grouping)
                                        .run(job, null, Turn.PATIENCE))
                        .result());
        Sifter.Sums sums = sifter.scan(Grouping.of(rows));
        BucketSums.Suspects suspects = sifter.suspects(sums, intent.table(), turn.options());
        if (suspects.sieve().keepsAll()) {
            return Optional.empty();
        }
        Mend mend = new Mend(Mend.VERSION, suspects.sieve(), suspects.sourceRows(), sums.gap());
        // Of two handlers, both go on with what the first one wrote.
        context.staging().write(turn.names().mend(intent.batch()), Json.bytes(mend), 0);
        return Optional.of(Mend.read(context.staging(), turn.names(), intent.batch()));
    }
}
