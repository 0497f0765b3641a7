package dev.snowmelt.eventlog;

import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobId;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageException;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.ports.Bucket;
import java.util.List;
import java.util.Optional;

/** A bucket through Google's client, which retries conditional writes, reads and listings by itself. */
public final class GcsBucket implements Bucket {
    private static final int NOT_FOUND = 404;
    private static final int FORBIDDEN = 403;
    private static final int PRECONDITION_FAILED = 412;

    private final Storage storage;
    private final String bucket;

    public GcsBucket(Storage storage, String bucket) {
        this.storage = storage;
        this.bucket = bucket;
    }

    @Override
    public Optional<byte[]> read(String name) {
        try {
            return Optional.of(storage.readAllBytes(bucket, name));
        } catch (StorageException e) {
            if (e.getCode() == NOT_FOUND) {
                return Optional.empty();
            }
            throw fault(e, name);
        }
    }

    @Override
    public long generation(String name) {
        try {
            Blob blob = storage.get(bucket, name);
            return blob == null ? 0 : blob.getGeneration();
        } catch (StorageException e) {
            throw fault(e, name);
        }
    }

    @Override
    public boolean write(String name, byte[] json, long generation) {
        try {
            storage.create(
                    BlobInfo.newBuilder(BlobId.of(bucket, name))
                            .setContentType("application/json")
                            .setCacheControl("no-store")
                            .build(),
                    json,
                    Storage.BlobTargetOption.generationMatch(generation));
            return true;
        } catch (StorageException e) {
            // Under a retention policy, a name that is taken may answer 403 in place of 412.
            if (e.getCode() == PRECONDITION_FAILED || (e.getCode() == FORBIDDEN && generation(name) != generation)) {
                return false;
            }
            throw fault(e, name);
        }
    }

    @Override
    public List<String> list(String prefix, int limit) {
        try {
            return storage.list(
                            bucket,
                            Storage.BlobListOption.prefix(prefix),
                            Storage.BlobListOption.pageSize(Math.min(limit, 1000)))
                    .streamAll()
                    .limit(limit)
                    .map(Blob::getName)
                    .toList();
        } catch (StorageException e) {
            throw fault(e, prefix);
        }
    }

    @Override
    public void delete(String name) {
        try {
            storage.delete(bucket, name);
        } catch (StorageException e) {
            throw fault(e, name);
        }
    }

    @Override
    public Optional<String> location() {
        try {
            return Optional.ofNullable(storage.get(bucket)).map(found -> found.getLocation());
        } catch (StorageException e) {
            throw fault(e, "");
        }
    }

    private Fault fault(StorageException e, String name) {
        return fault(e, bucket, name);
    }

    static Fault fault(StorageException e, String bucket, String name) {
        String remedy = switch (e.getCode()) {
            case NOT_FOUND -> " Create the bucket, or correct `buckets` in the migration file.";
            case FORBIDDEN -> " Give this account access to the bucket.";
            default -> "";
        };
        return new Fault(
                Fault.Kind.UNKNOWN_OUTCOME,
                "Cloud Storage failed on gs://" + bucket + "/" + name + ": " + e.getMessage() + remedy);
    }
}
