package dev.snowmelt.model.state;

import java.time.Duration;
import java.time.Instant;

/** What a table's changes have cost since a moment, which is renewed once it is an hour old. */
public record Outlay(Instant since, long batches, long bytesBilled) {
    public static final Duration WINDOW = Duration.ofHours(1);
    static final Outlay NONE = new Outlay(Instant.EPOCH, 0, 0);

    public Outlay plus(long moreBatches, long moreBytes, Instant at) {
        return !at.isBefore(since.plus(WINDOW))
                ? new Outlay(at, moreBatches, moreBytes)
                : new Outlay(since, batches + moreBatches, bytesBilled + moreBytes);
    }

    /** A table may spend an hour's share at once. Past that, it waits until its daily budget has paid for what it spent. */
    public Instant paidAt(double batchesPerDay, long bytesPerDay) {
        double days = Math.max(batches / batchesPerDay, (double) bytesBilled / Math.max(bytesPerDay, 1));
        Duration owed = Duration.ofSeconds(
                (long) (Math.min(days, 365) * Duration.ofDays(1).toSeconds()));
        return owed.compareTo(WINDOW) < 0 ? since : since.plus(owed);
    }
}
