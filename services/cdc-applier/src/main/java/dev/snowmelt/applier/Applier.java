package dev.snowmelt.applier;

import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.state.Delivery;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Handler;
import dev.snowmelt.runtime.TableRunner;
import java.util.List;
import java.util.function.Predicate;

/** Folds a table's loaded batches into one transaction, behind the fence of its position table. */
public final class Applier implements Handler {
    private final Context context;
    private final TableRunner runner;

    public Applier(Context context) {
        this.context = context;
        runner = new TableRunner(Service.CDC_APPLIER, context);
    }

    @Override
    public void onEvent(Event event) {
        if (event.data() instanceof Payload.BatchLoaded loaded) {
            run(loaded.table()::equals);
        } else if (runner.isCalledBy(event)) {
            run(runner.pointedAt(event));
        }
    }

    private void run(Predicate<TableName> which) {
        runner.run(context.journal().migration().read().state(), which, turn -> {
            List<Delivery.Pending> batches = turn.state().delivery().applicable();
            return !batches.isEmpty() && new Attempt(context, turn, batches).make();
        });
    }
}
