package dev.snowmelt.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.state.CutoverEntry;
import dev.snowmelt.model.state.MigrationEntry;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.runtime.Context;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What Snowmelt has made for a closed wave, in both warehouses and the staging bucket. The log and the pointer stay. */
record Leftovers(Context context, Source source) {
    void remove(String wave) {
        Series<MigrationState, MigrationEntry> log = context.journal().migration();
        MigrationState state = log.read().state();
        String run = requireNonNull(state.run());
        boolean last = state.tables().keySet().stream()
                .allMatch(table -> state.wave(wave).tables().contains(table)
                        || state.cutoverOf(table).past().decommissionedAt() != null);
        List<String> workTables = context.target().tables().workTables();
        Parallel.each(
                Sets.union(state.wave(wave).tables(), last ? state.checks().keySet() : Set.of()),
                context.migration().concurrency(),
                table -> {
                    Names names = new Names(context.migration().name(), run, table);
                    source.estate().dropOurs(names.key());
                    names.stagingPrefixes().forEach(context::clearStaging);
                    workTables.stream()
                            .filter(name -> name.startsWith(names.key()))
                            .map(names::work)
                            .forEach(context.target().proofs()::drop);
                });
        if (last) {
            source.estate().dropOurs(Names.fences(run));
            source.estate().dropStage();
        }
        log.update(latest -> Optional.of(new CutoverEntry.Decommissioned(Wave.label(wave)))
                .filter(any -> latest.wave(wave).past().decommissionedAt() == null));
    }
}
