package dev.snowmelt.tests;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.cloud.pubsub.v1.SubscriptionAdminClient;
import com.google.cloud.pubsub.v1.SubscriptionAdminSettings;
import com.google.pubsub.v1.PubsubMessage;
import com.google.pubsub.v1.ReceivedMessage;
import com.google.pubsub.v1.Subscription;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.model.Service;
import dev.snowmelt.sandbox.Sandbox;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The five packaged jars run as five processes under Google's function invoker, and get their events over HTTP.
 * Commands go in and verdicts come out through Pub/Sub, written and read without any class of the product.
 */
class FunctionsTest {
    private static final String PROJECT = "projects/sandbox/";

    private final Map<Service, FunctionProcess> functions = new EnumMap<>(Service.class);

    @AfterEach
    void stopFunctions() {
        functions.values().forEach(FunctionProcess::close);
    }

    @Test
    void fiveFunctionsMigrateAndCutOver(@TempDir Path folder) throws Exception {
        try (Rig rig = new Rig(folder)) {
            ManagedChannel channel = ManagedChannelBuilder.forTarget(
                            rig.stack.urls().get("pubsub").getAuthority())
                    .usePlaintext()
                    .build();
            try (SubscriptionAdminClient monitoring =
                    SubscriptionAdminClient.create(SubscriptionAdminSettings.newBuilder()
                            .setTransportChannelProvider(
                                    FixedTransportChannelProvider.create(GrpcTransportChannel.create(channel)))
                            .setCredentialsProvider(NoCredentialsProvider.create())
                            .build())) {
                for (String topic : List.of("reconcile", "cutover", "batches", "dead-letters")) {
                    monitoring.createSubscription(Subscription.newBuilder()
                            .setName(PROJECT + "subscriptions/watch-" + topic)
                            .setTopic(PROJECT + "topics/" + topic)
                            .build());
                }
                startFunctions(rig);
                migrate(rig, monitoring);
                checkLogs();
            } finally {
                channel.shutdownNow();
            }
        }
    }

    private void migrate(Rig rig, SubscriptionAdminClient monitoring) {
        rig.source("""
                CREATE TABLE ORDERS (ID INT PRIMARY KEY, TOTAL NUMBER(12,2), PLACED_AT TIMESTAMP_TZ, DETAIL VARIANT);
                INSERT INTO ORDERS SELECT 1, 19.99, '2027-03-01 09:30:00.000001 +05:45', PARSE_JSON('{"gift": true}');
                INSERT INTO ORDERS (ID, TOTAL) VALUES (2, 5), (3, 7.5);
                CREATE TABLE VISITS (PAGE VARCHAR); INSERT INTO VISITS VALUES ('home'), ('home'), ('cart')""");
        publish(rig, command("go", "start"));
        await(monitoring, "batches", "batch.applied", 2);
        rig.source(
                "UPDATE ORDERS SET TOTAL = 6 WHERE ID = 2; DELETE FROM ORDERS WHERE ID = 3; DELETE FROM VISITS WHERE PAGE = 'cart'; INSERT INTO VISITS VALUES ('home')");

        publish(rig, command("cutover-night", "cutover.run"));

        List<PubsubMessage> verdicts = await(monitoring, "reconcile", "reconcile.completed", 2);
        assertThat(verdicts)
                .extracting(
                        message -> message.getAttributesOrThrow("table") + " " + message.getAttributesOrThrow("verdict")
                                + " " + data(message).at("/target/rows"))
                .containsExactlyInAnyOrder("SANDBOX.PUBLIC.ORDERS match 2", "SANDBOX.PUBLIC.VISITS match 3");
        assertThat(await(monitoring, "cutover", "cutover.changed", 8))
                .extracting(message -> data(message).get("phase").asText())
                .containsExactly(
                        "catching-up",
                        "freezing",
                        "frozen",
                        "applying-final-delta",
                        "final-delta-applied",
                        "verified",
                        "repointing",
                        "repointed");
        assertThat(rig.target("SELECT * FROM ORDERS"))
                .containsExactlyInAnyOrder(
                        "1|19.99|2027-03-01T03:45:00.000001Z|345|{\"gift\":true}", "2|6|null|null|null");
        assertThat(rig.target("SELECT * FROM VISITS")).containsExactly("home", "home", "home");
        assertThat(rig.entries("--all")
                        .map(entry -> entry.get("writer").asText())
                        .distinct())
                .hasSize(5);

        // No retry can cure a message that is not an event, so the function takes it and sets it aside.
        int port = functions.get(Service.CDC_APPLIER).port();
        given().port(port)
                .contentType("application/json")
                .headers(
                        "ce-specversion",
                        "1.0",
                        "ce-id",
                        "poison-1",
                        "ce-source",
                        "//test",
                        "ce-type",
                        "google.cloud.pubsub.topic.v1.messagePublished")
                .body("{\"message\": {\"data\": \"bm90IGpzb24=\"}}")
                .post("http://127.0.0.1:" + port)
                .then()
                .statusCode(200);
        assertThat(data(await(monitoring, "dead-letters", "message.rejected", 1).get(0))
                        .get("message_id")
                        .asText())
                .isEqualTo("poison-1");
    }

