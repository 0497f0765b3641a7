package dev.snowmelt.sandbox.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Bytes;
import dev.snowmelt.sandbox.http.Call;
import dev.snowmelt.sandbox.http.Refused;
import dev.snowmelt.sandbox.http.Reply;
import dev.snowmelt.sandbox.store.Ledger;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cloud Storage's JSON API. */
public final class StorageApi implements Function<Call, Reply> {
    private static final String BUCKET = "(?:/download)?/storage/v1/b/([^/]+)";
    private static final String TOPIC_PREFIX = "//pubsub.googleapis.com/";

    private final ObjectStore objects;

    public StorageApi(ObjectStore objects) {
        this.objects = objects;
    }

    @Override
    public Reply apply(Call call) {
        return call.route("GET", BUCKET + "/o/(.+)")
                .map(path -> read(call, path.get(0), path.get(1)))
                .or(() -> call.route("POST", "/upload/storage/v1/b/([^/]+)/o").map(path -> upload(call, path.get(0))))
                .or(() -> call.route("POST", BUCKET + "/o/(.+)/rewriteTo/b/([^/]+)/o/(.+)")
                        .map(path -> copy(call, path)))
                .or(() -> call.route("GET", BUCKET + "/o").map(path -> list(call, path.get(0))))
                .or(() -> call.route("DELETE", BUCKET + "/o/(.+)").map(path -> {
                    objects.delete(path.get(0), path.get(1), ifGeneration(call));
                    return Reply.EMPTY;
                }))
                .or(() -> call.route("GET", BUCKET).map(path -> resource(objects.bucket(path.get(0)))))
                .or(() -> call.route("POST", "/storage/v1/b")
                        .map(path -> resource(objects.createBucket(
                                call.json().path("name").asText(),
                                call.json().path("location").asText("US"),
                                call.json().at("/versioning/enabled").asBoolean()))))
                .or(() -> call.route("GET", BUCKET + "/notificationConfigs")
                        .map(path -> Reply.ok(Map.of(
                                "items",
                                objects.bucket(path.get(0)).notifications().stream()
                                        .map(StorageApi::resource)
                                        .toList()))))
                .or(() -> call.route("POST", BUCKET + "/notificationConfigs")
                        .map(path -> Reply.ok(resource(objects.addNotification(
                                path.get(0),
                                call.json().path("topic").asText().replace(TOPIC_PREFIX, ""),
                                call.json().path("object_name_prefix").asText())))))
                .or(() -> call.route("GET", "/storage/v1/projects/[^/]+/serviceAccount")
                        .map(path -> Reply.ok(Map.of("email_address", "storage@sandbox.invalid"))))
                .orElseThrow(() -> Refused.unsupported(call));
    }

    private Reply read(Call call, String bucket, String name) {
        ObjectStore.Blob blob = objects.find(bucket, name, call.query().get("generation"))
                .orElseThrow(() -> Refused.notFound("object " + name));
        if (!"media".equals(call.query().get("alt"))) {
            return Reply.ok(blob.resource());
        }
        Matcher range =
                Pattern.compile("bytes=(\\d+)-(\\d+)").matcher(call.headers().getOrDefault("range", ""));
        try {
            if (range.matches()) {
                long from = Long.parseLong(range.group(1));
                byte[] part = MoreFiles.asByteSource(objects.file(blob))
                        .slice(from, Long.parseLong(range.group(2)) - from + 1)
                        .read();
                return new Reply(
                        206,
                        Map.of(
                                "Content-Range",
                                "bytes " + from + "-" + (from + part.length - 1) + "/" + blob.size(),
                                "x-goog-generation",
                                "" + blob.generation()),
                        part);
            }
            return new Reply(
                    200,
                    Map.of(
                            "Content-Type",
                            blob.contentType(),
                            "x-goog-generation",
                            "" + blob.generation(),
                            "x-goog-hash",
                            "crc32c=" + blob.crc32c()),
                    Files.readAllBytes(objects.file(blob)));
        } catch (IOException e) {
            throw new Refused(503, "backendError", "The object was replaced while it was read.");
        }
    }

