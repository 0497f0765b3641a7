package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.ports.SourceCatalog;
import dev.snowmelt.model.state.Cutover;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cheap readings that change whenever a source table does. The freeze is proved by comparing them, not trusted. */
record Marks(Map<TableName, String> values) {
    /** Ends the part that stands for identity and change token. The time of the last DDL follows. */
    private static final String DDL = "/";

    static Marks read(Scene scene) {
        SourceCatalog catalog = scene.source().catalog();
        Set<TableName> tables = scene.tables();
        return Parallel.both(
                () -> catalog.marks(tables),
                () -> catalog.lastDdl(tables),
                (marks, ddl) -> new Marks(Maps.toMap(
                        tables, table -> marks.getOrDefault(table, "gone") + DDL + Hashes.brief(ddl.get(table)))));
    }

    /** All of them, if there was no round. */
    List<TableName> movedSince(Cutover.@Nullable Round round) {
        return values.keySet().stream()
                .filter(table -> round == null || !Objects.equals(round.marks().get(table), values.get(table)))
                .toList();
    }

    /** After the repoint, when a watch must wake no warehouse. A table that the file has dropped is let go. */
    static List<TableName> writtenSinceFinalDelta(Scene scene) {
        Map<TableName, String> then = Maps.filterEntries(
                requireNonNull(scene.cutover().round()).marks(),
                mark -> mark.getValue().contains(DDL)
                        && scene.context().migration().includes(mark.getKey(), false));
        Map<TableName, String> now = scene.source().catalog().marks(then.keySet());
        return Scene.havingNamed(then, (table, mark) -> !mark.startsWith(now.getOrDefault(table, "gone") + DDL));
    }
}
