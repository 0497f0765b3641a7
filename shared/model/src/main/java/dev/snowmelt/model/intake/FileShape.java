package dev.snowmelt.model.intake;

import java.util.List;

/**
 * What a file's head shows. Files of one shape can share a load job.
 *
 * @param skippedRows for CSV, those that a load passes over
 * @param columns the header's cells, the keys that the first lines have, or the schema's names
 * @param types for Parquet, stands for the columns' types
 */
public record FileShape(
        Format format, boolean gzipped, char delimiter, int skippedRows, List<String> columns, String types) {
    public enum Format {
        CSV,
        JSON_LINES,
        PARQUET
    }
}
