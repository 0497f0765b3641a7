package dev.snowmelt.tests;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.cloud.pubsub.v1.Subscriber;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.example.DriftAlarm;
import dev.snowmelt.operator.console.ConsoleServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console's data, and the example subscriber. {@code checkers/console.py} drives the page itself in a browser. */
class ConsoleTest {
    @Test
    void aDifferenceShowsInTheConsoleAndReachesTheExampleSubscriber(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder);
                ConsoleServer console = new ConsoleServer(rig.stack.deployment(), 0)) {
            rig.send(
                    "PUT",
                    "pubsub",
                    "/v1/projects/sandbox/subscriptions/drift",
                    Map.of("topic", "projects/sandbox/topics/reconcile", "filter", "attributes.verdict = \"differs\""));
            List<String> alarms = new CopyOnWriteArrayList<>();
            Subscriber example = DriftAlarm.listen(
                    "projects/sandbox/subscriptions/drift",
                    rig.stack.urls().get("pubsub").getAuthority(),
                    alarms::add);
            try {
                rig.source(
                        "CREATE TABLE ORDERS (ID INT PRIMARY KEY, NOTE VARCHAR); INSERT INTO ORDERS VALUES (1, 'private'), (2, 'private')");
                rig.start().expect(0);
                rig.tamper("UPDATE ORDERS SET NOTE = 'secret' WHERE ID = 2");
                rig.cli("reconcile").expect(1);
                Rig.eventually(() -> assertThat(alarms)
                        .containsExactly("SANDBOX.PUBLIC.ORDERS differs: 0 missing, 0 extra, 1 changed"));
            } finally {
                example.stopAsync();
            }
            rig.cli("repair", "--execute").expect(0);

            JsonNode overview = get(console, "overview", 200);
            assertThat(overview.at("/tables/lines/0").toString())
                    .contains("\"state\":\"following\"", "\"rows\":2", "\"verdict\":\"match\"");
            assertThat(overview.at("/tables/history/days").findValues("differing").stream()
                            .mapToInt(JsonNode::asInt)
                            .sum())
                    .as("a day keeps its difference after the repair")
                    .isEqualTo(1);
            assertThat(get(console, "table?SANDBOX.PUBLIC.ORDERS", 200).toString())
                    .contains("\"source_type\":\"VARCHAR", "\"snapshot\":true")
                    .doesNotContain("private", "secret");
            assertThat(get(console, "table?NONE", 404).get("error").asText()).contains("no such table");
            assertThat(get(console, "costs", 404).get("error").asText()).contains("billing_export");

            assertThat(given().post(console.url() + "/api/overview").statusCode())
                    .isEqualTo(405);
            assertThat(given().header("Host", "example.com:80")
                            .get(console.url())
                            .statusCode())
                    .isEqualTo(403);
            assertThat(given().header("Sec-Fetch-Site", "cross-site")
                            .get(console.url() + "/api/checklist?default")
                            .statusCode())
                    .isEqualTo(403);
        }
    }

    private static JsonNode get(ConsoleServer console, String path, int status) {
        return Json.read(
                given().get(console.url() + "/api/" + path)
                        .then()
                        .statusCode(status)
                        .extract()
                        .asByteArray(),
                JsonNode.class);
    }
}
