package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Payload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WavesTest {
    private static final String SECRET = "/v1/projects/sandbox/secrets";

    @Test
    void aWaveIsDrainedRepointedRolledBackAndRetiredWhileTheRestFollows(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder);
                Receiver receiver = new Receiver(folder)) {
            rig.followClosely();
            rig.send("POST", "secretmanager", SECRET + "?secretId=warehouse", Map.of());
            rig.append("""
                    overrides: {ORDERS: {partition_by: DAY}}
                    cutover:
                      notify: {webhook: %1$s}
                      waves:
                        sales:
                          tables: [ORDERS, BOOKED, SHIPPED, DOUBLED]
                          pointer: secret:projects/sandbox/secrets/warehouse
                          serving_dataset: serving
                          readers: ['group:analysts@example.com']
                          consumers: [Looker]
                          webhooks: [%1$s]
                    """.formatted(receiver.settings()));
            rig.source("""
                    CREATE TABLE VISITS (ID INT); CREATE TABLE ORDERS (ID INT, DAY DATE); CREATE TABLE BOOKED (ID INT); CREATE TABLE SHIPPED (ID INT);
                    CREATE STREAM NEW_ORDERS ON TABLE ORDERS; CREATE STREAM NEW_BOOKINGS ON TABLE BOOKED;
                    CREATE TASK BOOK SCHEDULE = '1 hour' WHEN SYSTEM$STREAM_HAS_DATA('NEW_ORDERS') AS INSERT INTO BOOKED SELECT ID FROM NEW_ORDERS;
                    CREATE TASK SHIP SCHEDULE = '1 hour' AS INSERT INTO SHIPPED SELECT ID FROM NEW_BOOKINGS;
                    CREATE TASK RETIRED SCHEDULE = '1 hour' AS DELETE FROM ORDERS;
                    CREATE TASK CRAWL SCHEDULE = '1 hour' AS INSERT INTO VISITS VALUES (0);
                    ALTER TASK BOOK RESUME; ALTER TASK SHIP RESUME; ALTER TASK CRAWL RESUME;
                    CREATE PIPE INBOX AS COPY INTO ORDERS FROM @DROPS;
                    CREATE DYNAMIC TABLE DOUBLED TARGET_LAG = '1 minute' WAREHOUSE = SANDBOX AS SELECT ID * 2 AS ID FROM ORDERS;
                    INSERT INTO ORDERS (ID) VALUES (1), (2)""");
            rig.start().expect(0);
            rig.tamper(
                    "CREATE SCHEMA serving; CREATE TABLE serving.OLD (ID INT64); CREATE VIEW serving.BOOKED AS SELECT * FROM serving.OLD; CREATE VIEW serving.ORDERS AS SELECT 0 AS ID; GRANT `roles/bigquery.dataViewer` ON VIEW serving.ORDERS TO 'group:analysts@example.com'");
            assertThat(running(rig)).containsExactly("BOOK", "CRAWL", "SHIP", "DOUBLED", "INBOX");
            assertThat(rig.cli("cutover", "run", "--execute").expect(1).err()).contains("--wave: sales, default");

            rig.cli("cutover", "freeze", "--wave", "sales", "--execute").expect(0);
            assertThat(running(rig)).containsExactly("CRAWL");
            rig.source("INSERT INTO VISITS VALUES (1)");
            Rig.eventually(() -> assertThat(rig.target("SELECT * FROM VISITS")).containsExactly("1"));

            assertThat(rig.cli("cutover", "run", "--wave", "Sales", "--execute")
                            .expect(0)
                            .out())
                    .contains("Wave sales: repointed", "tick: Looker")
                    .doesNotContain("VISITS");
            assertThat(rig.target("SELECT ID FROM serving.SHIPPED UNION ALL SELECT ID FROM serving.ORDERS"))
                    .containsExactlyInAnyOrder("1", "2", "1", "2");
            assertThat(List.of(rig.members("PUBLIC", "ORDERS"), rig.members("serving", "ORDERS")))
                    .containsOnly(List.of("roles/bigquery.dataViewer group:analysts@example.com"));
            assertThat(pointer(rig)).isEqualTo("bigquery");
            assertThat(rig.json("sync").expect(0).table("VISITS").get("state").asText())
                    .isEqualTo("following");

            rollBack(rig, receiver);
            retire(rig, folder);
        }
    }

    /** One view's earlier query no longer compiles, which holds up nothing. */
    private void rollBack(Rig rig, Receiver receiver) {
        rig.tamper("DROP TABLE serving.OLD");
        rig.cli("cutover", "rollback", "--wave", "sales", "--execute").expect(0);
        assertThat(running(rig)).containsExactly("BOOK", "CRAWL", "SHIP", "DOUBLED", "INBOX");
        assertThat(rig.target("SELECT * FROM serving.ORDERS")).containsExactly("0");
        assertThat(rig.members("PUBLIC", "ORDERS")).isEmpty();
        assertThat(rig.members("serving", "ORDERS")).hasSize(1);
        assertThat(pointer(rig)).isEqualTo("snowflake");
        Rig.eventually(() -> assertThat(receiver.bodies)
                .extracting(body ->
                        body.at("/data/phase").asText(body.at("/data/warehouse").asText()))
                .containsExactly("freezing", "bigquery", "repointed", "snowflake", "ready"));
    }

    private void retire(Rig rig, Path folder) throws IOException {
        Path script = folder.resolve("retire.sql");
        String[] decommission = {"decommission", "--wave", "sales", "--execute", "--script", script.toString()};
        rig.cli("cutover", "run", "--wave", "sales", "--execute").expect(0);
        rig.source("SELECT * FROM BOOKED; SELECT * FROM VISITS");
        assertThat(rig.cli(decommission).expect(1).out())
                .contains("SANDBOX.PUBLIC.BOOKED", "cutover close")
                .doesNotContain("VISITS", "SHIPPED");
        assertThat(rig.cli("cutover", "close", "--wave", "sales", "--execute")
                        .expect(1)
                        .err())
                .contains("Not repointed yet: Looker");
        rig.cli("cutover", "tick", "--wave", "sales", "looker").expect(0);
        rig.cli("cutover", "close", "--wave", "sales", "--execute").expect(0);
        assertThat(rig.cli("cutover", "rollback", "--wave", "sales", "--execute")
                        .expect(1)
                        .err())
                .contains("is closed");
        assertThat(rig.cli(decommission).expect(1).out()).contains("retained until");

        rig.configure(text -> text.replace("consumers:", "retention: 1s\n      consumers:"));
        Rig.eventually(() -> rig.cli(decommission).expect(0));
        assertThat(rig.rows("source", "SHOW STREAMS IN SCHEMA SNOWMELT"))
                .isNotEmpty()
                .allMatch(row -> row.startsWith("VISITS"));
        assertThat(rig.target("SELECT table_name FROM snowmelt_sandbox.INFORMATION_SCHEMA.TABLES"))
                .isNotEmpty()
                .allMatch(name -> name.startsWith("VISITS"));
        assertThat(rig.rows("source", "SELECT ID FROM ORDERS")).hasSize(2);
        assertThat(Files.readString(script))
                .contains("\n-- DROP TABLE IF EXISTS \"SANDBOX\".\"PUBLIC\".\"ORDERS\";", "-- DROP TASK")
                .doesNotContain("VISITS");
        rig.source(Files.readString(script));
        rig.cli("sql", "source", "SELECT ID FROM ORDERS").expect(1);
        rig.source("INSERT INTO VISITS VALUES (2)");
        Rig.eventually(() -> assertThat(rig.target("SELECT * FROM VISITS")).hasSize(2));
    }

    @Test
    void aRepointThatFailsIsRolledBackAndAWriteDuringARollbackTurnsItRound(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.onlyOnCommand();
            rig.append(
                    "overrides: {ORDERS: {partition_by: DAY}}\ncutover: {iam_delay: 2s, writers: ['user:nobody@example.invalid']}\n");
            rig.source("CREATE TABLE ORDERS (ID INT, DAY DATE); INSERT INTO ORDERS (ID) VALUES (1)");
            rig.start().expect(0);
            rig.cli("cutover", "run", "--execute", "--no-wait").expect(0);
            Rig.eventually(
                    () -> assertThat(rig.cli("status").out()).contains("Cutover: repointing", "failed", "roll back"));
            assertThat(rig.pointer("pointer.json")).isEqualTo("snowflake");
            rig.cli("cutover", "rollback", "--execute").expect(0);

            rig.configure(text -> text.replace("example.invalid", "example.com"));
            rig.cli("cutover", "run", "--execute").expect(0);
            rig.tamper("GRANT `roles/bigquery.dataEditor` ON TABLE ORDERS TO 'user:late@example.com'");
            assertThat(rig.cli("cutover", "rollback", "--execute").expect(1).err())
                    .contains("user:late@example.com")
                    .doesNotContain("nobody");
            rig.tamper("REVOKE `roles/bigquery.dataEditor` ON TABLE ORDERS FROM 'user:late@example.com'");
            rig.stack.sandbox().hooks().tap((service, call, proceed) -> {
                if (call.text().contains("handover-undone")) {
                    rig.tamper("UPDATE ORDERS SET ID = 2 WHERE TRUE");
                }
                return proceed.get();
            });
            assertThat(rig.cli("cutover", "rollback", "--execute").expect(1).out())
                    .contains("Cutover: repointed", "has taken writes", "SANDBOX.PUBLIC.ORDERS");
            assertThat(rig.pointer("pointer.json")).isEqualTo("bigquery");
            assertThat(rig.members("PUBLIC", "ORDERS")).hasSize(1);

            rig.source("CREATE TABLE LATE (ID INT)");
            assertThat(rig.json("cutover", "check", "close").expect(1).line("proof"))
                    .contains("new tables", "SANDBOX.PUBLIC.LATE");
            Supplier<List<JsonNode>> alerts = rig.listen("cutover", "cutover.alert");
            rig.source("GRANT INSERT ON TABLE ORDERS TO ROLE PUBLIC");
            rig.as("SNOWMELT_FROZEN", "INSERT INTO ORDERS (ID) VALUES (3)").expect(0);
            rig.stack.deployment().context("test").publish(new Payload.Tick());
            Rig.eventually(() -> assertThat(alerts.get().toString())
                    .contains(
                            "Snowflake has changed since the final delta",
                            "frozen again",
                            "revoke INSERT from PUBLIC"));
            rig.as("PUBLIC", "INSERT INTO ORDERS (ID) VALUES (4)").expect(1);
            assertThat(rig.json("cutover", "check", "close").expect(1).line("proof"))
                    .contains("failed", "SANDBOX.PUBLIC.ORDERS");
        }
    }

    private static List<String> running(Rig rig) {
        return Stream.of(
                        rig.rows("source", "SHOW TASKS").stream()
                                .filter(row -> row.contains("|started|"))
                                .map(row -> row.split("\\|", -1)[0]),
                        rig.rows("source", "SHOW DYNAMIC TABLES").stream()
                                .filter(row -> row.endsWith("ACTIVE"))
                                .map(row -> row.split("\\|", -1)[1]),
                        rig.rows("source", "SELECT SYSTEM$PIPE_STATUS('INBOX')").stream()
                                .filter(row -> row.contains("RUNNING"))
                                .map(row -> "INBOX"))
                .flatMap(each -> each)
                .toList();
    }

    private static String pointer(Rig rig) {
        String data = rig.get("secretmanager", SECRET + "/warehouse/versions/latest:access")
                .at("/payload/data")
                .asText();
        return Json.read(Base64.getDecoder().decode(data), JsonNode.class)
                .get("warehouse")
                .asText();
    }
}
