package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import dev.snowmelt.operator.host.Server;
import dev.snowmelt.runtime.CloudLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpkeepTest {
    @Test
    void whatLateHandlersLeaveIsRemovedAndOneTraceFollowsABatch(@TempDir Path folder) throws IOException {
        List<JsonNode> lines = new CopyOnWriteArrayList<>();
        try (Rig rig = new Rig(folder);
                CloudLog log = CloudLog.open(
                        rig.stack.deployment().migration(),
                        line -> lines.add(Json.read(line.getBytes(UTF_8), JsonNode.class)))) {
            rig.onlyOnCommand();
            Server first = rig.serve(EnumSet.allOf(Service.class));
            rig.source("CREATE TABLE ORDERS (ID INT); INSERT INTO ORDERS VALUES (1), (2)");
            String trace = "4bf92f3577b34da6a3ce929d0e0e4736";
            Event start = new Event(
                    "go",
                    "sandbox",
                    Payload.Command.ofTables(Action.START, Instant.now().plusSeconds(600), null, false, null));
            Polling.sleep(Duration.ofMillis(500));
            rig.publish(
                    "commands",
                    start.encode(Instant.now()),
                    Map.of("traceparent", "00-" + trace + "-00f067aa0ba902b7-01"));
            Rig.eventually(() -> assertThat(lines)
                    .anySatisfy(line ->
                            assertThat(line.toString()).contains("rows_applied", "cdc-applier", "traces/" + trace)));
            log.flush();

            Rig.eventually(() -> assertThat(rig.leftovers()).hasSize(1));
            first.close();
            String stream = rig.leftovers().get(0);
            String key = stream.replace("_STREAM_2", "");
            rig.source(
                    "CREATE TABLE SNOWMELT.\"%1$s_BATCH_1\" (ID INT); CREATE STREAM SNOWMELT.\"%1$s_STREAM_1\" ON TABLE ORDERS"
                            .formatted(key));
            rig.tamper("CREATE TABLE snowmelt_sandbox.%s_STAGING_1_1_0 (C1 INT64)".formatted(key));
            rig.stack
                    .deployment()
                    .context("test")
                    .staging()
                    .write("sandbox/batches/" + key + "/1/late", new byte[1], 0);
            assertThat(rig.leftovers()).hasSize(5);

            rig.serve(EnumSet.allOf(Service.class));
            Rig.eventually(() -> assertThat(rig.leftovers()).containsExactly(stream));

            rig.publish(
                    "dead-letters",
                    start.encode(Instant.now()),
                    Map.of("CloudPubSubDeadLetterSourceSubscription", "its-subscription"));
            Rig.eventually(() -> assertThat(rig.cli("status").out())
                    .containsOnlyOnce("gave up delivering it through its-subscription"));
        }
    }

    @Test
    void aPausedTableWaitsAndIsWarnedOfBeforeItsStreamGoesStale(@TempDir Path folder) throws IOException {
        try (Rig rig = new Rig(folder)) {
            rig.followClosely();
            rig.serve(EnumSet.complementOf(EnumSet.of(Service.RECONCILER)));
            rig.source(
                    "CREATE TABLE BRIEF (ID INT) MAX_DATA_EXTENSION_TIME_IN_DAYS = 3; CREATE TABLE USUAL (ID INT); CREATE TABLE BUSY (ID INT)");
            rig.start().expect(0);
            Supplier<List<JsonNode>> warnings = rig.listen("reconcile", "threshold.breached");

            assertThat(rig.json("pause", "BRIEF", "USUAL")
                            .expect(0)
                            .table("BRIEF")
                            .get("state")
                            .asText())
                    .isEqualTo("paused");
            Polling.sleep(Duration.ofMillis(500));
            rig.source("INSERT INTO BRIEF VALUES (1); INSERT INTO USUAL VALUES (1); INSERT INTO BUSY VALUES (1)");
            rig.serve(EnumSet.of(Service.RECONCILER));
            Rig.eventually(() -> assertThat(rig.target("SELECT * FROM BUSY")).hasSize(1));
            Rig.eventually(() -> assertThat(rig.cli("status").out()).containsOnlyOnce("goes stale at"));
            assertThat(warnings.get()).singleElement().satisfies(warning -> {
                assertThat(warning.toString()).contains("BRIEF", "stream_life");
                assertThat(Duration.ofSeconds(warning.get("actual").asLong()).toHours())
                        .isEqualTo(71);
            });
            assertThat(rig.target("SELECT * FROM BRIEF UNION ALL SELECT * FROM USUAL"))
                    .isEmpty();

            assertThat(rig.cli("resume").expect(0).out()).doesNotContain("paused", "stale");
            assertThat(rig.target("SELECT * FROM BRIEF UNION ALL SELECT * FROM USUAL"))
                    .hasSize(2);
        }
    }

    @Test
    void aPoisonEventShowsInStatusAndCanBeMendedAndReplayed(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.source("CREATE TABLE ORDERS (ID INT)");
            Supplier<List<JsonNode>> letters = rig.listen("dead-letters", "message.rejected");
            String poison = """
                    {"specversion": "1.0", "id": "private-id", "source": "snowmelt/sandbox", "type": "command", "data": {"action": "begin", "expires_at": "%s"}}""".formatted(Instant.now().plusSeconds(600));
            rig.publish("commands", poison.getBytes(UTF_8), Map.of());
            Rig.eventually(() -> assertThat(letters.get()).hasSize(Service.values().length));

            assertThat(rig.cli("status").out())
                    .containsOnlyOnce("Dead letter")
                    .contains("action")
                    .doesNotContain("private-id");
            String id = rig.json("status").json().at("/dead_letters/0/id").asText();
            assertThat(rig.cli("replay", id).expect(1).err()).contains("still cannot be read");
            Path mended = Files.writeString(
                    folder.resolve("mended.json"),
                    rig.cli("replay", id, "--show").expect(0).out().replace("begin", "start"));
            rig.cli("replay", id, "--with", mended.toString()).expect(0);

            Rig.eventually(() ->
                    assertThat(rig.cli("status").out()).contains("following").doesNotContain("Dead letter"));
        }
    }
}
