package dev.snowmelt.contracts.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A BigQuery table that is filled from the files that others put under a prefix of the incoming bucket.
 *
 * @param columns those to create the table with, if it is missing
 * @param exclude columns of the files that are not loaded
 */
public record Intake(
        String name,
        String prefix,
        String target,
        Map<String, String> columns,
        Mode mode,
        List<String> key,
        @Nullable String orderBy,
        List<String> exclude,
        Spelling spelling,
        Duration lag,
        String wave) {

    public enum Mode {
        APPEND,
        UPSERT,
        /** As upsert, and a row whose {@code METADATA$ACTION} is DELETE removes its key. */
        CHANGES
    }

    /** What settles a text that could be read in two ways. */
    public record Spelling(
            @Nullable Boolean dayFirst,
            @Nullable Boolean decimalComma,
            @Nullable String nullText) {}
}
