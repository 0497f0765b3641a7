package dev.snowmelt.model.ports;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.cutover.SourceChange;
import dev.snowmelt.model.state.Access;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** The source's grants and writers, and what our own role may do. */
public interface SourceAccess {
    /** A REVOKE succeeds even if it removes nothing: always read back. */
    Access read(TableName table);

    /**
     * Makes changes in order, but only while the fence stands. Snowflake itself looks, so a handler that wakes late
     * changes nothing, and gets a FENCED fault.
     */
    void change(String fence, List<SourceChange> changes);

    void raiseFence(String fence);

    /** Removes the fences whose names start so and pass the test. */
    void lowerFences(String prefix, Predicate<String> which);

    /** The statement that a person would run. */
    String statement(SourceChange change);

    /**
     * What the role lacks to freeze and to thaw, each as the statement that mends it.
     *
     * @param inWave whether a database's schema has a table of the wave
     */
    List<String> missingRights(Migration migration, BiPredicate<String, String> inWave, List<Feeder> feeders);

    /**
     * The statements that give the role what the whole migration needs, in a form that outlives a table's rebuild.
     *
     * @param untracked tables that streams could follow, if their owner switched change tracking on
     */
    List<String> missingGrants(Migration migration, Collection<TableName> untracked);

    boolean owns(TableName table);

    /** Only an account administrator sees other users' transactions. */
    boolean seesAllTransactions();

    /** The ids of the open transactions that can be seen. */
    Set<String> openTransactions();
}
