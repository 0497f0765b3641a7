package dev.snowmelt.model.state;

import dev.snowmelt.model.plan.Inspection;
import dev.snowmelt.model.plan.SourceTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A batch on its way out of Snowflake.
 *
 * @param queries the running or finished statement of each step
 * @param chunks the staging prefix of each chunk that is unloaded
 */
public record Cut(
        Intent intent,
        Instant begunAt,
        Map<String, String> queries,
        boolean saved,
        @Nullable Batch batch,
        List<String> chunks,
        boolean unloaded) {

    /** A commit stamped just before a snapshot's timestamp may take a moment to be seen. */
    public static final Duration SETTLING = Duration.ofSeconds(1);

    public enum Method {
        /** What the batch's stream holds. */
        CHANGES,
        /** A clone and a stream that start at one timestamp. */
        CLONE,
        /** A stream's initial rows, where there is no time travel. */
        INITIAL_ROWS,
        /** A plain copy, where no stream can follow. */
        COPY
    }

    /**
     * @param at the server's time, where the table has time travel
     * @param token for COPY, the table's change token
     * @param draft stands for the plan that the rows are saved under
     */
    public record Intent(
            long batch,
            Method method,
            String reason,
            @Nullable String at,
            @Nullable String token,
            SourceTable table,
            Inspection inspection,
            String draft,
            int chunks) {
        public static final String REPAIR = "repair";

        public boolean isRepair() {
            return reason.equals(REPAIR);
        }

        public boolean isSnapshot() {
            return method != Method.CHANGES;
        }
    }

    Cut withQuery(String step, @Nullable String id) {
        return new Cut(intent, begunAt, Immutable.with(queries, step, id), saved, batch, chunks, unloaded);
    }

    Cut asSaved() {
        return new Cut(intent, begunAt, queries, true, batch, chunks, unloaded);
    }

    Cut withBatch(Batch profiled) {
        return new Cut(intent, begunAt, queries, saved, profiled, chunks, unloaded);
    }

    Cut withChunk(String prefix) {
        return new Cut(intent, begunAt, queries, saved, batch, Immutable.plus(chunks, prefix), unloaded);
    }

    Cut asUnloaded() {
        return new Cut(intent, begunAt, queries, saved, batch, chunks, true);
    }
}
