package dev.snowmelt.model.ports;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.plan.Inspection;
import dev.snowmelt.model.plan.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads what Snowflake knows about tables. Only {@link #inspect} and {@link #lastDdl} wake a warehouse. */
public interface SourceCatalog {
    /** The tables that the migration file includes and the role can see. */
    List<TableName> list(Migration migration);

    Optional<SourceTable> describe(TableName table);

    Inspection inspect(SourceTable table);

    /** Changes with every write to the table. */
    String changeToken(TableName table);

    /**
     * For each table that exists, a text that changes when it is replaced or written to. It takes a few calls, however
     * many tables there are.
     */
    Map<TableName, String> marks(Set<TableName> tables);

    /** For each table that exists, the time of its last DDL. This wakes a warehouse. */
    Map<TableName, String> lastDdl(Set<TableName> tables);

    /** The server's clock, as text that it reads back exactly. */
    String now();
}
