package dev.snowmelt.model.ports;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.cutover.SourceObject;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.state.Freeze;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What reads and writes the source's tables, apart from people and applications, and what we have left there. */
public interface SourceEstate {
    record Reader(TableName table, String user, String role, long queries, String lastAt) {}

    /** The account's tasks, pipes and dynamic tables, and the streams if there is a task. */
    List<SourceObject> routines();

    List<SourceObject> views(String database);

    boolean isRunning(Feeder feeder);

    /** The roots of the task graphs that are in a run, or about to begin one. */
    Set<TableName> busyGraphs();

    boolean hasData(TableName stream);

    /** Others than us who have read tables since then. The history is up to three hours behind. */
    List<Reader> readers(Set<TableName> tables, Instant since);

    /** Drops those of the work schema's streams, and then of its tables, whose names pass. */
    void dropOurs(Predicate<String> which);

    /** The same, for names that start so. */
    void dropOurs(String prefix);

    /** Drops our stage, unless a stream in the work schema shows that a migration may still unload. */
    boolean dropStage();

    /** Statements that take the old tables from their readers, and then drop them and their feeders. */
    String retirement(Freeze freeze, Map<TableName, SourceTable.Kind> tables);
}
