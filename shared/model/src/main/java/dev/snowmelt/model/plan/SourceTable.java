package dev.snowmelt.model.plan;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.types.SourceType;
import java.util.List;

/**
 * What the catalog says of a table, without waking a warehouse.
 *
 * @param identity differs between two tables that have had the same name
 */
public record SourceTable(
        TableName name,
        Kind kind,
        String identity,
        List<Column> columns,
        List<String> clusterKey,
        boolean changeTracking,
        boolean timeTravel,
        long rows,
        long bytes) {

    public enum Kind {
        TABLE,
        DYNAMIC_TABLE,
        VIEW,
        EXTERNAL_TABLE,
        /** Iceberg, hybrid and event tables. */
        OTHER
    }

    public record Column(String name, SourceType type, boolean nullable, boolean inKey) {}

    /** Streams cannot return geospatial values. */
    public boolean suitsStreams() {
        return kind == Kind.TABLE
                && columns.stream()
                        .noneMatch(column -> column.type().family().name().startsWith("GEO"));
    }

    public boolean hasShapeOf(SourceTable other) {
        return identity.equals(other.identity) && columns.equals(other.columns);
    }
}