    /** Both entry points are used: that of Terraform's push subscriptions, and that of Eventarc. */
    private void startFunctions(Rig rig) throws IOException {
        for (Service service : Service.values()) {
            boolean pushed = service != Service.GCS_LOADER && service != Service.CDC_APPLIER;
            FunctionProcess function =
                    FunctionProcess.start(service, pushed ? FunctionProcess.PUSH : FunctionProcess.EVENTARC, rig);
            functions.put(service, function);
            if (pushed) {
                rig.stack.pushTo(service, Sandbox.url(function.port()));
            } else {
                rig.stack.deliverTo(service, Sandbox.url(function.port()));
            }
        }
    }

    private void checkLogs() throws IOException {
        assertThat(functions.get(Service.CDC_APPLIER).log())
                .anySatisfy(line -> assertThat(line.toString())
                        .contains(
                                "\"severity\":\"INFO\"",
                                "\"migration\":\"sandbox\"",
                                "\"table\":\"SANDBOX.PUBLIC.VISITS\",\"batch\":1",
                                "\"metric\":\"rows_applied\",\"value\":3"));
        assertThat(functions.get(Service.RECONCILER).log())
                .anySatisfy(line -> assertThat(line.path("verdict").asText()).isEqualTo("match"));
    }

    private static String command(String id, String action) {
        return """
                {"specversion": "1.0", "id": "%s", "source": "snowmelt/sandbox", "type": "command",
                 "data": {"action": "%s", "expires_at": "%s"}}""".formatted(id, action, Instant.now().plusSeconds(600));
    }

    private static void publish(Rig rig, String event) {
        given().urlEncodingEnabled(false)
                .contentType("application/json")
                .body("{\"messages\": [{\"data\": \"" + Base64.getEncoder().encodeToString(event.getBytes(UTF_8))
                        + "\"}]}")
                .post(rig.stack.urls().get("pubsub") + "/v1/" + PROJECT + "topics/commands:publish")
                .then()
                .statusCode(200);
    }

    /** The first events of a type, each once. Every event on the way must fit its published schema. */
    private static List<PubsubMessage> await(SubscriptionAdminClient monitoring, String topic, String type, int count) {
        String subscription = PROJECT + "subscriptions/watch-" + topic;
        Map<String, PubsubMessage> found = new LinkedHashMap<>();
        Rig.eventually(() -> {
            for (ReceivedMessage received : monitoring.pull(subscription, 100).getReceivedMessagesList()) {
                monitoring.acknowledge(subscription, List.of(received.getAckId()));
                Event event = Event.decode(received.getMessage().getData().toByteArray());
                if (received.getMessage().getAttributesOrThrow("type").equals(type)) {
                    found.putIfAbsent(event.id(), received.getMessage());
                }
            }
            assertThat(found).hasSizeGreaterThanOrEqualTo(count);
        });
        return List.copyOf(found.values());
    }

    private static JsonNode data(PubsubMessage message) {
        return Json.read(message.getData().toByteArray(), JsonNode.class).get("data");
    }
}
