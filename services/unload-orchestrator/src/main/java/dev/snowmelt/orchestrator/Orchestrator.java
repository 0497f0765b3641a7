package dev.snowmelt.orchestrator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.InvalidMigrationFile;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.Sources;
import dev.snowmelt.model.state.Cut;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.runtime.CommandDesk;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Handler;
import dev.snowmelt.runtime.Metric;
import dev.snowmelt.runtime.TableRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Answers {@code start}, {@code sync}, {@code pause}, {@code resume} and {@code repair}, and keeps every table's batches coming. */
public final class Orchestrator implements Handler {
    private static final Service SERVICE = Service.UNLOAD_ORCHESTRATOR;

    private final Context context;
    private final Sources sources;
    private final TableRunner runner;
    private final Discovery discovery;
    private final Janitor janitor;
    private final Looks looks = new Looks();

    public Orchestrator(Context context, Sources sources) {
        this.context = context;
        this.sources = sources;
        runner = new TableRunner(SERVICE, context);
        discovery = new Discovery(context, sources);
        janitor = new Janitor(context, sources);
    }

    @Override
    public void onEvent(Event event) {
        Optional<Payload.Command> command = CommandDesk.commandFor(SERVICE, event);
        if (command.isPresent()) {
            if (new CommandDesk(context).answer(event.id(), command.get(), state -> decide(command.get(), state))) {
                run(table -> true);
            }
        } else if (event.data() instanceof Payload.BatchApplied applied) {
            run(applied.table()::equals);
        } else if (event.data() instanceof Payload.Tick) {
            discovery.onTick();
            run(table -> true);
            measureLag();
            janitor.onTick();
        } else if (runner.isCalledBy(event)) {
            run(runner.pointedAt(event));
        }
    }

    /** Also while there is no table, since an alert takes the figure's absence for a tick that does not come. */
    private void measureLag() {
        Instant now = context.clock().instant();
        MigrationState migration = context.journal().migration().lastSeen().orElse(MigrationState.NEW);
        Map.Entry<String, Duration> worst = migration.tables().keySet().stream()
                .filter(table -> !migration.wants(table).paused()
                        && !migration.phaseOf(table).isHandedOver())
                .flatMap(table -> context
                        .journal()
                        .table(table)
                        .lastSeen()
                        .filter(state -> state.delivery().applied() != null)
                        .map(state -> Map.entry(table.toString(), state.lag(now)))
                        .stream())
                .max(Map.Entry.comparingByValue())
                .orElse(Map.entry("", Duration.ZERO));
        Metric.LAG_SECONDS.record(worst.getKey(), worst.getValue().toSeconds());
    }

    private CommandDesk.Decision decide(Payload.Command command, MigrationState state) {
        return CommandDesk.except(
                tablesOf(command, state),
                state,
                phase -> phase.isHandedOver() || (phase != Phase.READY && command.action() != Action.SYNC));
    }

    private List<TableName> tablesOf(Payload.Command command, MigrationState state) {
        if (state.run() == null && command.action() != Action.START) {
            throw new CommandDesk.Rejection("The migration has not started. Run `snowmelt start`.");
        }
        if ((command.action() == Action.START || command.action() == Action.SYNC) && discovery.isOpen(state)) {
            try {
                MigrationState refreshed = discovery.refresh(sources.fresh(), command.action() == Action.START);
                // Starting on an empty schema is fine: tables are picked up as they appear.
                return command.tables() == null ? refreshed.select(null) : CommandDesk.tablesOf(command, refreshed);
            } catch (Fault | InvalidMigrationFile e) {
                throw new CommandDesk.Rejection(requireNonNull(e.getMessage()), true);
            }
        }
        return CommandDesk.tablesOf(command, state);
    }

    private void run(Predicate<TableName> which) {
        Head<MigrationState> head = context.journal().migration().read();
        MigrationState migration = head.state();

        try (Source source = sources.after(head.number())) {
            Targets targets = new Targets(context, migration);
            Watcher watcher = new Watcher(context, source, targets, looks);
            Cutter cutter = new Cutter(context, source, targets);
            Sweeper sweeper = new Sweeper(context, source);
            runner.run(migration, which.and(table -> !migration.phaseOf(table).isHandedOver()), turn -> {
                Cut cut = turn.state().capture().cut();
                if (cut != null) {
                    cutter.advance(turn, cut);
                    return true;
                }
                return watcher.look(turn) || sweeper.sweep(turn);
            });
        }
    }
}
