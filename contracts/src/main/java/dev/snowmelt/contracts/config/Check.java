package dev.snowmelt.contracts.config;

import dev.snowmelt.contracts.TableName;
import java.util.List;
import java.util.Map;

/**
 * A comparison of any Snowflake table or query with any BigQuery one, for data that Snowmelt does not copy.
 *
 * @param name in the work schema, where no copied table can be
 * @param aggregates for the columns that do not get the usual ones of their type
 */
public record Check(
        TableName name,
        Side source,
        Side target,
        List<String> key,
        List<String> groupBy,
        Map<String, List<Aggregate>> aggregates,
        Map<String, String> rename,
        List<String> exclude,
        List<String> personal,
        Tolerances tolerance) {
    public sealed interface Side {}

    /** The parts of a name, spelled as the catalog has them. */
    public record Table(List<String> parts) implements Side {}

    public record Query(String sql) implements Side {}

    public enum Aggregate {
        /** Of the values that are not NULL. */
        COUNT,
        COUNT_DISTINCT,
        /** Of numbers, or of the values that are true. */
        SUM,
        MIN,
        MAX,
        /** The total length in bytes. */
        LENGTH
    }

    public record Tolerances(Tolerance rows, Tolerance keys, Tolerance values, Map<String, Tolerance> columns) {}
}
