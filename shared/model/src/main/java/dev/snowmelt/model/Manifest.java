package dev.snowmelt.model;

import dev.snowmelt.contracts.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Written after a batch's files. Only the files that it lists are loaded. */
public record Manifest(
        int version,
        TableName table,
        long batch,
        boolean snapshot,
        long rowsAdded,
        long rowsRemoved,
        Digest digest,
        List<DataFile> files,
        @Nullable String traceparent) {
    public static final int VERSION = 1;

    /** An object in the staging bucket. */
    public record DataFile(String name, long bytes, long rows) {}

    public Manifest {
        if (version != VERSION) {
            throw new IllegalArgumentException(
                    "This manifest has format version " + version + "; upgrade Snowmelt to read it.");
        }
        files = List.copyOf(files);
    }
}
