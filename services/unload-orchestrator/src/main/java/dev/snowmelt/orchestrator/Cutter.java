package dev.snowmelt.orchestrator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.plan.Masking;
import dev.snowmelt.model.plan.Planner;
import dev.snowmelt.model.plan.Profile;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.SourceBatches;
import dev.snowmelt.model.proof.Mend;
import dev.snowmelt.model.state.Baseline;
import dev.snowmelt.model.state.Batch;
import dev.snowmelt.model.state.Cut;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.LoggedQueries;
import dev.snowmelt.runtime.Refusals;
import dev.snowmelt.runtime.Turn;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Takes a batch that has been begun through its steps: save, profile, unload. */
final class Cutter {
    private final Context context;
    private final Source source;
    private final Targets targets;
    private final Unloader unloader;

    /** The cut cannot be finished, and a new snapshot must take its place. */
    private static final class Drift extends RuntimeException {
        private static final long serialVersionUID = 1;

        Drift(String reason) {
            super(reason);
        }
    }

    Cutter(Context context, Source source, Targets targets) {
        this.context = context;
        this.source = source;
        this.targets = targets;
        unloader = new Unloader(context, source);
    }

    void advance(Turn turn, Cut cut) {
        try {
            step(turn, cut);
        } catch (Drift drift) {
            turn.record(new TableEntry.SnapshotNeeded(requireNonNull(drift.getMessage())));
            turn.wake(Service.RECONCILER);
        } catch (Refusal refusal) {
            Refusals.atSource(
                    context,
                    turn,
                    refusal.getMessage(),
                    Watcher.circumstances(cut.intent().table(), turn.options()));
        }
    }

    private void step(Turn turn, Cut cut) {
        try {
            if (cut.batch() != null) {
                unloader.advance(turn, cut, cut.batch());
            } else {
                saveOrProfile(turn, cut);
            }
        } catch (Fault fault) {
            throw explained(turn, cut, fault);
        }
    }

    private void saveOrProfile(Turn turn, Cut cut) {
        Baseline baseline = turn.state().capture().baseline();
        Planner planner = new Planner(cut.intent().table(), turn.options(), baseline == null ? null : baseline.plan());
        TablePlan draft = planner.draft();
        if (!Hashes.brief(draft).equals(cut.intent().draft())) {
            throw new Drift("its settings changed during a batch");
        }
        if (cut.saved()) {
            profile(turn, cut, planner, draft);
        } else {
            save(turn, cut, draft);
        }
    }

    private void save(Turn turn, Cut cut, TablePlan draft) {
        Cut.Intent intent = cut.intent();
        if (intent.at() != null) {
            Duration rest =
                    Duration.between(context.clock().instant(), cut.begunAt().plus(Cut.SETTLING));
            Polling.sleep(Collections.min(List.of(rest, Cut.SETTLING)));
        }
        LoggedQueries.ofCut(turn).create("save", source.batches().save(turn.names(), intent, draft));
        source.batches().openNextStream(turn.names(), intent);
        // Schema changes emit no rows, so the table must be the same after the cut as before it.
        if (hasDrifted(intent)) {
            throw new Drift("it was altered during a batch");
        }
        turn.record(new TableEntry.BatchSaved(intent.batch()));
    }

    private void profile(Turn turn, Cut cut, Planner planner, TablePlan draft) {
        Cut.Intent intent = cut.intent();
        LoggedQueries queries = LoggedQueries.ofCut(turn);
        Profile profile = queries.await("profile", source.batches().profile(turn.names(), intent, draft));
        TablePlan plan = planner.plan(profile);
        Baseline baseline = turn.state().capture().baseline();
        if (!intent.isSnapshot() && !requireNonNull(baseline).plan().growsInto(plan)) {
            throw new Drift("a new value needs another column type");
        }
        Digest digest = draft.digestsLike(plan)
                ? profile.digest()
                : queries.await("profile-again", source.batches().profile(turn.names(), intent, plan))
                        .digest();
        boolean altered = baseline == null
                || !intent.inspection().equals(baseline.inspection())
                || !draft.equals(baseline.plan());
        if (intent.isSnapshot() || altered) {
            checkUnmasked(turn, intent, plan, queries);
        }
        if (intent.isSnapshot()) {
            targets.claim(turn, plan);
        } else if (altered && !sameDefinition(intent, requireNonNull(baseline), plan)) {
            // A default, or a column dropped and added again, changes old rows unseen. One scan tells.
            Digest now = queries.await(
                    "recheck", source.proofs().digestBefore(plan, turn.names().stream(intent.batch() + 1)));
            if (!now.equals(baseline.digest().plus(digest))) {
                throw new Drift("a schema change altered old rows");
            }
        }
        Optional<Mend> mend = new Mender(context, source).plan(turn, intent, plan, digest.rows());
        turn.record(new TableEntry.BatchProfiled(new Batch(
                intent.batch(),
                intent.isSnapshot(),
                cut.begunAt(),
                plan,
                mend.map(Mend::sourceRows).orElse(profile.rowsAdded()),
                profile.rowsRemoved(),
                digest,
                mend.isPresent())));
    }

    private static boolean sameDefinition(Cut.Intent intent, Baseline baseline, TablePlan plan) {
        return intent.inspection().equals(baseline.inspection())
                && plan.columns().size() == baseline.plan().columns().size()
                && plan.omissions().equals(baseline.plan().omissions());
    }

    private void checkUnmasked(Turn turn, Cut.Intent intent, TablePlan plan, LoggedQueries queries) {
        Masking.witness(intent.inspection(), turn.options())
                .ifPresent(witness -> queries.requireSameReads(source.proofs(), plan, intent.at(), witness));
    }

    private boolean hasDrifted(Cut.Intent intent) {
        return source.catalog()
                .describe(intent.table().name())
                .filter(now -> now.hasShapeOf(intent.table())
                        && source.catalog().inspect(now).equals(intent.inspection()))
                .isEmpty();
    }

    /** Decides what a failed statement means for the table. */
    private RuntimeException explained(Turn turn, Cut cut, Fault fault) {
        Cut.Intent intent = cut.intent();
        if (!fault.hasEnded()) {
            return fault;
        }
        if (hasDrifted(intent)) {
            return new Drift("it was altered during a batch");
        }
        boolean lasting = fault.is(Fault.Kind.INVALID, Fault.Kind.MISSING, Fault.Kind.HISTORY_GONE);
        if (intent.isSnapshot()) {
            return lasting || fault.is(Fault.Kind.DENIED)
                    ? new Refusal(
                            fault.getMessage()
                                    + " Check its `where` filter and the grants that `snowmelt plan` prints, then run `snowmelt sync`.")
                    : fault;
        }
        // The error code of a stream that is stale by age is not documented.
        return lasting || source.batches().stream(turn.names(), intent.batch()) == SourceBatches.StreamState.BROKEN
                ? new Drift("its changes could not be read")
                : fault;
    }
}
