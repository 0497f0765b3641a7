package dev.snowmelt.model.ports;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Manifest;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.plan.Profile;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.proof.BucketSums;
import dev.snowmelt.model.proof.Grouping;
import dev.snowmelt.model.proof.Sieve;
import dev.snowmelt.model.state.Cut;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Cuts and unloads batches. Every step is harmless when it is repeated or late. */
public interface SourceBatches {
    enum StreamState {
        EMPTY,
        /** It may turn out empty, but must then be consumed all the same. */
        HAS_CHANGES,
        /** Stale, gone, or following a table that now has another name. */
        BROKEN
    }

    /** Creates the stage if it is missing. */
    void prepare();

    /** False if the role may not: only a table's owner can. */
    boolean trackChanges(TableName table);

    StreamState stream(Names names, long batch);

    /** When a batch's stream goes stale unless it is read. Empty if it is gone, or Snowflake does not say. */
    Optional<Instant> staleAt(Names names, long batch);

    /** Saves the batch's rows in a table of their own. For changes, that commit also moves the stream's offset. */
    Query<Boolean> save(Names names, Cut.Intent cut, TablePlan plan);

    /** Starts the next batch's stream where this batch ended. */
    void openNextStream(Names names, Cut.Intent cut);

    Query<Profile> profile(Names names, Cut.Intent cut, TablePlan draft);

    /** The same scan of the table itself, which creates nothing. */
    Query<Profile> profile(TablePlan draft);

    /** A snapshot's rows, by bucket. */
    Query<BucketSums> sums(Names names, Cut.Intent cut, TablePlan plan, Grouping grouping);

    /** Writes one chunk's files under a prefix of the staging bucket, which must be fresh for each start. */
    Query<List<Manifest.DataFile>> unload(
            Names names, Cut.Intent cut, TablePlan plan, Sieve sieve, int chunk, String prefix);

    /** Drops a batch's stream and then its table, so that a late cut has nothing to consume. */
    void drop(Names names, long batch);
}