    private Reply copy(Call call, List<String> path) {
        ObjectStore.Blob original = objects.find(
                        path.get(0), path.get(1), call.query().get("sourceGeneration"))
                .orElseThrow(() -> Refused.notFound("object " + path.get(1)));
        Map<String, String> metadata = new TreeMap<>();
        call.json()
                .path("metadata")
                .properties()
                .forEach(pair -> metadata.put(pair.getKey(), pair.getValue().asText()));
        try {
            Path file = Files.copy(objects.file(original), objects.scratch());
            ObjectStore.Blob copy = objects.put(
                    path.get(2),
                    path.get(3),
                    file,
                    call.json().path("contentType").asText(original.contentType()),
                    metadata,
                    ifGeneration(call));
            return Reply.ok(Map.of(
                    "done",
                    true,
                    "objectSize",
                    "" + copy.size(),
                    "totalBytesRewritten",
                    "" + copy.size(),
                    "resource",
                    copy.resource()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Reply list(Call call, String bucket) {
        String prefix = call.query().getOrDefault("prefix", "");
        String after = call.query().getOrDefault("pageToken", "");
        int size = Math.min(Integer.parseInt(call.query().getOrDefault("maxResults", "1000")), 1000);
        if (call.query().containsKey("delimiter")) {
            throw Refused.unsupported(call);
        }
        List<ObjectStore.Blob> page = (call.query().containsKey("versions")
                        ? objects.generations(bucket, prefix).sorted(Comparator.comparing(StorageApi::place))
                        : objects.list(bucket, prefix))
                .filter(blob -> place(blob).compareTo(after) > 0)
                .limit(size + 1L)
                .toList();
        ObjectNode reply = Reply.object().put("kind", "storage#objects");
        page.stream()
                .limit(size)
                .forEach(blob -> reply.withArrayProperty("items").add(blob.resource()));
        return Reply.ok(page.size() > size ? reply.put("nextPageToken", place(page.get(size - 1))) : reply);
    }

    private static String place(ObjectStore.Blob blob) {
        return blob.name() + "\t" + blob.generation();
    }

    private Reply upload(Call call, String bucket) {
        String type = call.query().getOrDefault("uploadType", "");
        if (!type.equals("multipart") && !type.equals("media")) {
            throw new Refused(400, "notImplemented", "The sandbox does not support " + type + " uploads.");
        }
        try {
            List<byte[]> parts = type.equals("media") ? List.of("{}".getBytes(UTF_8), call.body()) : parts(call);
            JsonNode metadata = Ledger.JSON.readTree(parts.get(0));
            String name =
                    call.query().getOrDefault("name", metadata.path("name").asText());
            Path file = Files.write(objects.scratch(), parts.get(1));
            return Reply.ok(objects.put(
                            bucket,
                            name,
                            file,
                            metadata.path("contentType").asText("application/octet-stream"),
                            ifGeneration(call))
                    .resource());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The bodies of a multipart/related request: the metadata, then the content. */
    private static List<byte[]> parts(Call call) {
        byte[] boundary = ("\r\n--"
                        + call.headers().getOrDefault("content-type", "").replaceAll(".*boundary=\"?([^\";]+).*", "$1"))
                .getBytes(UTF_8);
        List<byte[]> parts = new ArrayList<>();
        byte[] rest = call.body();
        while (parts.size() < 2) {
            rest = Arrays.copyOfRange(rest, Bytes.indexOf(rest, "\r\n\r\n".getBytes(UTF_8)) + 4, rest.length);
            int end = Bytes.indexOf(rest, boundary);
            if (end < 0) {
                throw new Refused(400, "invalid", "The upload is not in two parts.");
            }
            parts.add(Arrays.copyOf(rest, end));
            rest = Arrays.copyOfRange(rest, end + boundary.length, rest.length);
        }
        return parts;
    }

    private static @Nullable Long ifGeneration(Call call) {
        String generation = call.query().get("ifGenerationMatch");
        return generation == null ? null : Long.valueOf(generation);
    }

    private static Reply resource(ObjectStore.Bucket bucket) {
        return Reply.ok(Map.of(
                "kind",
                "storage#bucket",
                "id",
                bucket.name(),
                "name",
                bucket.name(),
                "versioning",
                Map.of("enabled", bucket.versioned()),
                "location",
                bucket.location().toUpperCase(Locale.ROOT)));
    }

    private static Map<String, Object> resource(ObjectStore.Notification notification) {
        return Map.of(
                "id", notification.id(),
                "topic", TOPIC_PREFIX + notification.topic(),
                "object_name_prefix", notification.prefix(),
                "payload_format", "JSON_API_V1",
                "event_types", List.of("OBJECT_FINALIZE"));
    }
}
