package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpkeepTest {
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
            rig.send(
                    "POST",
                    "pubsub",
                    "/v1/projects/sandbox/topics/commands:publish",
                    Map.of("messages", List.of(Map.of("data", poison.getBytes(UTF_8)))));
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
