package dev.snowmelt.model.state;

import dev.snowmelt.model.Digest;
import dev.snowmelt.model.plan.Inspection;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.SourceCatalog;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The source as of the last unloaded batch.
 *
 * @param token for a table that no stream follows, its change token from just before the snapshot
 * @param digest the snapshot's, plus that of every batch since
 */
public record Baseline(
        SourceTable table,
        Inspection inspection,
        @Nullable String token,
        TablePlan plan,
        Digest digest,
        Instant cutAt) {
    public boolean hasStream() {
        return token == null;
    }

    /** Whether the source has since been changed in a way that no stream shows: by DDL, or where it has no stream. */
    public boolean hasMovedOn(SourceCatalog catalog) {
        return catalog.describe(table.name())
                .filter(now -> now.hasShapeOf(table) && catalog.inspect(now).equals(inspection))
                .filter(now ->
                        token == null || catalog.changeToken(table.name()).equals(token))
                .isEmpty();
    }
}
