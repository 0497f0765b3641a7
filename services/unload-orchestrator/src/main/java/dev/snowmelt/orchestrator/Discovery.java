package dev.snowmelt.orchestrator;

import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.InvalidMigrationFile;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.eventlog.Conflict;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.Sources;
import dev.snowmelt.model.state.MigrationEntry;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.runtime.Context;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.logging.Logger;

/** Keeps the log's list of tables equal to what the migration file includes. */
final class Discovery {
    private static final Logger LOG = Logger.getLogger(Discovery.class.getName());

    private final Context context;
    private final Sources sources;

    Discovery(Context context, Sources sources) {
        this.context = context;
        this.sources = sources;
    }

    void onTick() {
        Head<MigrationState> head = context.journal().migration().read();
        MigrationState state = head.state();
        if (state.run() == null || !isOpen(state)) {
            return;
        }
        try {
            refresh(sources.after(head.number()), false);
        } catch (Fault | InvalidMigrationFile e) {
            LOG.warning("New tables could not be looked for. " + e.getMessage());
        }
    }

    /** Whether any wave can still take a new table. */
    boolean isOpen(MigrationState state) {
        return context.migration().cutover().waves().stream()
                .anyMatch(wave -> state.wave(wave.name()).phase() == Phase.READY);
    }

    /** A table that has gone from the source stays listed, so that it is reported. */
    MigrationState refresh(Source source, boolean starting) {
        Migration settings = context.migration();
        List<TableName> found;
        try (source) {
            found = source.catalog().list(settings);
            if (starting) {
                source.batches().prepare();
                context.target().tables().prepare();
            }
        }
        Series<MigrationState, MigrationEntry> log = context.journal().migration();
        while (true) {
            Head<MigrationState> head = log.read();
            Optional<MigrationEntry> next = next(head.state(), found, settings);
            if (next.isEmpty()) {
                return head.state();
            }
            try {
                log.append(head, next.get());
            } catch (Conflict e) {
                // Look again.
            }
        }
    }

    private static Optional<MigrationEntry> next(MigrationState state, List<TableName> found, Migration settings) {
        if (state.run() == null) {
            return Optional.of(new MigrationEntry.Started(UUID.randomUUID().toString()));
        }

        List<TableName> added = found.stream()
                .filter(table -> !state.tables().containsKey(table)
                        && state.wave(settings.cutover().waveOf(table).name()).phase() == Phase.READY)
                .toList();
        if (!added.isEmpty()) {
            return Optional.of(new MigrationEntry.TablesFound(added));
        }
        List<TableName> left = state.tables().keySet().stream()
                .filter(table -> !settings.includes(table, false) && state.phaseOf(table) == Phase.READY)
                .toList();
        return left.isEmpty() ? Optional.empty() : Optional.of(new MigrationEntry.TablesLeft(left));
    }
}
