package dev.snowmelt.sandbox.http;

import dev.snowmelt.sql.Dialect;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts what the sandbox is asked, and lets a test watch statements, add latency and inject faults. */
public final class Hooks {
    /** Stands between a client and a service. It can delay a call, fail it, or lose the reply after the effect. */
    public interface Tap {
        Reply around(String service, Call call, Supplier<Reply> proceed);
    }

    /** How many times an event is delivered: 0 loses it. */
    public interface Deliveries {
        int copies(String subscription, Map<String, String> attributes);
    }

    /** Why a BigQuery job fails, or null. It is asked before the job's effect, and again after it. */
    public interface JobFaults {
        @Nullable
        String reason(String job, boolean afterEffect);
    }

    /** Is told of calls and messages, and changes nothing. */
    public interface Watcher {
        default void called(String service, Call call) {}

        default void published(String topic, Map<String, String> attributes) {}
    }

    private final Map<String, AtomicInteger> running = new ConcurrentHashMap<>();
    private final Map<String, Integer> peaks = new ConcurrentHashMap<>();
    private volatile Watcher watcher = new Watcher() {};
    private volatile JobFaults jobFaults = (job, afterEffect) -> null;
    private volatile Supplier<Duration> delays = () -> Duration.ZERO;
    private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();
    private volatile Tap tap = (service, call, proceed) -> proceed.get();
    private volatile Deliveries deliveries = (subscription, attributes) -> 1;
    private volatile BiConsumer<Dialect, String> statements = (dialect, sql) -> {};

    public void tap(Tap next) {
        tap = next;
    }

    public Tap tap() {
        return tap;
    }

    public void deliveries(Deliveries next) {
        deliveries = next;
    }

    public Deliveries deliveries() {
        return deliveries;
    }

    /** Is told of each statement that a client sends under the tag or label {@code snowmelt}. */
    public void statements(BiConsumer<Dialect, String> next) {
        statements = next;
    }

    public BiConsumer<Dialect, String> statements() {
        return statements;
    }

    public void jobFaults(JobFaults next) {
        jobFaults = next;
    }

    public JobFaults jobFaults() {
        return jobFaults;
    }

    /** How long each copy of an event is held back, which also reorders them. */
    public void delays(Supplier<Duration> next) {
        delays = next;
    }

    public Duration delay() {
        return delays.get();
    }

    public void watch(Watcher next) {
        watcher = next;
    }

    public Watcher watcher() {
        return watcher;
    }

    /** Does the work, and remembers the most of its kind that have run at once. */
    public <T> T during(String kind, Supplier<T> work) {
        AtomicInteger now = running.computeIfAbsent(kind, key -> new AtomicInteger());
        peaks.merge(kind, now.incrementAndGet(), Math::max);
        try {
            return work.get();
        } finally {
            now.decrementAndGet();
        }
    }

    public Map<String, Integer> peaks() {
        return new TreeMap<>(peaks);
    }

    public void count(String what, long amount) {
        counts.computeIfAbsent(what, key -> new LongAdder()).add(amount);
    }

    public Map<String, Long> counts() {
        Map<String, Long> sums = new TreeMap<>();
        counts.forEach((what, count) -> sums.put(what, count.sum()));
        return sums;
    }
}
