package dev.snowmelt.runtime;

import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.ports.Query;
import dev.snowmelt.model.proof.BucketSums;
import dev.snowmelt.model.proof.Grouping;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Narrows two sides down to the buckets in which they differ, in at most two scans of each, however many rows differ.
 *
 * @param target is given its step's name
 */
public record Sifter(
        LoggedQueries queries,
        Function<Grouping, Query<BucketSums>> source,
        BiFunction<String, Grouping, BucketSums> target) {
    public static final String SOURCE_STEP = "source-sums";
    public static final String TARGET_STEP = "target-sums";

    /** Below this, unloading the suspect rows costs less than another scan of the whole table. */
    private static final long WORTH_A_SCAN_BYTES = 1L << 30;

    public record Sums(Grouping grouping, BucketSums source, BucketSums target) {
        public Digest gap() {
            return source.total().minus(target.total());
        }

        BucketSums.Suspects suspects() {
            return source.against(target, grouping);
        }
    }

    public Sums scan(Grouping grouping) {
        return scan("", grouping);
    }

    public BucketSums.Suspects suspects(Sums first, SourceTable table, TableOptions options) {
        BucketSums.Suspects coarse = first.suspects();
        double bytes = (double) coarse.sourceRows() * table.bytes() / Math.max(table.rows(), 1);
        return Grouping.splitting(coarse.sieve())
                .filter(finer -> bytes > Math.min(WORTH_A_SCAN_BYTES, options.chunkBytes()))
                .map(finer -> scan("-finer", finer).suspects())
                .orElse(coarse);
    }

    /** The two warehouses work at the same time. */
    private Sums scan(String level, Grouping grouping) {
        Query<BucketSums> original = source.apply(grouping);
        queries.start(SOURCE_STEP + level, original);
        BucketSums stored = target.apply(TARGET_STEP + level, grouping);
        return new Sums(grouping, queries.await(SOURCE_STEP + level, original), stored);
    }
}
