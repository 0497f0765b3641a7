package dev.snowmelt.model;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** Bounded waiting with growing pauses: quick for short jobs, few calls for long ones. */
public final class Polling {
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 2_000;

    private Polling() {}

    /** Asks until there is an answer, or returns empty once the time is up. Always asks at least once. */
    public static <T> Optional<T> until(Duration limit, Supplier<Optional<T>> attempt) {
        long start = System.nanoTime();
        while (true) {
            Optional<T> answer = attempt.get();
            long waitedMillis = (System.nanoTime() - start) / 1_000_000;
            if (answer.isPresent() || waitedMillis >= limit.toMillis()) {
                return answer;
            }
            sleep(Duration.ofMillis(Math.min(FIRST_PAUSE_MILLIS + waitedMillis / 16, LONGEST_PAUSE_MILLIS)));
        }
    }

    public static void sleep(Duration pause) {
        try {
            Thread.sleep(Math.max(0, pause.toMillis()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }
}
