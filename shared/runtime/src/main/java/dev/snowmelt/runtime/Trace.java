package dev.snowmelt.runtime;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Service;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a thread is working on, for its log lines and the events that it publishes. The threads that it starts inherit
 * it. Between services it travels as a W3C {@code traceparent}.
 */
public record Trace(
        String id, String span, String service, @Nullable TableName table, long batch) {
    public static final String ATTRIBUTE = "traceparent";

    private static final Pattern PARENT = Pattern.compile("00-([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}");
    private static final ThreadLocal<Trace> CURRENT = new InheritableThreadLocal<>();

    public static Optional<Trace> current() {
        return Optional.ofNullable(CURRENT.get());
    }

    public static @Nullable String parent() {
        return current()
                .map(trace -> "00-" + trace.id + "-" + trace.span + "-00")
                .orElse(null);
    }

    /** Does the work in a new span: of the parent's trace or, without a usable one, of a new trace. */
    public static void within(@Nullable String parent, Service service, Runnable work) {
        Matcher known = PARENT.matcher(String.valueOf(parent));
        Optional<Trace> before = current();
        CURRENT.set(new Trace(known.matches() ? known.group(1) : hex() + hex(), hex(), service.label(), null, 0));
        try {
            work.run();
        } finally {
            before.ifPresentOrElse(CURRENT::set, CURRENT::remove);
        }
    }

    static void at(@Nullable TableName table, long batch) {
        current().ifPresent(trace -> CURRENT.set(new Trace(trace.id, trace.span, trace.service, table, batch)));
    }

    static void leaveTable() {
        at(null, 0);
    }

    private static String hex() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
