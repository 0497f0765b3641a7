package dev.snowmelt.model.state;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.model.Digest;
import dev.snowmelt.model.plan.TablePlan;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The loader's and the applier's part of a table's state.
 *
 * @param position the last batch applied
 * @param applied what the target holds at that position
 * @param applying the last batch of the transaction that is under way, or 0
 * @param committed that transaction is known to have committed, though a job of its attempt failed
 * @param attempt numbers the apply jobs, and rises only once one is known to have failed
 */
public record Delivery(
        long position,
        @Nullable Applied applied,
        List<Pending> pending,
        long applying,
        boolean committed,
        int attempt) {
    static final Delivery NONE = new Delivery(0, null, List.of(), 0, false, 1);

    /** @param snapshotTook how long its last whole snapshot took, from the cut to the apply */
    public record Applied(TablePlan plan, Digest digest, Instant cutAt, Instant at, Duration snapshotTook) {}

    /** @param parts the number of staging tables, once they are loaded */
    public record Pending(
            Batch batch, int loadAttempt, @Nullable Integer parts) {
        public boolean isLoaded() {
            return parts != null;
        }
    }

    /** The next batch to load. Those before a waiting snapshot are moot. */
    public Optional<Pending> loadable() {
        long snapshot = pending.stream()
                .filter(p -> p.batch().snapshot())
                .mapToLong(p -> p.batch().number())
                .max()
                .orElse(0);
        return pending.stream()
                .filter(p -> !p.isLoaded() && p.batch().number() >= snapshot)
                .findFirst();
    }

    /**
     * The batches that one transaction can apply now: the latest snapshot, which makes all before it moot, or else
     * the loaded changes that follow the position under one plan.
     */
    public List<Pending> applicable() {
        if (applying != 0) {
            return upTo(applying);
        }
        List<Pending> snapshots =
                pending.stream().filter(p -> p.batch().snapshot()).toList();
        if (!snapshots.isEmpty()) {
            Pending latest = snapshots.get(snapshots.size() - 1);
            return latest.isLoaded() ? List.of(latest) : List.of();
        }
        return pending.stream()
                .takeWhile(p -> p.isLoaded()
                        && p.batch().plan().equals(pending.get(0).batch().plan()))
                .toList();
    }

    private List<Pending> upTo(long last) {
        List<Pending> batches =
                pending.stream().filter(p -> p.batch().number() <= last).toList();
        Pending end = batches.get(batches.size() - 1);
        return end.batch().snapshot() ? List.of(end) : batches;
    }

    Delivery withPending(List<Pending> next) {
        return new Delivery(position, applied, next, applying, committed, attempt);
    }

    Delivery change(long batch, UnaryOperator<Pending> change) {
        return withPending(pending.stream()
                .map(p -> p.batch().number() == batch ? change.apply(p) : p)
                .toList());
    }

    Delivery begin(long last) {
        return new Delivery(position, applied, pending, last, false, attempt);
    }

    Delivery fail(boolean afterCommit) {
        return new Delivery(position, applied, pending, afterCommit ? applying : 0, afterCommit, attempt + 1);
    }

    Delivery advanceTo(long last, Instant at) {
        Applied now = applied;
        for (Pending done : upTo(last)) {
            Batch batch = done.batch();
            now = new Applied(
                    batch.plan(),
                    batch.snapshot()
                            ? batch.digest()
                            : requireNonNull(now).digest().plus(batch.digest()),
                    batch.cutAt(),
                    at,
                    now == null || (batch.snapshot() && !batch.mends())
                            ? Duration.between(batch.cutAt(), at)
                            : now.snapshotTook());
        }
        return new Delivery(
                last,
                now,
                pending.stream().filter(p -> p.batch().number() > last).toList(),
                0,
                false,
                attempt);
    }

    /** Gives up the waiting batches. A transaction under way is seen to its end, so the position stays known. */
    Delivery abandon() {
        return withPending(
                pending.stream().filter(p -> p.batch().number() <= applying).toList());
    }
}
