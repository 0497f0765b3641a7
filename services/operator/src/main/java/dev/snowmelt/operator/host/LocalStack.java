package dev.snowmelt.operator.host;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Topic;
import dev.snowmelt.contracts.config.GoogleSettings;
import dev.snowmelt.contracts.config.InvalidMigrationFile;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.contracts.config.MigrationFile;
import dev.snowmelt.model.Service;
import dev.snowmelt.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A sandbox with a migration file that points at it, and its buckets and topics. */
public final class LocalStack implements AutoCloseable {
    private static final String MIGRATION = """
            # A rehearsal. For real accounts, change the connections and buckets and remove `url` and `endpoints`.
            version: 1
            name: sandbox

            connections:
              SNOWFLAKE:
                type: snowflake
                account: sandbox
                user: SNOWMELT
                role: SNOWMELT
                transactions_role: ACCOUNTADMIN
                warehouse: SANDBOX
                database: SANDBOX
                storage_integration: SANDBOX_GCS
                token: file:sandbox-token
                url: %s
              BIGQUERY:
                type: bigquery
                project: sandbox
                location: US
                endpoints:
                  bigquery: %s
                  storage: %s
                  pubsub: %s
                  secretmanager: %s

            buckets:
              staging: sandbox-staging
              log: sandbox-log
              incoming: sandbox-incoming

            # The sandbox has no quota on them.
            load_jobs_per_day: 100000000

            tables:
              - PUBLIC.*

            defaults:
              lag: 5s
              snapshot_every: 5s
            """;

    private final Sandbox sandbox;
    private final Path file;
    private final Deployment deployment;

    public LocalStack(Path folder) throws IOException {
        sandbox = new Sandbox(folder.resolve("state"));
        file = folder.resolve("migration.yaml");
        try {
            // The sandbox takes any credentials, but the driver must have some.
            Files.writeString(folder.resolve("sandbox-token"), "any");
            writeMigration();
            deployment = new Deployment(file);
            new Provisioning(deployment).createBucketsAndTopics();
        } catch (IOException | RuntimeException e) {
            sandbox.close();
            throw e;
        }
    }

    public Sandbox sandbox() {
        return sandbox;
    }

    public Path file() {
        return file;
    }

    public Deployment deployment() {
        return deployment;
    }

    public Map<String, URI> urls() {
        Sandbox.Ports ports = sandbox.ports();
        Map<String, URI> urls = new LinkedHashMap<>();
        urls.put("snowflake", Sandbox.url(ports.snowflake()));
        urls.put("bigquery", Sandbox.url(ports.bigquery()));
        urls.put("storage", Sandbox.url(ports.storage()));
        urls.put("pubsub", Sandbox.url(ports.pubsub()));
        urls.put("secretmanager", Sandbox.url(ports.storage()));
        return urls;
    }

    /** Sends a service's events to a function through the push subscriptions that the Terraform module makes. */
    public void pushTo(Service service, URI function) {
        service.topics()
                .forEach(topic -> sandbox.push(
                        service.label() + "-" + Json.label(topic),
                        deployment.migration().topic(topic),
                        service.filter(topic),
                        function));
    }

    /** The same through Eventarc's triggers, which have no filter. */
    public void deliverTo(Service service, URI function) {
        Migration migration = deployment.migration();
        for (Topic topic : service.topics()) {
            String trigger = service.label() + "-" + Json.label(topic);
            if (topic == Topic.STAGED_FILES) {
                sandbox.triggerOnBucket(trigger, migration.buckets().staging(), function);
                Optional.ofNullable(migration.buckets().incoming())
                        .ifPresent(bucket -> sandbox.triggerOnBucket(trigger + "-incoming", bucket, function));
            } else if (topic != Topic.DEAD_LETTERS) {
                sandbox.triggerOnTopic(trigger, migration.topic(topic), function);
            }
        }
    }

    /** A file that is there keeps its edits, and only gets the present ports. It must not lead out of the sandbox. */
    private void writeMigration() throws IOException {
        if (!Files.exists(file)) {
            Files.writeString(file, MIGRATION.formatted(urls().values().toArray()));
            return;
        }
        String before = Files.readString(file);
        String text = before;
        for (Map.Entry<String, URI> url : urls().entrySet()) {
            text = text.replaceAll(
                    "\\b(" + url.getKey().replace("snowflake", "url")
                            + ":\\s*[\"']?)http://(127\\.0\\.0\\.1|localhost):\\d+",
                    "$1" + url.getValue());
        }
        if (!text.equals(before)) {
            Files.writeString(file, text);
        }
        Migration kept = MigrationFile.read(file);
        GoogleSettings.Endpoints ours = new GoogleSettings.Endpoints(
                Sandbox.url(sandbox.ports().bigquery()),
                Sandbox.url(sandbox.ports().storage()),
                Sandbox.url(sandbox.ports().pubsub()),
                kept.target().endpoints() == null || kept.target().endpoints().secretmanager() == null
                        ? null
                        : Sandbox.url(sandbox.ports().storage()),
                kept.target().endpoints() == null
                        ? null
                        : kept.target().endpoints().bigquerymigration());
        if (!kept.source().url().equals(Sandbox.url(sandbox.ports().snowflake()))
                || !ours.equals(kept.target().endpoints())) {
            throw new InvalidMigrationFile(file
                    + " points at other accounts than a sandbox's. Give the sandbox a folder of its own with --dir.");
        }
    }

    @Override
    public void close() throws IOException {
        try (sandbox) {
            deployment.close();
        }
    }
}
