package dev.snowmelt.tests;

import dev.snowmelt.sandbox.http.Call;
import dev.snowmelt.sandbox.http.Hooks;
import dev.snowmelt.sandbox.http.Refused;
import dev.snowmelt.sandbox.http.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Seeded faults in every service of the sandbox. The seed fixes the dice, and not the order in which threads throw them. */
final class Storm implements AutoCloseable {
    /** The test's own calls have this in their text, and are left alone. */
    static final String CALM = "/* calm */";

    private final Hooks hooks;
    private final Random dice;
    private final Queue<CompletableFuture<Boolean>> stalled = new ConcurrentLinkedQueue<>();
    private final AtomicInteger stallsLeft = new AtomicInteger(3);

    Storm(Hooks hooks, long seed) {
        this.hooks = hooks;
        dice = new Random(seed);
        hooks.deliveries((subscription, attributes) ->
                "command".equals(attributes.get("type")) ? 1 + dice.nextInt(2) : dice.nextInt(3));
        hooks.delays(() -> Duration.ofMillis(chance(20) ? dice.nextInt(1_500) : 0));
        hooks.jobFaults((job, afterEffect) -> !job.startsWith("snowmelt_") || !chance(afterEffect ? 3 : 6)
                ? null
                : afterEffect
                        ? "backendError"
                        : List.of("quotaExceeded", "jobRateLimitExceeded", "jobInternalError")
                                .get(dice.nextInt(3)));
        hooks.tap(this::around);
    }

    /** The handlers that have stalled since the last time go on, long after others have taken over. */
    void wakeStalled() {
        for (CompletableFuture<Boolean> handler = stalled.poll(); handler != null; handler = stalled.poll()) {
            handler.complete(true);
        }
    }

    private Reply around(String service, Call call, Supplier<Reply> proceed) {
        if (call.path().startsWith("/session")
                || call.text().contains(CALM)
                || call.path().contains("/upload/storage/v1/b/sandbox-incoming/")) {
            return proceed.get();
        }
        boolean effect = call.method().equals("POST");
        if (effect && chance(1) && stallsLeft.getAndDecrement() > 0) {
            CompletableFuture<Boolean> woken = new CompletableFuture<>();
            stalled.add(woken);
            woken.completeOnTimeout(true, 8, TimeUnit.SECONDS).join();
        }
        if (dice.nextInt(150) == 0) {
            return (chance(50)
                            ? new Refused(503, "backendError", "injected")
                            : new Refused(429, "rateLimitExceeded", "injected"))
                    .reply();
        }
        Reply reply = proceed.get();
        return effect && chance(1) ? new Refused(503, "backendError", "the reply is lost").reply() : reply;
    }

    private boolean chance(int percent) {
        return dice.nextInt(100) < percent;
    }

    @Override
    public void close() {
        hooks.deliveries((subscription, attributes) -> 1);
        hooks.delays(() -> Duration.ZERO);
        hooks.jobFaults((job, afterEffect) -> null);
        hooks.tap((service, call, proceed) -> proceed.get());
        wakeStalled();
    }
}
