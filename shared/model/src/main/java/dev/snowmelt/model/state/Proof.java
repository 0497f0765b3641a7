package dev.snowmelt.model.state;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Basis;
import dev.snowmelt.contracts.Differences;
import dev.snowmelt.contracts.Payload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The reconciler's part of a table's state.
 *
 * @param served the last request that has a verdict
 * @param announced whether that verdict has been published
 * @param results the results tables that exist, or are about to be dropped
 */
public record Proof(
        long served,
        @Nullable Check check,
        Payload.@Nullable ReconcileCompleted last,
        @Nullable Instant lastAt,
        boolean announced,
        List<String> results) {
    static final Proof NONE = new Proof(0, null, null, null, true, List.of());

    /**
     * A reconciliation under way. Until it has its pin, no new batch is begun.
     *
     * @param begun every step that has been started, also those that failed
     */
    public record Check(
            long request, Instant begunAt, @Nullable Pin pin, Map<String, String> queries, Set<String> begun) {
        Check pinned(Pin placed) {
            return new Check(request, begunAt, placed, queries, begun);
        }

        Check withQuery(String step, @Nullable String id) {
            return new Check(
                    request,
                    begunAt,
                    pin,
                    Immutable.with(queries, step, id),
                    Stream.concat(begun.stream(), Stream.of(step)).collect(Collectors.toUnmodifiableSet()));
        }
    }

    /**
     * @param at the server's time, for a table whose masking is checked by reading it as two roles
     * @param custody as it was when the pins were placed
     * @param scope which sides are to be scanned, and why
     */
    public record Pin(
            long batch,
            Baseline baseline,
            @Nullable String at,
            @Nullable Custody custody,
            Scope scope) {}

    public record Scope(Basis.Method method, String reason) {
        public static Scope full(String reason) {
            return new Scope(Basis.Method.FULL, reason);
        }
    }

    Proof withCheck(Check next) {
        return new Proof(served, next, last, lastAt, announced, results);
    }

    Proof reach(long request, Payload.ReconcileCompleted result, Instant at) {
        return new Proof(request, check, result, at, false, results);
    }

    Proof announce() {
        Differences found = requireNonNull(last).differences();
        return new Proof(served, null, last, lastAt, true, found == null ? List.of() : found.results());
    }
}
