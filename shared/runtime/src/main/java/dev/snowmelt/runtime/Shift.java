package dev.snowmelt.runtime;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps a second thread from doing work that one is at already. It only saves effort: safety comes from the log and the fences. */
public final class Shift {
    private static final Duration STALLED = Duration.ofMinutes(1);

    private @Nullable Instant activeAt;
    private boolean calledAgain;

    /**
     * Does the work, unless another thread is at it and has not stalled. That one then does it once more.
     *
     * @param work gives false if it has left the rest to a continuation
     */
    public void run(Clock clock, BooleanSupplier work) {
        boolean again = true;
        while (again && begin(clock.instant())) {
            boolean finished;
            try {
                finished = work.getAsBoolean();
            } finally {
                again = end();
            }
            again &= finished;
        }
    }

    /** The work is about to look at everything afresh. */
    public synchronized void goOn(Instant now) {
        activeAt = now;
        calledAgain = false;
    }

    private synchronized boolean begin(Instant now) {
        calledAgain = activeAt != null && now.isBefore(activeAt.plus(STALLED));
        if (!calledAgain) {
            activeAt = now;
        }
        return !calledAgain;
    }

    private synchronized boolean end() {
        activeAt = null;
        return calledAgain;
    }
}
