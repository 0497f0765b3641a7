package dev.snowmelt.model.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Payload;
import dev.snowmelt.model.Service;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The entries of a table's series, in the order in which a batch meets them. */
public sealed interface TableEntry extends Entry<TableState> {
    record CutBegun(Cut.Intent intent, Wants wants) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.with(state.capture().begin(intent, stamp.at()).serve(wants))
                    .withRefused(null);
        }
    }

    /** A sync found nothing new. */
    record FoundUnchanged(Wants wants) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.with(state.capture().serve(wants))
                    .with(state.watch().waiting(null))
                    .withRefused(null);
        }
    }

    record QueryStarted(String step, String queryId) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.changeCut(cut -> cut.withQuery(step, queryId));
        }
    }

    record QueryFailed(String step) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.changeCut(cut -> cut.withQuery(step, null));
        }
    }

    /** The batch's rows are in a table of their own, and the next batch's stream exists. */
    record BatchSaved(long batch) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.changeCut(Cut::asSaved);
        }
    }

    record BatchProfiled(Batch batch) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.changeCut(cut -> cut.withBatch(batch));
        }
    }

    record ChunkUnloaded(long batch, String prefix) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.changeCut(cut -> cut.withChunk(prefix));
        }
    }

    /** Comes before the manifest, so that the manifest's notification finds the batch in the log. */
    record BatchUnloaded(long batch) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            Batch unloaded =
                    requireNonNull(requireNonNull(state.capture().cut()).batch());
            return state.with(state.capture().unloaded())
                    .with(state.delivery()
                            .withPending(Immutable.plus(
                                    state.delivery().pending(), new Delivery.Pending(unloaded, 1, null))));
        }
    }

    record ManifestWritten(long batch) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.with(state.capture().withCut(null));
        }
    }

    /** Changes cannot go on from here. A cut under way is given up. */
    record SnapshotNeeded(String reason) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.fallingBehind(stamp.at())
                    .with(state.capture().breakOff(reason))
                    .withRefused(null);
        }
    }

    record SourceRefused(TableState.Refused refused, Wants wants) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            Capture capture = state.capture().serve(wants);
            return state.fallingBehind(stamp.at())
                    .with(capture.cut() == null ? capture : capture.breakOff("a batch was refused"))
                    .withRefused(refused);
        }
    }

    record LoadFailed(long batch) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.with(state.delivery()
                    .change(batch, p -> new Delivery.Pending(p.batch(), p.loadAttempt() + 1, null)));
        }
    }

    record BatchLoaded(long batch, List<String> jobs) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.with(
                    state.delivery().change(batch, p -> new Delivery.Pending(p.batch(), p.loadAttempt(), jobs.size())));
        }
    }

    /** @param modifiedMillis the target's last-modified time, if it is in our custody */
    record ApplyBegun(long batch, @Nullable Long modifiedMillis) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.seeing(modifiedMillis).with(state.delivery().begin(batch));
        }
    }

    /** The attempt's jobs have ended. If its transaction did not commit, the next may take other batches. */
    record ApplyFailed(long batch, boolean committed) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.with(state.delivery().fail(committed));
        }
    }

    /** @param modifiedMillis the target's last-modified time, if our custody goes on */
    record BatchApplied(
            long batch,
            String job,
            @Nullable Long modifiedMillis,
            @Nullable Long bytesBilled) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            Custody custody = state.custody();
            long batches = batch - state.delivery().position();
            List<Batch> landed = state.delivery().pending().stream()
                    .map(Delivery.Pending::batch)
                    .filter(each -> each.number() <= batch)
                    .toList();
            Watch watch = state.watch()
                    .leaving(state.watch().trail().landed(landed, stamp.at()))
                    .waiting(null)
                    .spent(
                            bytesBilled == null
                                    ? state.watch().outlay()
                                    : state.watch().outlay().plus(batches, bytesBilled, stamp.at()));
            return state.with(state.delivery().advanceTo(batch, stamp.at()))
                    .withCustody(custody == null || modifiedMillis == null ? null : custody.leftAt(modifiedMillis))
                    .with(watch.passedAt() == null ? watch.passed(stamp.at()) : watch);
        }
    }

    /** BigQuery will not take a batch. It and those behind it are given up. */
    record TargetRefused(TableState.Refused refused) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.fallingBehind(stamp.at())
                    .withCustody(null)
                    .with(state.capture().breakOff("a batch did not reach the target"))
                    .with(state.delivery().abandon())
                    .withRefused(refused);
        }
    }

    record Swept(long batch) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.with(state.capture().sweptTo(batch));
        }
    }

    record ProofBegun(long request) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.with(state.proof().withCheck(new Proof.Check(request, stamp.at(), null, Map.of(), Set.of())));
        }
    }

    /**
     * Both pins were placed while the table was at rest at this batch.
     *
     * @param modifiedMillis the target's last-modified time, if the pin is known to hold the target as it was then
     */
    record ProofPinned(
            long batch, @Nullable String at, @Nullable Long modifiedMillis, Proof.@Nullable Scope scope)
            implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            Custody kept = state.seeing(modifiedMillis).custody();
            Custody custody =
                    kept != null || modifiedMillis == null ? kept : new Custody(stamp.number(), modifiedMillis, null);
            return state.withCustody(custody)
                    .changeCheck(check -> check.pinned(new Proof.Pin(
                            batch,
                            requireNonNull(state.capture().baseline()),
                            at,
                            custody,
                            requireNonNullElse(scope, Proof.Scope.full("it was asked for")))));
        }
    }

    record ScanStarted(String step, String queryId) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.changeCheck(check -> check.withQuery(step, queryId));
        }
    }

    record ScanFailed(String step) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.changeCheck(check -> check.withQuery(step, null));
        }
    }

    /** Stored logs have it. A failed job is now a {@link ScanFailed}. */
    record ProofJobFailed() implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state;
        }
    }

    /** The check stays in the state until its pins are removed and the verdict is published. */
    record VerdictReached(long request, Payload.ReconcileCompleted result) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            Watch watch = state.watch().leaving(state.watch().trail().judged(result.verdict(), stamp.at()));
            return state.judged(result, stamp.at())
                    .with(state.proof().reach(request, result, stamp.at()))
                    .with(result.verdict().passes() ? watch.passed(stamp.at()) : watch);
        }
    }

    record VerdictAnnounced() implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.with(state.proof().announce());
        }
    }

    /** The source has changes, and no batch has been begun for them. */
    record ChangesWaiting() implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.fallingBehind(stamp.at());
        }
    }

    /** Follows the event, so that a crash between the two repeats the event and does not lose it. */
    record BreachAnnounced(String threshold, String episode) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.with(state.watch().breached(threshold, episode));
        }
    }

    /** Follows the event, like a breach. */
    record StalenessAnnounced(Instant staleAt) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.with(state.watch().expiring(staleAt));
        }
    }

    record Troubled(Service service, String message) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            TableState.Trouble before = state.troubles().get(service);
            return state.with(state.watch().failed(new Watch.Setback(stamp.at(), service, message)))
                    .withTrouble(
                            service,
                            new TableState.Trouble(message, before == null ? 1 : before.count() + 1, stamp.at()));
        }
    }

    record Recovered(Service service) implements TableEntry {
        @Override
        public TableState applyTo(TableState state, Stamp stamp) {
            return state.withTrouble(service, null);
        }
    }
}
