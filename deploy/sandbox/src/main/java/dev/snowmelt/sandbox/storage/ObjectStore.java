package dev.snowmelt.sandbox.storage;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Ints;
import dev.snowmelt.sandbox.http.Refused;
import dev.snowmelt.sandbox.http.Reply;
import dev.snowmelt.sandbox.pubsub.Broker;
import dev.snowmelt.sandbox.pubsub.Eventarc;
import dev.snowmelt.sandbox.store.Ledger;
import dev.snowmelt.sandbox.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Buckets and objects. Each generation is a file of its own. */
public final class ObjectStore {
    /** Notifications are at-least-once, so every so many is sent twice. */
    private static final int REPEAT_EVERY = 5;

    private final Store store;
    private final Ledger ledger;
    private final Broker broker;
    private final Path folder;
    private final AtomicLong notified = new AtomicLong();

    public record Bucket(String name, String location, boolean versioned, List<Notification> notifications) {}

    /** A generation that has been replaced or deleted in a versioned bucket. */
    record Noncurrent(Blob blob) {}

    public record Notification(String id, String topic, String prefix) {}

    public record Blob(
            String bucket,
            String name,
            long generation,
            long size,
            String crc32c,
            String contentType,
            @Nullable Map<String, String> metadata) {
        /** The object resource of the JSON API. */
        public ObjectNode resource() {
            String time = Instant.ofEpochMilli(generation / 1000).toString();
            return Reply.object()
                    .put("kind", "storage#object")
                    .put("id", bucket + "/" + name + "/" + generation)
                    .put("bucket", bucket)
                    .put("name", name)
                    .put("generation", "" + generation)
                    .put("metageneration", "1")
                    .put("size", "" + size)
                    .put("crc32c", crc32c)
                    .put("contentType", contentType)
                    .put("storageClass", "STANDARD")
                    .put("timeCreated", time)
                    .put("updated", time)
                    .putPOJO("metadata", requireNonNullElse(metadata, Map.of()));
        }
    }

    public ObjectStore(Store store, Broker broker, Path folder) throws IOException {
        this.store = store;
        this.broker = broker;
        this.folder = Files.createDirectories(folder);
        ledger = store.ledger();
    }

    public Bucket bucket(String name) {
        return ledger.get(Bucket.class, name).orElseThrow(() -> Refused.notFound("bucket " + name));
    }

    public synchronized Bucket createBucket(String name, String location, boolean versioned) {
        if (ledger.get(Bucket.class, name).isPresent()) {
            throw new Refused(409, "conflict", "The bucket already exists.");
        }
        broker.createTopic(Eventarc.topicOf(name));
        ledger.put(name, new Bucket(name, location, versioned, List.of()));
        return bucket(name);
    }

    synchronized Notification addNotification(String name, String topic, String prefix) {
        Bucket bucket = bucket(name);
        broker.requireTopic(topic);
        Notification added = new Notification("" + (bucket.notifications().size() + 1), topic, prefix);
        ledger.put(
                name,
                new Bucket(
                        name,
                        bucket.location(),
                        bucket.versioned(),
                        Stream.concat(bucket.notifications().stream(), Stream.of(added))
                                .toList()));
        return added;
    }

    public Optional<Blob> find(String bucket, String name) {
        return ledger.get(Blob.class, bucket(bucket).name() + "/" + name);
    }

    public Stream<Blob> list(String bucket, String prefix) {
        return ledger.all(Blob.class, bucket(bucket).name() + "/" + prefix);
    }

    /** The noncurrent ones first. */
    Stream<Blob> generations(String bucket, String prefix) {
        return Stream.concat(
                ledger.all(Noncurrent.class, bucket + "/" + prefix).map(Noncurrent::blob), list(bucket, prefix));
    }

    synchronized Optional<Blob> find(String bucket, String name, @Nullable String generation) {
        return generation == null
                ? find(bucket, name)
                : find(bucket, name)
                        .filter(live -> generation.equals("" + live.generation()))
                        .or(() -> ledger.get(Noncurrent.class, bucket + "/" + name + "#" + generation)
                                .map(Noncurrent::blob));
    }

    public Path file(Blob blob) {
        return folder.resolve("" + blob.generation());
    }

    /** A path on the same disk, for a file that is to become an object. */
    public Path scratch() {
        return folder.resolve("new-" + store.nowMicros());
    }

    /** Moves the file in. */
    public Blob put(String bucket, String name, Path file, String contentType, @Nullable Long ifGeneration) {
        return put(bucket, name, file, contentType, null, ifGeneration);
    }

    Blob put(
            String bucket,
            String name,
            Path file,
            String contentType,
            @Nullable Map<String, String> metadata,
            @Nullable Long ifGeneration) {
        try {
            String crc = Base64.getEncoder()
                    .encodeToString(Ints.toByteArray(
                            MoreFiles.asByteSource(file).hash(Hashing.crc32c()).asInt()));
            synchronized (this) {
                Optional<Blob> old = checked(bucket, name, ifGeneration);
                Blob blob = new Blob(bucket, name, store.nowMicros(), Files.size(file), crc, contentType, metadata);
                Files.move(file, file(blob));
                ledger.put(bucket + "/" + name, blob);
                old.ifPresent(this::retire);
                announce(blob);
                return blob;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            file.toFile().delete();
        }
    }

    synchronized void delete(String bucket, String name, @Nullable Long ifGeneration) {
        Blob blob = checked(bucket, name, ifGeneration).orElseThrow(() -> Refused.notFound("object " + name));
        ledger.remove(Blob.class, bucket + "/" + name);
        retire(blob);
    }

    private void retire(Blob blob) {
        if (bucket(blob.bucket()).versioned()) {
            ledger.put(blob.bucket() + "/" + blob.name() + "#" + blob.generation(), new Noncurrent(blob));
        } else {
            file(blob).toFile().delete();
        }
    }

    private Optional<Blob> checked(String bucket, String name, @Nullable Long ifGeneration) {
        Optional<Blob> old = find(bucket, name);
        if (ifGeneration != null
                && !ifGeneration.equals(old.map(Blob::generation).orElse(0L))) {
            throw new Refused(412, "conditionNotMet", "At least one of the pre-conditions you specified did not hold.");
        }
        return old;
    }

    private void announce(Blob blob) {
        byte[] resource = Reply.ok(blob.resource()).body();
        for (int copies = notified.incrementAndGet() % REPEAT_EVERY == 0 ? 2 : 1; copies > 0; copies--) {
            broker.publish(Eventarc.topicOf(blob.bucket()), resource, Map.of("objectId", blob.name()));
            for (Notification notification : bucket(blob.bucket()).notifications()) {
                if (blob.name().startsWith(notification.prefix())) {
                    broker.publish(
                            notification.topic(),
                            resource,
                            Map.of(
                                    "notificationConfig",
                                    "projects/_/buckets/" + blob.bucket() + "/notificationConfigs/" + notification.id(),
                                    "eventType",
                                    "OBJECT_FINALIZE",
                                    "payloadFormat",
                                    "JSON_API_V1",
                                    "bucketId",
                                    blob.bucket(),
                                    "objectId",
                                    blob.name(),
                                    "objectGeneration",
                                    "" + blob.generation()));
                }
            }
        }
    }
}
