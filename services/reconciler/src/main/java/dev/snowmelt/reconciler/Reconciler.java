package dev.snowmelt.reconciler;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Monitoring;
import dev.snowmelt.contracts.config.Schedule;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.ports.Courier;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.Sources;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.Proof;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.Wants;
import dev.snowmelt.runtime.CommandDesk;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Handler;
import dev.snowmelt.runtime.TableRunner;
import dev.snowmelt.runtime.Turn;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers {@code reconcile}, gives each table and check that is asked for a verdict, and keeps the schedules. */
public final class Reconciler implements Handler {
    private static final Service SERVICE = Service.RECONCILER;

    private static final String SCHEDULED = "schedule-";

    private final Context context;
    private final Sources sources;
    private final TableRunner runner;
    private final Budget budget;
    private final Dispatcher dispatcher;
    private final StreamWatch streams;

    public Reconciler(Context context, Sources sources, Courier courier) {
        this.context = context;
        this.sources = sources;
        runner = new TableRunner(SERVICE, context);
        budget = new Budget(context);
        streams = new StreamWatch(context);
        dispatcher = new Dispatcher(context, courier);
    }

    @Override
    public void onEvent(Event event) {
        Optional<Payload.Command> command = CommandDesk.commandFor(SERVICE, event);
        if (command.isPresent()) {
            if (answer(event.id(), command.get())) {
                run(table -> true, false);
            }
        } else if (event.data() instanceof Payload.BatchApplied || event.data() instanceof Payload.TableRefused) {
            run(((Payload.OfTable) event.data()).table()::equals, false);
        } else if (event.data() instanceof Payload.Tick) {
            Monitoring monitoring = context.migration().monitoring();
            keep(monitoring.fullSchedule(), true);
            keep(monitoring.schedule(), false);
            dispatcher.sendIfDue();
            run(table -> true, true);
        } else if (runner.isCalledBy(event)) {
            run(runner.pointedAt(event), false);
        }
    }

    private boolean answer(String id, Payload.Command command) {
        return new CommandDesk(context).answer(id, command, state -> {
            List<TableName> named =
                    CommandDesk.tablesOf(command, state, context.migration().checkNames(command.tables()));
            // A scan would lengthen a freeze, and after the repoint the two sides are meant to part.
            boolean asked = !id.startsWith(SCHEDULED);
            return CommandDesk.except(named, state, phase -> phase == Phase.CLOSED || (phase != Phase.READY && !asked));
        });
    }

    /** A scheduled run is a command whose id is its time, so it runs once however many ticks and instances see it. */
    private void keep(@Nullable Schedule schedule, boolean full) {
        Optional<Instant> due = Optional.ofNullable(schedule)
                .flatMap(times -> times.due(context.clock().instant()));
        if (due.isEmpty()) {
            return;
        }
        MigrationState state = context.journal().migration().read().state();
        String id = SCHEDULED + due.get();
        if (state.run() != null
                && !state.answers().containsKey(id)
                && state.select(null, context.migration().checkNames()).stream()
                        .anyMatch(name -> state.phaseOf(name) == Phase.READY)) {
            answer(id, Payload.Command.ofTables(Action.RECONCILE, due.get().plus(Schedule.GRACE), null, full, null));
        }
    }

    private void run(Predicate<TableName> which, boolean watching) {
        Head<MigrationState> head = context.journal().migration().read();
        MigrationState migration = head.state();
        List<TableName> names = Stream.concat(
                        migration.tables().keySet().stream(), migration.checks().keySet().stream())
                .filter(which)
                .filter(name -> migration.wants(name).proof() > 0
                        || (watching
                                && (streams.isDue(name)
                                        || Thresholds.areSet(context.migration().options(name)))))
                .toList();
        try (Source source = sources.after(head.number())) {
            runner.run(
                    migration,
                    names,
                    turn -> step(turn, source)
                            || (watching
                                    && (new Thresholds(context, turn).watch(source) || streams.watch(turn, source))));
        }
    }

    private boolean step(Turn turn, Source source) {
        Proof proof = turn.state().proof();
        boolean copied = !turn.migration().checks().containsKey(turn.table());
        if (proof.check() == null) {
            Wants wants = turn.wants();
            // A sync or repair that was asked for first is taken up first.
            boolean due = wants.proof() > proof.served()
                    && (turn.state().capture().served().wants().sync() >= Math.min(wants.sync(), wants.proof())
                            || turn.phase().isHandedOver());
            if (due) {
                turn.record(new TableEntry.ProofBegun(wants.proof()));
            }
            return due;
        }
        Inquiry inquiry = new Inquiry(context, turn, source, budget);
        if (!proof.announced()) {
            inquiry.announce();
            return true;
        }
        return copied ? new Comparison(inquiry).advance() : new CheckRun(inquiry).advance();
    }
}
