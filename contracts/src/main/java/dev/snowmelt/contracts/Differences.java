package dev.snowmelt.contracts;

import java.util.List;
import java.util.Map;

/**
 * What differs, in counts and names. For a check, keys are missing or extra, and groups are changed.
 *
 * @param columns for each column or aggregate, how many of the changed differ in it
 * @param results the BigQuery tables that hold the keys and values
 */
public record Differences(long missing, long extra, long changed, Map<String, Long> columns, List<String> results) {
    public long total() {
        return missing + extra + changed;
    }

    /** Such as {@code PRICE (12), NAME (1)}. */
    public String columnsText() {
        return Words.list(columns.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(column -> column.getKey() + " (" + Words.count(column.getValue()) + ")")
                .toList());
    }
}
