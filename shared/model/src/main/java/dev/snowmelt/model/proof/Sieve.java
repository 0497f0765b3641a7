package dev.snowmelt.model.proof;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The rows in some of a table's buckets. A bucket's number can be part of a key, so a sieve is never logged.
 *
 * @param kept null for every row
 */
public record Sieve(long buckets, @Nullable List<Long> kept) {
    public static final Sieve ALL = new Sieve(1, null);

    /** Snowflake takes 16,384 values in a list, and both warehouses a megabyte of SQL. */
    static final int MOST_KEPT = 16_000;

    public boolean keepsAll() {
        return kept == null;
    }

    public boolean keepsNone() {
        return kept != null && kept.isEmpty();
    }

    /** A condition in either dialect, given the SQL for a row's bucket among so many. */
    public String condition(LongFunction<String> bucket) {
        if (kept == null || kept.isEmpty()) {
            return kept == null ? "TRUE" : "FALSE";
        }
        return bucket.apply(buckets) + kept.stream().map(String::valueOf).collect(joining(", ", " IN (", ")"));
    }
}
