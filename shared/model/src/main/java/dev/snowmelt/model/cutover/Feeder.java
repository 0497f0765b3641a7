package dev.snowmelt.model.cutover;

import dev.snowmelt.contracts.TableName;
import java.util.List;
import java.util.Locale;

/**
 * A task graph, a pipe or a dynamic table that was writing to a wave, and that its freeze stops.
 *
 * @param writes the wave's tables among those that it writes
 * @param drains the streams on the wave's tables that it consumes
 */
public record Feeder(SourceObject.Kind kind, TableName name, List<TableName> writes, List<TableName> drains) {
    @Override
    public String toString() {
        return kind.words().toLowerCase(Locale.ROOT) + " " + name;
    }
}
