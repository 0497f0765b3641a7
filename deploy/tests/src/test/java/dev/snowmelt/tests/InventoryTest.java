package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.operator.inventory.CostModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InventoryTest {
    @TempDir
    Path folder;

    private static JsonNode object(JsonNode inventory, String name) {
        return inventory
                .get("objects")
                .valueStream()
                .filter(object -> object.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " is not in " + inventory));
    }

    private static List<String> routes(JsonNode inventory) {
        return inventory
                .get("objects")
                .valueStream()
                .map(object ->
                        object.get("kind").asText() + " " + object.get("name").asText() + " "
                                + object.get("route").asText())
                .toList();
    }

    @Test
    void aFolderGivesRoutesWavesAndAGate() throws IOException {
        String script = Files.writeString(folder.resolve("all.sql"), """
                use schema db.s;
                create table orders (id int);
                create table "=<b>" clone db.other.stock;
                create stream news on table orders;
                create table totals (n int);
                create task add_up schedule = '5 minutes' as insert into totals select count(*) from news;
                create task old as select 1; alter task old suspend;
                create view hashed as select hash(id) h from orders;
                create procedure mail() returns varchar language javascript as 'return 1';
                create sequence ids;
                create table gone (n int); drop table gone;
                create function f(x int) returns int as 'x'; create function f(x text) returns int language java;
                create pipe feed as copy into orders from @landing;
                create role analyst; grant select on table orders to role analyst;
                """).toString();

        JsonNode inventory = Rig.run(
                        "--json",
                        "inventory",
                        script,
                        "--gate",
                        "--wave-size",
                        "3",
                        "--out",
                        folder.resolve("out").toString())
                .expect(1)
                .json();

        assertThat(routes(inventory))
                .contains(
                        "table DB.S.ORDERS automatic",
                        "clone DB.S.=<b> automatic",
                        "stream DB.S.NEWS automatic",
                        "task DB.S.ADD_UP automatic",
                        "view DB.S.HASHED manual_sql",
                        "procedure DB.S.MAIL cloud_run_rewrite",
                        "sequence DB.S.IDS manual_sql",
                        "pipe DB.S.FEED manual_sql",
                        "role ANALYST manual_sql");
        assertThat(routes(inventory))
                .contains("function DB.S.F automatic", "function DB.S.F cloud_run_rewrite")
                .noneMatch(line -> line.contains("GONE"));
        assertThat(object(inventory, "DB.S.ADD_UP").get("writes")).hasToString("[\"DB.S.TOTALS\"]");
        assertThat(Stream.of("ORDERS", "NEWS", "ADD_UP", "TOTALS", "HASHED", "FEED", "MAIL")
                        .map(name ->
                                object(inventory, "DB.S." + name).get("wave").asInt()))
                .containsExactly(2, 2, 2, 2, 2, 2, 1);
        assertThat(inventory.at("/grants/0/role").asText()).isEqualTo("ANALYST");
        assertThat(inventory.get("gate"))
                .singleElement()
                .asString()
                .contains("ADD_UP is running, and lacks an owner and an SLA and a successor");
        assertThat(folder.resolve("out/inventory.html"))
                .content()
                .contains("=&lt;b&gt;", "<svg")
                .doesNotContain("<b>");

        Path decisions = Files.writeString(
                folder.resolve("decisions.yaml"),
                "add_up: {Owner: finance, sla: 10 minutes, successor: the totals DAG, done: 2027-01-01}\n");
        Rig.run("inventory", script, "--gate", "--decisions", decisions.toString())
                .expect(0);
        Files.writeString(decisions, "\nadd_up: {done: 1/2/27}\n");
        assertThat(Rig.run("inventory", script, "--decisions", decisions.toString())
                        .expect(2)
                        .err())
                .contains(":2: write `done` as a date");
    }

    @Test
    void aManifestGivesItsModels() throws IOException {
        Path manifest = Files.writeString(folder.resolve("manifest.json"), """
                {"sources": {"source.a": {"resource_type": "source", "name": "a", "relation_name": "db.raw.a"}},
                 "nodes": {
                  "model.b": {"resource_type": "model", "database": "db", "schema": "mart", "name": "b", "raw_code": "select x::int x from {{ source('raw', 'a') }}",
                              "config": {"materialized": "view", "meta": {"owner": "finance"}}, "depends_on": {"nodes": ["source.a"]}},
                  "model.c": {"resource_type": "model", "relation_name": "db.mart.c", "language": "python", "raw_code": "def model(): pass"},
                  "test.d": {"resource_type": "test"}}}
                """);

        JsonNode inventory =
                Rig.run("--json", "inventory", manifest.toString()).expect(0).json();

        assertThat(routes(inventory))
                .containsExactly(
                        "view DB.MART.B automatic", "table DB.MART.C cloud_run_rewrite", "table DB.RAW.A automatic");
        assertThat(object(inventory, "DB.MART.B").toString())
                .contains("\"reads\":[\"DB.RAW.A\"]", "\"owner\":\"finance\"");
    }

    @Test
    void anAccountGivesItsReadersAndWhatNobodyReads() throws IOException {
        try (Rig rig = new Rig(folder.resolve("sandbox"))) {
            rig.source("""
                    CREATE TABLE READ (ID INT); CREATE TABLE FORGOTTEN (ID INT);
                    CREATE VIEW INNER_VIEW AS SELECT ID FROM READ; CREATE VIEW OUTER_VIEW AS SELECT ID FROM INNER_VIEW;
                    CREATE TASK IDLE SCHEDULE = '60 minutes' AS DELETE FROM READ;
                    CREATE STAGE OUT URL = 'gcs://sandbox-staging/plain/' STORAGE_INTEGRATION = SANDBOX_GCS;
                    INSERT INTO READ VALUES (1); SELECT * FROM OUTER_VIEW""");

            JsonNode inventory = rig.json(
                            "inventory",
                            "--gate",
                            "--days",
                            "30",
                            "--assume",
                            "credit_price=600",
                            "--out",
                            folder.resolve("out").toString())
                    .expect(0)
                    .json();

            assertThat(inventory.get("notes")).isEmpty();
            assertThat(routes(inventory))
                    .contains(
                            "stage SANDBOX.PUBLIC.OUT manual_sql",
                            "task SANDBOX.PUBLIC.IDLE automatic",
                            "role SNOWMELT manual_sql");
            assertThat(object(inventory, "SANDBOX.PUBLIC.READ").toString())
                    .contains("\"readers\":[\"SNOWMELT\"]", "\"writers\":[\"SNOWMELT\"]");
            assertThat(inventory
                            .get("objects")
                            .valueStream()
                            .filter(object -> object.path("unused").asBoolean())
                            .map(object -> object.get("name").asText()))
                    .containsExactly("SANDBOX.PUBLIC.FORGOTTEN");
            assertThat(inventory.at("/cost/snowflake").asDouble())
                    .isCloseTo(600 * inventory.at("/cost/credits").asDouble(), within(0.01))
                    .isGreaterThan(9);
            assertThat(folder.resolve("out/sql/SANDBOX/PUBLIC").toFile().list())
                    .containsExactlyInAnyOrder("INNER_VIEW.sql", "OUTER_VIEW.sql", "IDLE.sql");
        }
    }

    @Test
    void steadyHeavyWorkIsCheaperOnAReservation() {
        List<Double> twoCreditsAnHour = Collections.nCopies(720, 2.0);
        double tebibyte = Math.pow(2, 40);

        CostModel heavy =
                CostModel.of(new CostModel.Usage(30, twoCreditsAnHour, 1_000, 500 * tebibyte, 0, 0), Map.of());
        CostModel light = CostModel.of(new CostModel.Usage(30, twoCreditsAnHour, 1_000, tebibyte, 0, 0), Map.of());

        assertThat(List.of(heavy.snowflake(), heavy.onDemand(), heavy.editions(), light.onDemand()).stream()
                        .map(Math::round))
                .containsExactly(4_320L, 12_494L, 3_456L, 19L);
        assertThat(heavy.recommendation()).contains("baseline of 100 slots");
        assertThat(light.recommendation()).startsWith("On demand");
    }
}
