package dev.snowmelt.orchestrator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.InvalidMigrationFile;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.Sources;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.Proof;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Context;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Predicate;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Now and then, removes what a crashed or a late handler has left of batches and reconciliations that are over. */
final class Janitor {
    /** In units of the shortest lag: an hour by default. */
    private static final int LAGS_BETWEEN_ROUNDS = 12;

    /** The rest is left to the next round. */
    private static final int MOST_FILES = 100_000;

    private static final Logger LOG = Logger.getLogger(Janitor.class.getName());

    private final Context context;
    private final Sources sources;
    private Instant nextRound = Instant.EPOCH;

    Janitor(Context context, Sources sources) {
        this.context = context;
        this.sources = sources;
    }

    void onTick() {
        Head<MigrationState> head = context.journal().migration().read();
        String run = head.state().run();
        if (run == null || !isDue(head.state())) {
            return;
        }
        String migration = context.migration().name();
        Map<String, TableName> byKey = Maps.uniqueIndex(
                Sets.union(head.state().tables().keySet(), head.state().checks().keySet()),
                table -> new Names(migration, run, table).key());
        Predicate<String> litter = name -> Names.purposeOf(name)
                .filter(purpose ->
                        byKey.containsKey(purpose.key()) && isOver(purpose, requireNonNull(byKey.get(purpose.key()))))
                .isPresent();
        try (Source source = sources.after(head.number())) {
            source.estate().dropOurs(litter);
            context.target()
                    .applies()
                    .dropStaging(context.target().tables().workTables().stream()
                            .filter(litter)
                            .toList());
            Stream.of(Names.batchesPrefix(migration), Names.proofsPrefix(migration))
                    .flatMap(prefix -> context.staging().list(prefix, MOST_FILES).stream())
                    .filter(litter)
                    .forEach(context.staging()::delete);
        } catch (Fault | InvalidMigrationFile e) {
            LOG.warning("Leftovers could not be removed. " + e.getMessage());
        }
    }

    private synchronized boolean isDue(MigrationState migration) {
        Instant now = context.clock().instant();
        if (now.isBefore(nextRound)
                || migration.tables().keySet().stream().allMatch(table -> migration.phaseOf(table) != Phase.READY)) {
            return false;
        }
        nextRound = now.plus(migration.tables().keySet().stream()
                .map(table -> context.migration().options(table).lag())
                .min(Comparator.naturalOrder())
                .orElseThrow()
                .multipliedBy(LAGS_BETWEEN_ROUNDS));
        return true;
    }

    /** What is over stays over, so a state that was seen a moment ago will do. */
    private boolean isOver(Names.Purpose purpose, TableName table) {
        Series<TableState, TableEntry> log = context.journal().table(table);
        TableState state = log.lastSeen().orElseGet(() -> log.read().state());
        Proof.Check check = state.proof().check();
        return purpose.proof()
                ? purpose.number() <= state.proof().served() && (check == null || check.request() > purpose.number())
                : purpose.number() <= state.capture().swept();
    }
}
