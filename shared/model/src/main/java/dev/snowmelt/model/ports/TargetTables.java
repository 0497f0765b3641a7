package dev.snowmelt.model.ports;

import dev.snowmelt.model.Names;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creates and describes target tables. */
public interface TargetTables {
    /**
     * @param owner our label on it, if any
     * @param columns each column's type in GoogleSQL, by name ignoring case
     * @param streaming it has streamed rows, which its count, its time and its clones do not show yet
     */
    record Description(
            @Nullable String owner, Map<String, String> columns, long modifiedMillis, long rows, boolean streaming) {}

    Optional<Description> describe(TargetName table);

    /** The tables in the work dataset. */
    List<String> workTables();

    /** Empty if there is no such dataset yet. */
    Optional<String> location(String dataset);

    /** The statement that creates the table. */
    String ddl(TablePlan plan, String owner);

    /** Creates whichever of dataset, table and position table is missing. A new table is labelled as ours. */
    void create(Names names, TablePlan plan, long position);

    /** Labels an existing table as ours. */
    void adopt(Names names, TargetName table);

    /** Creates the private dataset for staging and position tables, if it is missing. */
    void prepare();
}
