package dev.snowmelt.operator.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpBackOffUnsuccessfulResponseHandler;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.util.ExponentialBackOff;
import com.google.auth.Credentials;
import com.google.auth.http.HttpCredentialsAdapter;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.Storage;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.config.GoogleSettings;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Polling;
import dev.snowmelt.operator.Exit;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Google's batch SQL translator, through version 2 of its REST API. Files pass through the staging bucket. */
public record MigrationService(Migration migration, Storage storage, Credentials credentials) {
    private static final Duration LONGEST_RUN = Duration.ofHours(2);

    /** Gives the text of each file that the service wrote, by its name without folders. */
    public Map<String, String> translate(Map<String, String> files) {
        String bucket = migration.buckets().staging();
        String prefix = migration.name() + "/translations/" + UUID.randomUUID() + "/";
        try {
            Parallel.each(
                    files.entrySet(),
                    Deployment.READ_WIDTH,
                    file -> storage.create(
                            BlobInfo.newBuilder(bucket, prefix + "in/" + file.getKey())
                                    .build(),
                            file.getValue().getBytes(UTF_8)));
            run("gs://" + bucket + "/" + prefix);
            Map<String, String> written = new HashMap<>();
            Parallel.toMap(
                            list(bucket, prefix + "out/"),
                            Deployment.READ_WIDTH,
                            blob -> new String(blob.getContent(), UTF_8))
                    .forEach((blob, text) -> written.put(blob.getName().replaceFirst(".*/", ""), text));
            return written;
        } finally {
            Parallel.each(list(bucket, prefix), Deployment.READ_WIDTH, blob -> storage.delete(blob.getBlobId()));
        }
    }

    private List<Blob> list(String bucket, String prefix) {
        return storage.list(bucket, Storage.BlobListOption.prefix(prefix))
                .streamAll()
                .toList();
    }

    private void run(String folder) {
        Map<String, Object> task = Map.of(
                "type",
                "Snowflake2BigQuery_Translation",
                "translation_details",
                Map.of(
                        "target_base_uri",
                        folder + "out",
                        "source_target_mapping",
                        List.of(Map.of("source_spec", Map.of("base_uri", folder + "in")))));
        String workflow = call(
                        "projects/" + migration.target().project() + "/locations/"
                                + migration.target().location().toLowerCase(Locale.ROOT) + "/workflows",
                        Map.of("tasks", Map.of("snowmelt", task)))
                .path("name")
                .asText();
        JsonNode ended = Polling.until(
                        LONGEST_RUN,
                        () -> Optional.of(call(workflow, null))
                                .filter(state -> state.path("state").asText().matches("COMPLETED|PAUSED")))
                .orElseThrow(() ->
                        new Fault(Fault.Kind.TRANSIENT, workflow + " has not ended in two hours. Send fewer files."));
        if (!ended.at("/tasks/snowmelt/state").asText().equals("SUCCEEDED")) {
            throw new Fault(
                    Fault.Kind.TRANSIENT,
                    workflow + " has not succeeded. See it under SQL translation in the BigQuery console.");
        }
    }

    private JsonNode call(String path, @Nullable Object body) {
        GoogleSettings.Endpoints own = migration.target().endpoints();
        if (own != null && own.bigquerymigration() == null) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL, "The connection has `endpoints` of its own, so add `bigquerymigration` to them.");
        }
        try {
            HttpRequest request = new NetHttpTransport()
                    .createRequestFactory(
                            migration.target().isAnonymous() ? null : new HttpCredentialsAdapter(credentials))
                    .buildRequest(
                            body == null ? "GET" : "POST",
                            new GenericUrl(
                                    (own == null ? "https://bigquerymigration.googleapis.com" : own.bigquerymigration())
                                            + "/v2/" + path),
                            body == null ? null : new ByteArrayContent("application/json", Json.bytes(body)));
            if (body == null) {
                request.setUnsuccessfulResponseHandler(
                        new HttpBackOffUnsuccessfulResponseHandler(new ExponentialBackOff()));
            }
            HttpResponse response = request.execute();
            try (InputStream in = response.getContent()) {
                return Json.MAPPER.readTree(in);
            }
        } catch (HttpResponseException e) {
            throw new Fault(
                    Fault.Kind.DENIED,
                    "The BigQuery Migration Service answered " + e.getStatusCode()
                            + ". Enable its API, and give this account roles/bigquerymigration.editor.\n"
                            + e.getContent());
        } catch (IOException e) {
            throw new Fault(
                    Fault.Kind.UNKNOWN_OUTCOME, "The BigQuery Migration Service cannot be reached: " + e.getMessage());
        }
    }
}
