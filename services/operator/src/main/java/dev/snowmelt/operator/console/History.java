package dev.snowmelt.operator.console;

import com.google.common.collect.Comparators;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.model.state.Trail;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The figures of the charts and the calendar, for one table or for all. */
record History(List<Point> points, long stepSeconds, List<Day> days) {
    private static final int POINTS = 40;
    private static final Duration LONGEST = Duration.ofDays(1);

    /** @param lagMillis the longest that one of its batches took to arrive */
    record Point(Instant at, long rows, long lagMillis) {}

    record Day(LocalDate day, long passed, long differing, long unchecked) {}

    static History of(List<Trail> trails, Instant now) {
        long step = Math.max(1, Duration.between(start(trails, now), now).toSeconds() / (POINTS - 1) + 1);
        long first = now.getEpochSecond() / step - POINTS + 1;
        long[] rows = new long[POINTS];
        long[] lag = new long[POINTS];
        trails.stream().flatMap(trail -> trail.batches().stream()).forEach(batch -> {
            long place = Math.min(batch.at().getEpochSecond() / step - first, POINTS - 1);
            if (place >= 0) {
                rows[(int) place] += batch.added() + batch.removed();
                lag[(int) place] = Math.max(lag[(int) place], batch.lagMillis());
            }
        });
        LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
        return new History(
                IntStream.range(0, POINTS)
                        .mapToObj(i -> new Point(Instant.ofEpochSecond((first + i) * step), rows[i], lag[i]))
                        .toList(),
                step,
                today.minusDays(Trail.DAYS_KEPT - 7)
                        .with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY))
                        .datesUntil(today.plusDays(1))
                        .map(day -> day(trails, day))
                        .toList());
    }

    /** No earlier than what the busiest table still remembers, or the older figures would be too low. */
    private static Instant start(List<Trail> trails, Instant now) {
        Function<Integer, Stream<Instant>> oldest = size -> trails.stream()
                .filter(trail -> trail.batches().size() >= size)
                .map(trail -> trail.batches().get(0).at());
        return Comparators.max(
                now.minus(LONGEST),
                oldest.apply(Trail.BATCHES_KEPT)
                        .max(Comparator.naturalOrder())
                        .or(() -> oldest.apply(1).min(Comparator.naturalOrder()))
                        .orElse(now));
    }

    private static Day day(List<Trail> trails, LocalDate day) {
        List<Verdict> verdicts = trails.stream()
                .flatMap(trail -> Stream.ofNullable(trail.days().get(day)))
                .toList();
        return new Day(
                day,
                verdicts.stream().filter(Verdict::passes).count(),
                Collections.frequency(verdicts, Verdict.DIFFERS),
                Collections.frequency(verdicts, Verdict.NOT_CHECKED));
    }
}
