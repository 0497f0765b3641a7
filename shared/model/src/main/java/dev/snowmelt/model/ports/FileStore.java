package dev.snowmelt.model.ports;

import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Other people's files in Cloud Storage, each in one generation. */
public interface FileStore {
    record File(String bucket, String name, long generation, long size, String checksum, Instant createdAt) {}

    /** Where a copy came from. */
    record Origin(String name, long generation) {}

    /** Empty if it is gone. Without a generation, the live one. */
    Optional<File> describe(String bucket, String name, @Nullable Long generation);

    /** Also those that have been overwritten or deleted. The listing is read as it is consumed. */
    Stream<File> generations(String bucket, String prefix);

    /** As it is stored, whatever its content encoding. */
    byte[] read(File file, long from, int length);

    /** Copies within Cloud Storage, unless the name is taken. */
    void copy(File file, String bucket, String name);

    Optional<Origin> origin(String bucket, String name);

    boolean isVersioned(String bucket);
}
