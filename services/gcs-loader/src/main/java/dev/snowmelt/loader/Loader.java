package dev.snowmelt.loader;

import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Manifest;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.state.Batch;
import dev.snowmelt.model.state.Delivery;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Handler;
import dev.snowmelt.runtime.Refusals;
import dev.snowmelt.runtime.TableRunner;
import dev.snowmelt.runtime.Trace;
import dev.snowmelt.runtime.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Loads the files that a manifest lists into staging tables. It also takes in the files that others drop. A tick only recovers a lost notification. */
public final class Loader implements Handler {
    private final Context context;
    private final TableRunner runner;
    private final Map<String, IntakeRunner> intakes = new ConcurrentHashMap<>();

    public Loader(Context context) {
        this.context = context;
        runner = new TableRunner(Service.GCS_LOADER, context);
    }

    @Override
    public void onStagedFile(String name) {
        String migration = context.migration().name();
        if (!name.startsWith(Names.batchesPrefix(migration)) || !name.endsWith("/" + Names.MANIFEST)) {
            return;
        }
        context.staging()
                .read(name)
                .map(json -> Json.read(json, Manifest.class))
                .ifPresent(manifest ->
                        Trace.within(manifest.traceparent(), Service.GCS_LOADER, () -> run(manifest.table()::equals)));
    }

    @Override
    public void onIncomingFile(String name, long generation) {
        context.migration().intakes().stream()
                .filter(intake -> name.startsWith(intake.prefix()))
                .forEach(intake -> runnerOf(intake).onFile(intake, name, generation));
    }

    @Override
    public void onEvent(Event event) {
        if (runner.isCalledBy(event)) {
            run(runner.pointedAt(event));
            Parallel.each(
                    context.migration().intakes(),
                    context.migration().concurrency(),
                    intake -> runnerOf(intake).work(intake, event.data() instanceof Payload.Tick));
        }
    }

    private IntakeRunner runnerOf(Intake intake) {
        return intakes.computeIfAbsent(intake.name(), name -> new IntakeRunner(context, name));
    }

    private void run(Predicate<TableName> which) {
        runner.run(context.journal().migration().read().state(), which, this::loadNext);
    }

    private boolean loadNext(Turn turn) {
        Optional<Delivery.Pending> next = turn.state().delivery().loadable();
        if (next.isEmpty()) {
            return false;
        }
        long batch = next.get().batch().number();
        // Read after the state: a batch whose cut is over has had its manifest.
        boolean written =
                turn.state().capture().cut() == null || turn.state().capture().lastBatch() > batch;
        Optional<byte[]> manifest = context.staging().read(turn.names().manifest(batch));
        if (manifest.isPresent()) {
            load(turn, next.get(), Json.read(manifest.get(), Manifest.class));
        } else if (written) {
            refuse(
                    turn,
                    "The manifest of batch " + batch
                            + " was deleted before it was loaded. Check the staging bucket's lifecycle rules");
        }
        return manifest.isPresent();
    }

    private void load(Turn turn, Delivery.Pending pending, Manifest manifest) {
        Batch batch = pending.batch();
        List<List<String>> parts = context.loadsOf(manifest.files());
        List<String> tables = turn.names().stagingTables(batch.number(), pending.loadAttempt(), parts.size());
        Predicate<TableState> stillDue = state -> state.delivery().pending().contains(pending);
        List<String> jobs = new ArrayList<>();
        long rows = 0;
        try {
            for (int part = 0; part < parts.size(); part++) {
                jobs.add(turn.names().job("load", batch.number(), pending.loadAttempt(), part));
                rows += Turn.done(context.target()
                        .loads()
                        .load(jobs.get(part), tables.get(part), batch.plan(), parts.get(part), Turn.PATIENCE));
            }
        } catch (Fault fault) {
            if (!fault.hasEnded()) {
                throw fault;
            }
            turn.record(new TableEntry.LoadFailed(batch.number()), stillDue);
            context.target().applies().dropStaging(tables);
            if (!fault.is(Fault.Kind.INVALID, Fault.Kind.MISSING)) {
                throw fault;
            }
            refuse(turn, fault.getMessage() + " Mend the cause");
            return;
        }
        if (rows != batch.rows()) {
            refuse(
                    turn,
                    "BigQuery loaded " + rows + " rows of a batch that has " + batch.rows()
                            + ". Keep others from writing to the staging bucket");
            context.target().applies().dropStaging(tables);
            return;
        }
        turn.record(new TableEntry.BatchLoaded(batch.number(), jobs), stillDue);
        context.publish(
                new Payload.BatchLoaded(turn.table(), batch.number()),
                turn.names().key(),
                batch.number());
    }

    private void refuse(Turn turn, String cause) {
        Refusals.atTarget(context, turn, cause + ", then run `snowmelt sync` to take a new snapshot.", false);
    }
}
