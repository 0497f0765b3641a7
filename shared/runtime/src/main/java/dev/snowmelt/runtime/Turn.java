package dev.snowmelt.runtime;

import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.eventlog.Conflict;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.model.state.Wants;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One service's turn at one table. Whatever it records follows directly on the state that it decided from. */
public final class Turn {
    /** How long to wait for one job before looking at the log and the clock again. */
    public static final Duration PATIENCE = Duration.ofSeconds(15);

    private final Series<TableState, TableEntry> log;
    private final MigrationState migration;
    private final Names names;
    private final TableOptions options;
    private final Consumer<Service> wake;
    private Head<TableState> head;

    /** A statement or job is still running. The turn ends, and the next takes it up. */
    static final class StillRunning extends RuntimeException {
        private static final long serialVersionUID = 1;

        StillRunning() {
            super(null, null, false, false);
        }
    }

    Turn(
            Series<TableState, TableEntry> log,
            MigrationState migration,
            Names names,
            TableOptions options,
            Consumer<Service> wake) {
        this.log = log;
        this.migration = migration;
        this.names = names;
        this.options = options;
        this.wake = wake;
        head = log.read();
    }

    public TableName table() {
        return names.table();
    }

    public Names names() {
        return names;
    }

    public TableOptions options() {
        return options;
    }

    public MigrationState migration() {
        return migration;
    }

    /** That of the table's cutover, when the run began. */
    public Phase phase() {
        return migration.phaseOf(table());
    }

    public Wants wants() {
        return migration.wants(table());
    }

    public TableState state() {
        return head.state();
    }

    public long entryNumber() {
        return head.number();
    }

    /** Throws {@link Conflict} if anyone else has recorded anything since, which makes the turn start over. */
    public void record(TableEntry entry) {
        head = log.append(head, entry);
    }

    /**
     * Records an outcome that holds whatever the other services have done meanwhile.
     *
     * @param stillDue whether a newer state still waits for this very outcome
     */
    public void record(TableEntry entry, Predicate<TableState> stillDue) {
        while (true) {
            try {
                record(entry);
                return;
            } catch (Conflict conflict) {
                Head<TableState> latest = log.read();
                if (!stillDue.test(latest.state())) {
                    throw conflict;
                }
                head = latest;
            }
        }
    }

    /** Has another service look at this table, when the run ends. */
    public void wake(Service service) {
        wake.accept(service);
    }

    /** The result of a job, or the end of this turn if it has none yet. */
    public static <T> T done(Optional<T> result) {
        return result.orElseThrow(StillRunning::new);
    }

    public static void done(boolean finished) {
        if (!finished) {
            throw new StillRunning();
        }
    }
}
