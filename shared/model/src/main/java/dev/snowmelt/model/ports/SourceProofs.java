package dev.snowmelt.model.ports;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.proof.BucketSums;
import dev.snowmelt.model.proof.Grouping;
import org.jspecify.annotations.Nullable;

/** Computes digests from the source table's own columns. */
public interface SourceProofs {
    /** Makes a stream at the offset of another. */
    void pin(String pin, TableName table, String stream);

    void unpin(String pin);

    /** The table as it was at a stream's offset: its rows now, less what the stream holds, in one statement. */
    Query<Digest> digestBefore(TablePlan plan, String stream);

    /** The table at a server timestamp, or else now; as another role reads it, or else ours. */
    Query<Digest> digest(TablePlan plan, @Nullable String at, @Nullable String role);

    /** The same by bucket: before a stream's changes or, without one, now. */
    Query<BucketSums> sums(TablePlan plan, @Nullable String stream, Grouping grouping);
}
