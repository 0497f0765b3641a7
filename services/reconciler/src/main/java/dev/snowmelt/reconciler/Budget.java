package dev.snowmelt.reconciler;

import dev.snowmelt.contracts.config.Units;
import dev.snowmelt.eventlog.Conflict;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.ports.TargetQuery;
import dev.snowmelt.model.state.Spending;
import dev.snowmelt.runtime.Context;
import org.jspecify.annotations.Nullable;

/** Keeps a run under its cap. Each statement's bytes are set aside in the log first, so all instances share the cap. */
final class Budget {
    private final Context context;
    private long request;
    private @Nullable Series<Spending, Spending.Item> series;

    Budget(Context context) {
        this.context = context;
    }

    /** The most that the statement may be billed. A statement that has its bytes keeps them. */
    long reserve(long run, long cap, String statement, TargetQuery<?> query) {
        Series<Spending, Spending.Item> log = series(run);
        Long known = log.read().state().reserved().get(statement);
        return known != null ? known : reserve(log, cap, statement, query.estimate());
    }

    /** One thread at a time, which spares them colliding in the log. */
    private synchronized long reserve(Series<Spending, Spending.Item> log, long cap, String statement, long bytes) {
        while (true) {
            Head<Spending> head = log.read();
            Long known = head.state().reserved().get(statement);
            if (known != null) {
                return known;
            }
            long left = cap - head.state().total();
            if (bytes > left) {
                throw new Refusal(
                        "A scan of " + Units.size(bytes) + " does not fit in the " + Units.size(Math.max(left, 0))
                                + " left of this run's cap of " + Units.size(cap)
                                + ". Run it again, or raise `max_bytes_billed`.");
            }
            try {
                log.append(head, new Spending.BytesReserved(statement, bytes));
                return bytes;
            } catch (Conflict e) {
                // Another instance has set bytes aside.
            }
        }
    }

    private synchronized Series<Spending, Spending.Item> series(long run) {
        if (series == null || request != run) {
            series = context.journal().spending(run);
            request = run;
        }
        return series;
    }
}
