package dev.snowmelt.model.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.model.Service;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's series, folded. */
public record TableState(
        Capture capture,
        Delivery delivery,
        Proof proof,
        @Nullable Custody custody,
        Watch watch,
        @Nullable Refused refused,
        Map<Service, Trouble> troubles) {
    public static final TableState NEW =
            new TableState(Capture.NONE, Delivery.NONE, Proof.NONE, null, Watch.NONE, null, Map.of());

    /**
     * @param circumstances stands for the table's definition and settings; when they change, it is tried again
     * @param needsRepair the target is not as we left it, and only {@code repair} may overwrite it
     */
    public record Refused(String message, @Nullable String circumstances, boolean needsRepair) {}

    /** A fault that a retry may cure, and how often in a row it has come. */
    public record Trouble(String message, int count, Instant at) {
        private static final long LONGEST_PAUSE_SECONDS = 300;

        public Instant retryAt() {
            return at.plusMillis(Math.min(250L << Math.min(count - 1, 20), LONGEST_PAUSE_SECONDS * 1000));
        }
    }

    public enum Status {
        WAITING,
        SNAPSHOTTING,
        CATCHING_UP,
        FOLLOWING,
        /** It needs a new snapshot, which its schedule or budget does not allow yet. */
        AWAITING_SNAPSHOT,
        REFUSED
    }

    public Status status() {
        Cut cut = capture.cut();
        if (refused != null) {
            return Status.REFUSED;
        }
        if ((cut != null && !cut.unloaded() && cut.intent().isSnapshot())
                || delivery.pending().stream().anyMatch(p -> p.batch().snapshot())) {
            return Status.SNAPSHOTTING;
        }
        if (capture.baseline() == null) {
            return Status.WAITING;
        }
        if (capture.broken() != null) {
            return Status.AWAITING_SNAPSHOT;
        }
        return isAtRest() ? Status.FOLLOWING : Status.CATCHING_UP;
    }

    /** Whether every batch that was begun is in the target. */
    public boolean isAtRest() {
        return delivery.position() == capture.lastBatch();
    }

    /** Whether a sync has run its course: the target has what the source had by then, or the table is refused. */
    public boolean hasSynced(long request) {
        return capture.served().wants().sync() >= request
                && (refused != null || delivery.position() >= capture.served().batch());
    }

    /** Whether a sync has been taken up and still waits for its batch. */
    public boolean isAwaited() {
        return refused == null && delivery.position() < capture.served().batch();
    }

    /** How long the target is known to have lacked a change. Zero for a table that is idle, however old its last batch. */
    public Duration lag(Instant now) {
        return Stream.of(
                        Stream.ofNullable(watch.waitingSince()),
                        Stream.ofNullable(capture.cut()).map(Cut::begunAt),
                        delivery.pending().stream()
                                .map(waiting -> waiting.batch().cutAt()))
                .flatMap(times -> times)
                .filter(now::isAfter)
                .min(Comparator.naturalOrder())
                .map(since -> Duration.between(since, now))
                .orElse(Duration.ZERO);
    }

    TableState with(Capture next) {
        return new TableState(next, delivery, proof, custody, watch, refused, troubles);
    }

    TableState with(Delivery next) {
        return new TableState(capture, next, proof, custody, watch, refused, troubles);
    }

    TableState with(Proof next) {
        return new TableState(capture, delivery, next, custody, watch, refused, troubles);
    }

    TableState with(Watch next) {
        return new TableState(capture, delivery, proof, custody, next, refused, troubles);
    }

    TableState withCustody(@Nullable Custody next) {
        return new TableState(capture, delivery, proof, next, watch, refused, troubles);
    }

    TableState withRefused(@Nullable Refused next) {
        return new TableState(capture, delivery, proof, custody, watch, next, troubles);
    }

    TableState withTrouble(Service service, @Nullable Trouble trouble) {
        return new TableState(
                capture, delivery, proof, custody, watch, refused, Immutable.with(troubles, service, trouble));
    }

    /** Custody goes on only if the target is as we left it. */
    TableState seeing(@Nullable Long modifiedMillis) {
        return custody != null && Objects.equals(modifiedMillis, custody.modifiedMillis()) ? this : withCustody(null);
    }

    /** The target is known to lack changes from now on, unless it was before. */
    TableState fallingBehind(Instant now) {
        return with(watch.waiting(now.minus(lag(now))));
    }

    /** A scan that matches is something to build on, if the custody that its pin was placed in still lasts. */
    TableState judged(Payload.ReconcileCompleted result, Instant at) {
        Proof.Pin pin = proof.check() == null ? null : proof.check().pin();
        Custody then = pin == null ? null : pin.custody();
        Payload.Side source = result.source();
        Payload.Side target = result.target();
        if (custody == null || result.verdict() == Verdict.DIFFERS) {
            return withCustody(null);
        }
        if (pin == null
                || then == null
                || then.since() != custody.since()
                || !result.verdict().passes()) {
            return this;
        }
        boolean isRunningDigest =
                requireNonNull(target).equals(pin.baseline().digest().side(target.queryId()));
        Instant fullAt = result.basis() == null ? null : result.basis().fullScanAt();
        return withCustody(custody.with(
                isRunningDigest
                        ? new Custody.Match(
                                requireNonNullElse(fullAt, at),
                                requireNonNull(source).queryId(),
                                at,
                                target.queryId(),
                                pin.batch(),
                                then.modifiedMillis())
                        : null));
    }

    TableState changeCheck(UnaryOperator<Proof.Check> change) {
        return with(proof.withCheck(change.apply(requireNonNull(proof.check()))));
    }

    TableState changeCut(UnaryOperator<Cut> change) {
        return with(capture.withCut(change.apply(requireNonNull(capture.cut()))));
    }
}
