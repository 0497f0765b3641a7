package dev.snowmelt.model.state;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An unbroken run in which only our own checked batches of changes have written to the target. A snapshot, a change of
 * columns, or a write that our jobs do not explain ends it, and with it whatever was proved.
 *
 * @param since the entry that began the run
 * @param modifiedMillis the target's last-modified time, as we last left it
 * @param proved the run's last match
 */
public record Custody(
        long since, long modifiedMillis, @Nullable Match proved) {
    /**
     * @param fullAt when both sides were last scanned
     * @param targetAt when the target was, at this position and with this last-modified time
     */
    public record Match(
            Instant fullAt,
            String sourceQuery,
            Instant targetAt,
            String targetJob,
            long position,
            long modifiedMillis) {}

    Custody leftAt(long millis) {
        return new Custody(since, millis, proved);
    }

    Custody with(@Nullable Match match) {
        return new Custody(since, modifiedMillis, match);
    }
}
