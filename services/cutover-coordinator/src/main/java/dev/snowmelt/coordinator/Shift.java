package dev.snowmelt.coordinator;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Keeps a second thread from doing work that one is at already. It only saves effort: safety comes from the log and the fences. */
final class Shift {
    private static final Duration STALLED = Duration.ofMinutes(1);

    private @Nullable Instant activeAt;
    private boolean calledAgain;

    /** False if another thread is at it and has not stalled. That one is then told to look again. */
    synchronized boolean begin(Instant now) {
        calledAgain = activeAt != null && now.isBefore(activeAt.plus(STALLED));
        if (!calledAgain) {
            activeAt = now;
        }
        return !calledAgain;
    }

    synchronized void goOn(Instant now) {
        activeAt = now;
        calledAgain = false;
    }

    /** Whether another thread has been turned away since the last step began. */
    synchronized boolean end() {
        activeAt = null;
        return calledAgain;
    }
}
