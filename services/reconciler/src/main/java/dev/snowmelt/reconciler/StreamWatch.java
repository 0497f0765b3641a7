package dev.snowmelt.reconciler;

import com.google.common.collect.Comparators;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.state.Baseline;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Turn;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Warns well before a stream that is not being read goes stale, which would cost a new snapshot. */
final class StreamWatch {
    private static final Duration NOTICE = Duration.ofDays(7);

    /** In units of the table's lag: an hour by default. */
    private static final int LAGS_BETWEEN_LOOKS = 12;

    private final Context context;
    private final Map<TableName, Instant> nextLook = new ConcurrentHashMap<>();

    StreamWatch(Context context) {
        this.context = context;
    }

    boolean isDue(TableName table) {
        return !context.clock().instant().isBefore(nextLook.getOrDefault(table, Instant.EPOCH));
    }

    /** Whether anything was recorded. */
    boolean watch(Turn turn, Source source) {
        if (!isDue(turn.table())) {
            return false;
        }
        TableState state = turn.state();
        Baseline baseline = state.capture().baseline();
        Instant now = context.clock().instant();
        Duration lag = turn.options().lag();
        nextLook.put(
                turn.table(), now.plus(Comparators.min(lag.multipliedBy(LAGS_BETWEEN_LOOKS), Duration.ofHours(6))));
        if (baseline == null
                || !baseline.hasStream()
                || state.watch().staleAt() != null
                || turn.phase().isHandedOver()
                || (!turn.wants().paused()
                        && now.isBefore(baseline.cutAt().plus(lag.multipliedBy(LAGS_BETWEEN_LOOKS))))) {
            return false;
        }
        // Asking an empty stream for its data also renews it.
        if (!Thresholds.hasChanges(turn, source)) {
            return false;
        }
        if (state.watch().waitingSince() == null) {
            turn.record(new TableEntry.ChangesWaiting());
            if (!turn.wants().paused()) {
                return true;
            }
        }
        Optional<Instant> staleAt = source.batches()
                .staleAt(turn.names(), state.capture().lastBatch() + 1)
                .filter(now.plus(NOTICE)::isAfter);
        staleAt.ifPresent(at -> {
            long left = Math.max(0, Duration.between(now, at).toSeconds());
            context.publish(
                    new Payload.ThresholdBreached(turn.table(), "stream_life", "" + NOTICE.toSeconds(), left),
                    turn.names().key(),
                    at);
            turn.record(new TableEntry.StalenessAnnounced(at));
        });
        return staleAt.isPresent();
    }
}
