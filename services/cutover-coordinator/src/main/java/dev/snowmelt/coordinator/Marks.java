package dev.snowmelt.coordinator;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.TargetTables;
import dev.snowmelt.model.state.Delivery;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.runtime.Context;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Cheap readings that change whenever a table does. The freeze is proved by comparing them, not trusted. */
final class Marks {
    private final Context context;
    private final Source source;
    private final Set<TableName> tables;

    Marks(Context context, Source source, MigrationState state) {
        this.context = context;
        this.source = source;
        tables = state.tables().keySet();
    }

    Map<TableName, String> ofSource() {
        return Parallel.toMap(
                tables,
                context.migration().concurrency(),
                name -> source.catalog()
                        .describe(name)
                        .map(table -> Hashes.brief(
                                table.identity(),
                                table.columns(),
                                source.catalog().changeToken(name)))
                        .orElse("gone"));
    }

    Map<TableName, Long> ofTarget() {
        return Parallel.toMap(tables, context.migration().concurrency(), name -> {
            Delivery.Applied applied =
                    context.journal().table(name).read().state().delivery().applied();
            return Optional.ofNullable(applied)
                    .flatMap(known ->
                            context.target().tables().describe(known.plan().target()))
                    .map(TargetTables.Description::modifiedMillis)
                    .orElse(0L);
        });
    }

    static <T> List<TableName> moved(Map<TableName, T> before, Map<TableName, T> now) {
        return now.keySet().stream()
                .filter(table -> !Objects.equals(before.get(table), now.get(table)))
                .toList();
    }

    static String writtenTargets(List<TableName> written) {
        return "BigQuery has taken writes since the repoint, which Snowflake does not have: " + Words.list(written)
                + ". Save them, then roll back with --discard-target-writes, which copies those tables again.";
    }
}
