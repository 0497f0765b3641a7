package dev.snowmelt.orchestrator;

import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.state.Capture;
import dev.snowmelt.model.state.Delivery;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Turn;

/** Removes the streams, batch tables and files of batches that have been applied or given up. */
final class Sweeper {
    private final Context context;
    private final Source source;

    Sweeper(Context context, Source source) {
        this.context = context;
        this.source = source;
    }

    /** Whether anything was removed. Call it only between cuts. */
    boolean sweep(Turn turn) {
        Capture capture = turn.state().capture();
        Delivery delivery = turn.state().delivery();
        long last = delivery.pending().isEmpty() ? capture.lastBatch() : delivery.position();
        if (last <= capture.swept()) {
            return false;
        }

        for (long batch = capture.swept() + 1; batch <= last; batch++) {
            source.batches().drop(turn.names(), batch);
            context.clearStaging(turn.names().batchPrefix(batch));
        }
        turn.record(new TableEntry.Swept(last), state -> state.capture().swept() < last);
        return true;
    }
}
