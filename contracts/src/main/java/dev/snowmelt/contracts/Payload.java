package dev.snowmelt.contracts;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Map;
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
            @Nullable Long maxBytesBilled,
            @Nullable String wave,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> overrides,
            @Nullable String consumer,
            @Nullable Approval approval)
            implements Payload {
        public Command {
            overrides = requireNonNullElse(overrides, Map.of());
        }

        public static Command ofTables(
                Action action,
                Instant expiresAt,
                @Nullable List<String> tables,
                boolean full,
                @Nullable Long maxBytes) {
            return new Command(action, expiresAt, tables, false, full, maxBytes, null, Map.of(), null, null);
        }

        public static Command ofWave(
                Action action,
                Instant expiresAt,
                @Nullable String wave,
                Map<String, String> overrides,
                boolean discard) {
            return new Command(action, expiresAt, null, discard, false, null, wave, overrides, null, null);
        }

        public static Command ticking(Instant expiresAt, @Nullable String wave, String consumer) {
            return new Command(
                    Action.CUTOVER_TICK, expiresAt, null, false, false, null, wave, Map.of(), consumer, null);
        }

        public static Command approving(Instant expiresAt, String wave, Approval approval) {
            return new Command(
                    Action.CUTOVER_APPROVE, expiresAt, null, false, false, null, wave, Map.of(), null, approval);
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

    record FilesApplied(String intake, long files, long rows) implements Payload {}

    record FileRejected(String intake, String file, String generation, String message) implements Payload {}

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
            @Nullable String reason,
            @Nullable String wave) implements Payload {}

    record CutoverAlert(String message, @Nullable String wave) implements Payload {}

    record MessageRejected(String service, String messageId, String reason) implements Payload {}
}
