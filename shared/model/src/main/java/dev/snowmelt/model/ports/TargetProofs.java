package dev.snowmelt.model.ports;

import dev.snowmelt.model.plan.ColumnPlan;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.proof.BucketSums;
import dev.snowmelt.model.proof.Grouping;
import dev.snowmelt.model.proof.Sieve;
import dev.snowmelt.model.proof.Tally;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Scans target tables for proofs, and keeps what differs in results tables. */
public interface TargetProofs {
    /** Makes a zero-copy clone of the table as it is now. Gives the time, in milliseconds, when its job was sent. */
    TargetQuery<Long> pin(TargetName pin, TargetName table);

    TargetQuery<BucketSums> sums(TargetName table, TablePlan plan, Grouping grouping);

    /**
     * Keeps the rows that are not on both sides.
     *
     * @param staged hold the source's rows in the sieve
     * @param key pairs a missing row with an extra one
     */
    TargetQuery<Boolean> findRows(
            TargetName results, TargetName pin, TablePlan plan, Sieve sieve, List<String> staged, List<ColumnPlan> key);

    TargetQuery<Tally> tally(TargetName results);

    /** From the project's job history: when a job that was not ours last wrote to each table, if one has since then. */
    TargetQuery<Map<TargetName, Long>> writesOfOthers(Collection<TargetName> tables, long sinceMillis);

    void drop(TargetName table);
}
