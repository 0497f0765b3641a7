package dev.snowmelt.model.state;

import dev.snowmelt.contracts.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A table's recent past, for people. It is folded with the state, so that showing a thousand tables reads no history.
 *
 * @param days each day's last verdict, in UTC. Nothing hides a difference, and a failed check hides no pass
 */
public record Trail(List<Landed> batches, Map<LocalDate, Verdict> days) {
    public static final int BATCHES_KEPT = 60;
    public static final int DAYS_KEPT = 63;

    static final Trail NONE = new Trail(List.of(), Map.of());

    /** @param lagMillis from its cut until it was in the target */
    public record Landed(long batch, boolean snapshot, Instant at, long added, long removed, long lagMillis) {}

    Trail landed(List<Batch> applied, Instant at) {
        return new Trail(
                Stream.concat(
                                batches.stream(),
                                applied.stream()
                                        .map(batch -> new Landed(
                                                batch.number(),
                                                batch.snapshot(),
                                                at,
                                                batch.rowsAdded(),
                                                batch.rowsRemoved(),
                                                Math.max(
                                                        0,
                                                        Duration.between(batch.cutAt(), at)
                                                                .toMillis()))))
                        .skip(Math.max(0, batches.size() + applied.size() - BATCHES_KEPT))
                        .toList(),
                days);
    }

    Trail judged(Verdict verdict, Instant at) {
        LocalDate day = LocalDate.ofInstant(at, ZoneOffset.UTC);
        TreeMap<LocalDate, Verdict> next = new TreeMap<>(days);
        next.headMap(day.minusDays(DAYS_KEPT), true).clear();
        next.merge(
                day,
                verdict,
                (earlier, later) -> earlier == Verdict.DIFFERS || (earlier.passes() && later == Verdict.NOT_CHECKED)
                        ? earlier
                        : later);
        return new Trail(batches, Collections.unmodifiableMap(next));
    }
}
