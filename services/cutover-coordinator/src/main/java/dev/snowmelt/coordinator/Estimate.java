package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.cutover.Repoint;
import dev.snowmelt.model.state.Baseline;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * How long a freeze would last.
 *
 * @param rebuilds the tables that may have to be copied or scanned whole inside it
 */
record Estimate(Duration length, boolean rehearsed, List<TableName> rebuilds) {
    private static final Duration REHEARSAL_LASTS = Duration.ofDays(7);

    /** Guesses, for want of a rehearsal: one table's way through the freeze, and the calls for each further table. */
    private static final Duration ONE_TABLE = Duration.ofMinutes(1);

    private static final Duration EACH_TABLE = Duration.ofSeconds(2);

    /** IAM's quota in a region, which a rehearsal does not meet. */
    private static final int GRANTS_A_MINUTE = 1_000;

    static Estimate of(Scene scene, Map<TableName, TableState> tables, Repoint repoint) {
        Cutover.Rehearsal rehearsal = scene.cutover().past().rehearsal();
        int width = scene.settings().concurrency();
        boolean rehearsed =
                rehearsal != null && scene.now().isBefore(rehearsal.at().plus(REHEARSAL_LASTS));
        Duration base = rehearsal != null && rehearsed
                ? Duration.ofMillis(rehearsal.millis())
                : ONE_TABLE.plus(EACH_TABLE.multipliedBy(tables.size()).dividedBy(width));
        List<TableName> rebuilds = Scene.having(tables, table -> mayBeRebuilt(table, scene.now()));
        // A copy, and then a scan that is taken to last as long.
        List<Duration> each = rebuilds.stream()
                .map(table -> requireNonNull(
                                requireNonNull(tables.get(table)).delivery().applied())
                        .snapshotTook()
                        .multipliedBy(2))
                .toList();
        Duration shared = each.stream().reduce(Duration.ZERO, Duration::plus).dividedBy(width);
        return new Estimate(
                base.plus(each.stream().reduce(shared, Comparators::max))
                        .plusMinutes(repoint.grants().size() / GRANTS_A_MINUTE),
                rehearsed,
                rebuilds);
    }

    /** No stream follows it, a policy makes every proof a full one, or it is being replaced again and again. */
    private static boolean mayBeRebuilt(TableState table, Instant now) {
        Baseline baseline = table.capture().baseline();
        long lastDay = table.capture().snapshots().stream()
                .filter(snapshot -> snapshot.at().isAfter(now.minus(Duration.ofDays(1))))
                .count();
        return baseline != null
                && table.delivery().applied() != null
                && (!baseline.hasStream()
                        || !baseline.inspection().guards().isEmpty()
                        || table.capture().broken() != null
                        || lastDay > 1);
    }

    String sentence() {
        return "The freeze would last about " + Words.duration(length)
                + (rehearsed ? ", by the last rehearsal" : ", by a rule of thumb")
                + (rebuilds.isEmpty() ? "." : ", with time to copy and prove again: " + Words.list(rebuilds) + ".");
    }
}
