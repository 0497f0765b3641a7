package dev.snowmelt.model.state;

import dev.snowmelt.model.Service;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What thresholds and the daily report need to know of a table.
 *
 * @param waitingSince when the source was first seen to have changes that the target lacks
 * @param passedAt the time of the last verdict that passed or, before one has, of the first batch
 * @param breaches for each threshold, what stands for its last breach, which is announced once
 * @param faults the latest ones, also those that a retry has cured
 * @param staleAt when the stream will be stale, once that has been warned of
 */
public record Watch(
        @Nullable Instant waitingSince,
        @Nullable Instant passedAt,
        Map<String, String> breaches,
        List<Setback> faults,
        Outlay outlay,
        @Nullable Instant staleAt,
        Trail trail) {
    static final Watch NONE = new Watch(null, null, Map.of(), List.of(), Outlay.NONE, null, Trail.NONE);

    private static final int FAULTS_KEPT = 10;

    public record Setback(Instant at, Service service, String message) {}

    Watch waiting(@Nullable Instant since) {
        return new Watch(since, passedAt, breaches, faults, outlay, since == null ? null : staleAt, trail);
    }

    Watch leaving(Trail next) {
        return new Watch(waitingSince, passedAt, breaches, faults, outlay, staleAt, next);
    }

    Watch spent(Outlay next) {
        return new Watch(waitingSince, passedAt, breaches, faults, next, staleAt, trail);
    }

    Watch expiring(Instant at) {
        return new Watch(waitingSince, passedAt, breaches, faults, outlay, at, trail);
    }

    Watch passed(Instant at) {
        return new Watch(waitingSince, at, breaches, faults, outlay, staleAt, trail);
    }

    Watch breached(String threshold, String episode) {
        return new Watch(
                waitingSince, passedAt, Immutable.with(breaches, threshold, episode), faults, outlay, staleAt, trail);
    }

    Watch failed(Setback fault) {
        List<Setback> kept = faults.subList(Math.max(0, faults.size() - FAULTS_KEPT + 1), faults.size());
        return new Watch(waitingSince, passedAt, breaches, Immutable.plus(kept, fault), outlay, staleAt, trail);
    }
}
