package dev.snowmelt.contracts;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data of an event. Each kind has a schema under {@code schemas/events}, named after its type. */
public sealed interface Payload {
    /** A payload about one table, which subscribers can filter on. */
    sealed interface OfTable extends Payload {
        TableName table();
    }

    record Command(
            Action action,
            Instant expiresAt,
            @Nullable List<String> tables,
            boolean discardTargetWrites,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean full,
            @Nullable Long maxBytesBilled)
            implements Payload {
        public Command(Action action, Instant expiresAt) {
            this(action, expiresAt, null, false, false, null);
        }
    }

    record CommandAccepted(String commandId, Action action) implements Payload {}

    record CommandRejected(String commandId, Action action, String reason) implements Payload {}

    record Tick() implements Payload {}

    /** Asks one service to look at these tables again: a continuation, or a hand-over from another service. */
    record WorkPending(String service, List<TableName> tables) implements Payload {}

    record BatchLoaded(TableName table, long batch) implements OfTable {}

    record BatchApplied(TableName table, long batch, long rowsAdded, long rowsRemoved) implements OfTable {}

    record TableRefused(TableName table, String message) implements OfTable {}

    record ReconcileCompleted(
            TableName table,
            Verdict verdict,
            long position,
            @Nullable Side source,
            @Nullable Side target,
            List<String> columns,
            List<String> waivers,
            @Nullable String message,
            @Nullable Basis basis,
            @Nullable Differences differences)
            implements OfTable {}

    /** @param limit in rows or seconds, as {@code actual} is */
    record ThresholdBreached(TableName table, String threshold, String limit, long actual) implements OfTable {}

    /** One warehouse's count and digest, with the query or job that last scanned it. A check has no digest. */
    record Side(long rows, @Nullable String digest, String queryId) {}

    record CutoverChanged(
            Phase phase,
            @Nullable Long frozenMillis,
            @Nullable String reason) implements Payload {}

    record CutoverAlert(String message) implements Payload {}

    record MessageRejected(String service, String messageId, String reason) implements Payload {}
}
