package dev.snowmelt.model.ports;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One BigQuery statement that is harmless to run again, and whose cost can be known and capped. */
public interface TargetQuery<T> {
    record Billed<T>(T result, long bytes) {}

    /** The most that it would be billed. Asking is free. */
    long estimate();

    /** Starts the job unless it exists. Empty while it runs. */
    Optional<Billed<T>> run(String job, @Nullable Long maxBytes, Duration limit);
}
