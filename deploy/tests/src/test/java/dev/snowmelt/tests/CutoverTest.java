package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.config.SnowflakeSettings;
import dev.snowmelt.coordinator.Coordinator;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.host.Server;
import dev.snowmelt.operator.view.Rows;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.snowflake.SnowflakeConsole;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CutoverTest {
    private static final String GRANTS = "SHOW GRANTS ON TABLE ORDERS";

    private Rig rig;
    private List<String> grantsBefore;

    @BeforeEach
    void startMigration(@TempDir Path folder) throws IOException {
        rig = Rig.serving(folder);
        rig.source("""
                CREATE ROLE APP; CREATE ROLE ANALYST; CREATE ROLE OWNER; GRANT ROLE OWNER TO ROLE SNOWMELT;
                USE ROLE OWNER;
                CREATE TABLE ORDERS (ID INT PRIMARY KEY); INSERT INTO ORDERS VALUES (1);
                GRANT INSERT, DELETE ON TABLE ORDERS TO ROLE APP WITH GRANT OPTION;
                GRANT SELECT ON TABLE ORDERS TO ROLE ANALYST""");
        grantsBefore = rig.rows("source", GRANTS);
        rig.start().expect(0);
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @Test
    void freezesRepointsAndRollsBack() {
        assertThat(rig.cli("cutover", "run").expect(0).out())
                .contains("revoke INSERT from APP", "move ownership to SNOWMELT_FROZEN", "Add --execute");
        assertThat(rig.rows("source", GRANTS)).isEqualTo(grantsBefore);
        assertThat(rig.cli("cutover", "repoint", "--execute").expect(1).err()).contains("is ready", "verified");

        write("APP", 2).expect(0);
        rig.cli("cutover", "freeze", "--execute").expect(0);
        Stream.of("APP", "OWNER", "SNOWMELT").forEach(role -> write(role, 3).expect(1));
        rig.cli("sql", "source", "--role", "OWNER", "CREATE OR REPLACE TABLE ORDERS (ID INT)")
                .expect(1);
        Stream.of("ANALYST", "OWNER")
                .forEach(role -> rig.cli("sql", "source", "--role", role, "SELECT * FROM ORDERS")
                        .expect(0));
        rig.cli("cutover", "final-delta").expect(0);
        assertThat(rig.json("cutover", "repoint", "--execute")
                        .expect(0)
                        .json()
                        .at("/cutover/phase")
                        .asText())
                .isEqualTo("repointed");
        assertThat(pointer()).isEqualTo("bigquery");
        assertThat(rig.log())
                .containsSubsequence(
                        "freeze-begun",
                        "frozen",
                        "final-delta-begun",
                        "final-delta-applied",
                        "verified",
                        "repoint-begun",
                        "repointed");
        assertThat(rig.cli("sync").expect(1).err()).contains("rollback");

        rig.cli("sql", "target", "INSERT INTO ORDERS VALUES (50)").expect(0);
        assertThat(rig.cli("cutover", "rollback", "--execute").expect(1).err())
                .contains("has taken writes", "SANDBOX.PUBLIC.ORDERS");
        rig.cli("cutover", "rollback", "--execute", "--discard-target-writes").expect(0);
        assertThat(pointer()).isEqualTo("snowflake");
        assertThat(rig.rows("source", GRANTS)).isEqualTo(grantsBefore);
        write("APP", 4).expect(0);
        rig.cli("sync").expect(0);
        assertThat(rig.target("SELECT ID FROM ORDERS")).containsExactlyInAnyOrder("1", "2", "4");
    }

    @Test
    void aTargetThatIsChangedInsideTheFreezeThawsTheSource() {
        rig.cli("cutover", "freeze", "--execute").expect(0);
        rig.cli("cutover", "final-delta").expect(0);
        rig.tamper("UPDATE ORDERS SET ID = 7 WHERE TRUE");

        assertThat(rig.cli("cutover", "repoint", "--execute").expect(1).out()).contains("not proved equal");
        assertThat(rig.rows("source", GRANTS)).isEqualTo(grantsBefore);
        assertThat(rig.log()).doesNotContain("repoint-begun");
    }

    @Test
    void dataThatDiffersIsNeverFrozen() {
        rig.cli("sql", "target", "UPDATE ORDERS SET ID = 7 WHERE TRUE").expect(0);

        assertThat(rig.cli("cutover", "run", "--execute").expect(1).out()).contains("not proved equal");
        assertThat(rig.rows("source", GRANTS)).isEqualTo(grantsBefore);
        assertThat(rig.log()).doesNotContain("freeze-begun");
        assertThat(rig.cli("cutover", "run", "--execute", "--override", "proof=it is late")
                        .expect(1)
                        .err())
                .contains("cannot be overridden");

        // A change to the lost row cannot be applied, and only a repair may overwrite the target.
        rig.source("DELETE FROM ORDERS; INSERT INTO ORDERS VALUES (8)");
        assertThat(rig.json("sync").expect(1).table("ORDERS").get("message").asText())
                .contains("someone else has written");
        assertThat(rig.cli("repair").expect(0).out()).contains("Would mend");
        assertThat(rig.target("SELECT ID FROM ORDERS")).containsExactly("7");
        rig.cli("repair", "--execute").expect(0);
        rig.cli("cutover", "run", "--execute").expect(0);
        assertThat(rig.target("SELECT ID FROM ORDERS")).containsExactly("8");
    }

    @Test
    void theDeadlineThawsAndALateRevokeIsUndone() {
        rig.followClosely();
        rig.append("cutover: {deadline: 3s}\n");
        assertThat(rig.json("cutover", "check").expect(1).line("estimate"))
                .contains("failed", "The deadline is 3 seconds");
        rig.cli("cutover", "freeze", "--execute", "--override", "estimate=the table is tiny")
                .expect(0);

        Rig.eventually(
                () -> assertThat(rig.json("status").json().at("/cutover/phase").asText())
                        .isEqualTo("ready"));
        assertThat(rig.cli("status").out()).contains("passed its deadline");
        assertThat(rig.rows("source", GRANTS)).isEqualTo(grantsBefore);

        rig.source(
                "REVOKE INSERT ON TABLE ORDERS FROM ROLE APP; GRANT OWNERSHIP ON TABLE ORDERS TO ROLE SNOWMELT_FROZEN COPY CURRENT GRANTS");
        Rig.eventually(() -> assertThat(rig.rows("source", GRANTS)).isEqualTo(grantsBefore));
    }

    @Test
    void aWriteThatSlipsThroughIsCarriedOver() {
        rig.cli("cutover", "freeze", "--execute").expect(0);
        rig.cli("cutover", "final-delta").expect(0);
        write("SNOWMELT_FROZEN", 2).expect(0);
        rig.cli("cutover", "repoint", "--execute").expect(0);

        assertThat(rig.target("SELECT ID FROM ORDERS")).containsExactlyInAnyOrder("1", "2");
        assertThat(rig.log()).filteredOn("final-delta-begun"::equals).hasSize(2);
    }

    @Test
    void theFreezeWaitsForAnotherUsersOpenTransaction() {
        SnowflakeSettings us = rig.stack.deployment().migration().source();
        SnowflakeSettings other = new SnowflakeSettings(
                us.account(),
                us.url(),
                "OTHER",
                "APP",
                "APP",
                us.warehouse(),
                us.database(),
                us.workSchema(),
                us.storageIntegration(),
                us.login());
        try (Console app = new SnowflakeConsole(other, "APP", "PUBLIC")) {
            Rows.of(app, "BEGIN");
            Rows.of(app, "INSERT INTO ORDERS VALUES (2)");
            rig.cli("cutover", "run", "--execute", "--no-wait").expect(0);
            Rig.eventually(() -> assertThat(rig.log()).contains("writers-stopped"));
            Polling.sleep(Duration.ofSeconds(1));
            assertThat(rig.log()).doesNotContain("frozen");
            Rows.of(app, "COMMIT");
        }
        Rig.eventually(() -> assertThat(rig.log()).contains("repointed"));
        assertThat(rig.target("SELECT ID FROM ORDERS")).containsExactlyInAnyOrder("1", "2");

        rig.configure(text -> text.replace("transactions_role: ACCOUNTADMIN", ""));
        rig.source("DROP ROLE APP");
        rig.cli("cutover", "rollback", "--execute").expect(0);
        write("OWNER", 3).expect(0);
        assertThat(rig.cli("cutover", "run").expect(1).err()).contains("transactions_role");
    }

    @Test
    void aPointerThatCannotBeWrittenStopsTheCutoverBeforeTheFreeze() {
        rig.append("cutover: {pointer: 'gs://no-such-bucket/pointer.json'}\n");

        assertThat(rig.cli("cutover", "run", "--execute").expect(1).out()).contains("pointer cannot be written");
        assertThat(rig.log()).doesNotContain("freeze-begun");
    }

    @Test
    void lateRepeatedAndPowerlessCommandsDoNothing() {
        Context context = rig.stack.deployment().context("test");
        BiConsumer<String, Duration> freeze = (id, life) -> context.publisher()
                .publish(new Event(
                        id,
                        "sandbox",
                        Payload.Command.ofWave(
                                Action.CUTOVER_FREEZE, Instant.now().plus(life), null, Map.of(), false)));
        freeze.accept("expired", Duration.ofSeconds(-1));
        Rig.eventually(() -> assertThat(rig.cli("log").out()).contains("command-rejected"));

        freeze.accept("once", Duration.ofMinutes(5));
        Rig.eventually(() -> assertThat(rig.log()).contains("frozen"));
        rig.cli("cutover", "rollback", "--execute").expect(0);
        freeze.accept("once", Duration.ofMinutes(5));

        // Pub/Sub holds a freeze back until the rollback that was sent after it has been answered.
        Instant sentAt = Instant.now();
        rig.cli("cutover", "rollback", "--execute").expect(1);
        Deployment deployment = rig.stack.deployment();
        new Coordinator(context, deployment.sources(), deployment.courier(), deployment.secrets())
                .onEvent(new Event(
                        "overtaken",
                        "sandbox",
                        Payload.Command.ofWave(Action.CUTOVER_FREEZE, sentAt.plusSeconds(60), null, Map.of(), false),
                        sentAt));
        assertThat(rig.json("log").out()).contains("sent later has been answered");

        rig.source("DROP ROLE SNOWMELT_FROZEN");
        assertThat(rig.cli("cutover", "freeze", "--execute").expect(1).err())
                .contains("CREATE ROLE \"SNOWMELT_FROZEN\"");
        assertThat(rig.log()).containsOnlyOnce("freeze-begun");
        write("APP", 2).expect(0);
    }

    @Test
    void twoOperatorsAtOnceMakeOneFreezeWhichItsScriptThawsByHand() throws IOException {
        Server second = rig.serve(EnumSet.of(Service.CUTOVER_COORDINATOR));
        assertThat(Parallel.map(
                        List.of(1, 2),
                        2,
                        operator -> rig.cli("cutover", "freeze", "--execute").status()))
                .containsExactlyInAnyOrder(0, 1);
        second.close();
        assertThat(rig.log()).containsOnlyOnce("freeze-begun");

        String script = rig.cli("cutover", "thaw-script").expect(0).out();
        String stored =
                rig.entries().map(entry -> entry.at("/data/script").asText()).collect(joining());
        assertThat(rig.stack
                        .deployment()
                        .context("test")
                        .buckets()
                        .apply("sandbox-log")
                        .read(stored)
                        .orElseThrow())
                .asString(UTF_8)
                .isEqualTo(script);
        rig.stack.sandbox().hooks().deliveries((subscription, attributes) -> 0);
        Polling.sleep(Duration.ofMillis(500));
        rig.source(script);
        assertThat(rig.rows("source", GRANTS)).isEqualTo(grantsBefore);
    }

    private Rig.Run write(String role, int id) {
        return rig.as(role, "INSERT INTO ORDERS VALUES (" + id + ")");
    }

    private String pointer() {
        return rig.pointer("pointer.json");
    }
}
