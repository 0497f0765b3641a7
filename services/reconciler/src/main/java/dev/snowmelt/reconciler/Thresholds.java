package dev.snowmelt.reconciler;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Differences;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.contracts.config.ProofOptions;
import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.contracts.config.Tolerance;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.SourceBatches;
import dev.snowmelt.model.state.Baseline;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Turn;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Announces each breach of a table's thresholds once. */
record Thresholds(Context context, Turn turn) {
    static boolean areSet(TableOptions options) {
        return options.proof().thresholds().lag() != null
                || options.proof().thresholds().verdictAge() != null;
    }

    /** Rows that could not be counted may be any number, and are given as the fewest that there can be. */
    void judge(Payload.ReconcileCompleted result, long request) {
        Tolerance limit = turn.options().proof().thresholds().differingRows();
        if (limit == null || result.verdict() != Verdict.DIFFERS) {
            return;
        }
        Differences found = result.differences();
        long rows = result.source() == null ? 0 : result.source().rows();
        if (found == null || !limit.allows(found.total(), rows)) {
            long fewest = Math.max(
                    1,
                    result.target() == null
                            ? 0
                            : Math.abs(rows - result.target().rows()));
            publish(
                    "differing_rows",
                    limit.around(rows).stripTrailingZeros().toPlainString(),
                    found == null ? fewest : found.total(),
                    "" + request);
        }
    }

    /** Whether anything was recorded. */
    boolean watch(Source source) {
        ProofOptions.Thresholds limits = turn.options().proof().thresholds();
        TableState state = turn.state();
        if (turn.phase().isHandedOver()) {
            return false;
        }
        Instant now = context.clock().instant();
        if (limits.lag() != null && state.watch().waitingSince() == null && hasChanges(turn, source)) {
            turn.record(new TableEntry.ChangesWaiting());
            return true;
        }
        Instant passedAt = requireNonNullElse(state.watch().passedAt(), now);
        return breaches(
                        "lag",
                        limits.lag(),
                        state.lag(now),
                        "" + state.delivery().position())
                || breaches("verdict_age", limits.verdictAge(), Duration.between(passedAt, now), passedAt.toString());
    }

    /** Asked of Snowflake itself, so that lag also shows while the orchestrator is down. It wakes no warehouse. */
    static boolean hasChanges(Turn turn, Source source) {
        Baseline baseline = turn.state().capture().baseline();
        if (baseline == null || !turn.state().isAtRest()) {
            return false;
        }
        return baseline.hasStream()
                ? source.batches().stream(turn.names(), turn.state().capture().lastBatch() + 1)
                        != SourceBatches.StreamState.EMPTY
                : !source.catalog().changeToken(turn.table()).equals(baseline.token());
    }

    private boolean breaches(String threshold, @Nullable Duration limit, Duration actual, String episode) {
        if (limit == null
                || actual.compareTo(limit) <= 0
                || episode.equals(turn.state().watch().breaches().get(threshold))) {
            return false;
        }
        publish(threshold, "" + limit.toSeconds(), actual.toSeconds(), episode);
        turn.record(new TableEntry.BreachAnnounced(threshold, episode));
        return true;
    }

    private void publish(String threshold, String limit, long actual, String episode) {
        context.publish(
                new Payload.ThresholdBreached(turn.table(), threshold, limit, actual),
                turn.names().key(),
                threshold,
                episode);
    }
}
