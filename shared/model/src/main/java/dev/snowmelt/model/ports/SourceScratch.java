package dev.snowmelt.model.ports;

import dev.snowmelt.contracts.config.Check;
import dev.snowmelt.model.Manifest;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.proof.Rollup;
import dev.snowmelt.model.proof.Sieve;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tables in the work schema that hold a query's result on its way to BigQuery. Saving one twice fails. */
public interface SourceScratch {
    /** A table's rows in a sieve: before a stream's changes or, without one, now. The stream is not consumed. */
    Query<Boolean> saveRows(String name, TablePlan plan, @Nullable String stream, Sieve sieve);

    /** A check's source without its rows. */
    Query<Boolean> saveShape(String name, Check.Side source);

    /** Its columns are the groups, the number of rows, and the measures. */
    Query<Boolean> saveRollup(String name, Check.Side source, Rollup rollup);

    /** @param prefix in the staging bucket, and fresh for each start */
    Query<List<Manifest.DataFile>> unload(String name, TablePlan plan, String prefix);

    void drop(String name);
}
