package dev.snowmelt.runtime;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.InvalidMigrationFile;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.eventlog.Conflict;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/**
 * Gives a service its turns at tables: a bounded number at once, for a bounded time. One table's fault is recorded
 * in that table's series and holds up no other.
 */
public final class TableRunner {
    /** Well under the 540 seconds of an event-driven function, also with one last wait on top. */
    private static final Duration RUN_LIMIT = Duration.ofMinutes(2);

    /** A retry that is further off is left to a tick. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);

    private static final Logger LOG = Logger.getLogger(TableRunner.class.getName());

    private final Service service;
    private final Context context;
    private final Slots slots;

    /** A cutover's tables have slots of their own, so neither they nor the rest wait for the other. */
    private final Slots cutoverSlots;

    /** The tables that a thread is at, and whether another event has come for them since. */
    private final Map<TableName, Boolean> busy = new ConcurrentHashMap<>();

    /** Takes one step, and says whether there may be another. */
    public interface Worker {
        boolean step(Turn turn);
    }

    public TableRunner(Service service, Context context) {
        this.service = service;
        this.context = context;
        slots = new Slots(context.migration().concurrency(), context.clock());
        cutoverSlots = new Slots(context.migration().cutover().concurrency(), context.clock());
    }

    /** The tables that a tick or a continuation points this service at. */
    public Predicate<TableName> pointedAt(Event event) {
        if (event.data() instanceof Payload.WorkPending pending
                && pending.service().equals(service.label())) {
            return Set.copyOf(pending.tables())::contains;
        }
        return table -> event.data() instanceof Payload.Tick;
    }

    public boolean isCalledBy(Event event) {
        return event.data() instanceof Payload.Tick
                || (event.data() instanceof Payload.WorkPending pending
                        && pending.service().equals(service.label()));
    }

    public void run(MigrationState migration, Predicate<TableName> which, Worker worker) {
        run(migration, migration.tables().keySet().stream().filter(which).toList(), worker);
    }

    public void run(MigrationState migration, List<TableName> tables, Worker worker) {
        String run = migration.run();
        if (run == null) {
            return;
        }
        Migration settings = context.migration();
        Instant limit = context.clock().instant().plus(RUN_LIMIT);
        Map<Service, Set<TableName>> toWake = new ConcurrentHashMap<>();
        try {
            Map<Slots, List<TableName>> byUrgency = tables.stream()
                    .collect(
                            Collectors.groupingBy(table -> migration.isAwaitedByCutover(table) ? cutoverSlots : slots));
            Parallel.each(
                    byUrgency.entrySet(),
                    2,
                    group -> Parallel.each(
                            group.getKey().inOrder(group.getValue()),
                            group.getKey().size(),
                            table -> {
                                Consumer<Service> wake =
                                        other -> toWake.computeIfAbsent(other, key -> ConcurrentHashMap.newKeySet())
                                                .add(table);
                                Supplier<Turn> turns = () -> new Turn(
                                        context.journal().table(table),
                                        migration,
                                        new Names(settings.name(), run, table),
                                        settings.options(table),
                                        wake);
                                if (!exclusively(table, group.getKey(), limit, () -> work(turns, worker, limit))) {
                                    wake.accept(service);
                                }
                            }));
        } finally {
            toWake.forEach(context::wake);
        }
    }

    /** Saves repeated work within one instance. Between instances the log and the fences do the same for safety. */
    private boolean exclusively(TableName table, Slots slots, Instant limit, BooleanSupplier work) {
        if (busy.merge(table, false, (earlier, ignored) -> true)) {
            return true;
        }
        boolean taken = false;
        boolean finished = true;
        boolean calledAgain;
        try {
            taken = slots.take(table, limit);
            finished = taken && work.getAsBoolean();
        } finally {
            if (taken) {
                slots.release(table, finished ? Duration.ZERO : RUN_LIMIT);
            }
            Trace.leaveTable();
            calledAgain = Boolean.TRUE.equals(busy.remove(table));
        }
        return finished && !calledAgain;
    }

    /** Whether the table needs no continuation. */
    private boolean work(Supplier<Turn> turns, Worker worker, Instant limit) {
        Turn turn = turns.get();
        while (context.clock().instant().isBefore(limit)) {
            Duration pause = pauseBeforeRetry(turn);
            if (pause.compareTo(LONGEST_PAUSE) > 0) {
                return true;
            }
            Polling.sleep(pause);
            try {
                if (!step(turn, worker)) {
                    return true;
                }
            } catch (Conflict | Turn.StillRunning e) {
                turn = turns.get();
            }
        }
        return false;
    }

    private boolean step(Turn turn, Worker worker) {
        Trace.at(turn.table(), turn.state().capture().lastBatch());
        try {
            if (worker.step(turn)) {
                return true;
            }
            if (turn.state().troubles().containsKey(service)) {
                turn.record(new TableEntry.Recovered(service));
            }
            return false;
        } catch (Conflict | Turn.StillRunning | CancellationException e) {
            throw e;
        } catch (RuntimeException e) {
            boolean expected = e instanceof Fault || e instanceof InvalidMigrationFile;
            String message = expected
                    ? requireNonNull(e.getMessage())
                    : "An unexpected " + e.getClass().getSimpleName() + "; the service's log has its trace.";
            turn.record(new TableEntry.Troubled(service, message));
            LOG.log(Level.WARNING, service.label() + ", " + turn.table() + ": " + message, expected ? null : e);
            return true;
        }
    }

    /** A new command ends the pause: whoever sent it may have just mended the cause. */
    private Duration pauseBeforeRetry(Turn turn) {
        TableState.Trouble trouble = turn.state().troubles().get(service);
        return trouble == null || turn.migration().lastCommandAt().isAfter(trouble.at())
                ? Duration.ZERO
                : Duration.between(context.clock().instant(), trouble.retryAt());
    }
}
