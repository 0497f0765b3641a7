package dev.snowmelt.model.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.plan.TablePlan;
import java.time.Instant;

/**
 * A table's snapshot or net changes, as one scan of it in Snowflake found them.
 *
 * @param mends it is a snapshot that carries only the rows in the buckets that differ. Its digest is the whole table's
 */
public record Batch(
        long number,
        boolean snapshot,
        Instant cutAt,
        TablePlan plan,
        long rowsAdded,
        long rowsRemoved,
        Digest digest,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean mends) {
    public long rows() {
        return rowsAdded + rowsRemoved;
    }
}
