package dev.snowmelt.eventlog;

import static java.util.Objects.requireNonNull;

import com.google.cloud.ReadChannel;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobId;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageException;
import dev.snowmelt.model.ports.FileStore;
import dev.snowmelt.model.ports.FileStore.File;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.channels.Channels;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Files through Google's client. */
public record GcsFiles(Storage storage) implements FileStore {
    private static final String ORIGIN_NAME = "snowmelt-name";
    private static final String ORIGIN_GENERATION = "snowmelt-generation";

    @Override
    public Optional<File> describe(String bucket, String name, @Nullable Long generation) {
        return call(bucket, () -> Optional.ofNullable(storage.get(BlobId.of(bucket, name, generation))))
                .map(GcsFiles::file);
    }

    @Override
    public Stream<File> generations(String bucket, String prefix) {
        return call(
                        bucket,
                        () -> storage.list(
                                bucket, Storage.BlobListOption.prefix(prefix), Storage.BlobListOption.versions(true)))
                .streamAll()
                .map(GcsFiles::file);
    }

    @Override
    public byte[] read(File file, long from, int length) {
        return call(file.bucket(), () -> {
            try (ReadChannel channel =
                    storage.reader(id(file), Storage.BlobSourceOption.shouldReturnRawInputStream(true))) {
                channel.setChunkSize(length);
                channel.seek(from);
                return Channels.newInputStream(channel.limit(from + length)).readNBytes(length);
            } catch (IOException e) {
                throw new StorageException(e);
            }
        });
    }

    /** The copy has no content encoding, so BigQuery gets the stored bytes. */
    @Override
    public void copy(File file, String bucket, String name) {
        BlobInfo copy = BlobInfo.newBuilder(bucket, name)
                .setContentType("application/octet-stream")
                .setMetadata(Map.of(ORIGIN_NAME, file.name(), ORIGIN_GENERATION, "" + file.generation()))
                .build();
        try {
            storage.copy(Storage.CopyRequest.newBuilder()
                            .setSource(id(file))
                            .setTarget(copy, Storage.BlobTargetOption.doesNotExist())
                            .build())
                    .getResult();
        } catch (StorageException e) {
            if (e.getCode() != HttpURLConnection.HTTP_PRECON_FAILED) {
                throw GcsBucket.fault(e, bucket, name);
            }
        }
    }

    @Override
    public Optional<Origin> origin(String bucket, String name) {
        return call(bucket, () -> Optional.ofNullable(storage.get(bucket, name)))
                .map(Blob::getMetadata)
                .map(metadata -> new Origin(
                        requireNonNull(metadata.get(ORIGIN_NAME)), Long.parseLong(metadata.get(ORIGIN_GENERATION))));
    }

    @Override
    public boolean isVersioned(String bucket) {
        return call(bucket, () -> Optional.ofNullable(storage.get(bucket)))
                .map(found -> found.versioningEnabled())
                .orElse(false);
    }

    private static File file(Blob blob) {
        return new File(
                blob.getBucket(),
                blob.getName(),
                blob.getGeneration(),
                blob.getSize(),
                blob.getCrc32c(),
                blob.getCreateTimeOffsetDateTime().toInstant());
    }

    private static BlobId id(File file) {
        return BlobId.of(file.bucket(), file.name(), file.generation());
    }

    private static <T> T call(String bucket, Supplier<T> call) {
        try {
            return call.get();
        } catch (StorageException e) {
            throw GcsBucket.fault(e, bucket, "");
        }
    }
}
