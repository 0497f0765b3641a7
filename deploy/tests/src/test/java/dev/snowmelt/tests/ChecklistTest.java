package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChecklistTest {
    @Test
    void eachLineFailsWithItsRemedyAndTheFreezeEnforcesIt(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.onlyOnCommand();
            rig.append("overrides: {PEOPLE: {waive: {masking: true}}}\n");
            rig.source("""
                    CREATE ROLE ETL; CREATE SCHEMA MART;
                    CREATE MASKING POLICY HIDE AS (V VARCHAR) RETURNS VARCHAR -> V;
                    CREATE TABLE PEOPLE (NAME VARCHAR WITH MASKING POLICY HIDE); CREATE TABLE ORDERS (ID INT); CREATE TABLE MART.TOTALS (N INT);
                    CREATE VIEW MART.BUYERS AS SELECT * FROM public.people /* not ORDERS */;
                    USE ROLE ETL;
                    CREATE TASK MART.NIGHTLY SCHEDULE = '1 hour' AS CALL REBUILD(); ALTER TASK MART.NIGHTLY RESUME;
                    CREATE TASK LOAD SCHEDULE = '1 hour' AS INSERT INTO ORDERS VALUES (1);
                    CREATE TASK SUMS AFTER LOAD AS INSERT INTO MART.TOTALS SELECT COUNT(*) FROM ORDERS;
                    ALTER TASK SUMS RESUME; ALTER TASK LOAD RESUME""");
            rig.start().expect(0);
            rig.tamper("GRANT `roles/bigquery.dataEditor` ON TABLE ORDERS TO 'user:eager@example.com'");

            Rig.Run check = rig.json("cutover", "check").expect(1);
            assertThat(check.line("lag")).startsWith("ok");
            assertThat(check.line("proof")).startsWith("pending");
            assertThat(check.line("privileges"))
                    .contains("failed", "GRANT OPERATE ON TASK \"SANDBOX\".\"PUBLIC\".\"LOAD\"");
            assertThat(check.line("writers")).contains("failed", "task SANDBOX.MART.NIGHTLY");
            assertThat(check.line("target-writers")).contains("failed", "user:eager@example.com on PUBLIC.ORDERS");
            assertThat(check.line("policies")).contains("failed", "SANDBOX.PUBLIC.PEOPLE");
            assertThat(check.line("dependents"))
                    .contains(
                            "failed",
                            "view SANDBOX.MART.BUYERS",
                            "SANDBOX.MART.TOTALS, which task SANDBOX.PUBLIC.SUMS also writes");
            assertThat(check.line("estimate")).contains("ok", "copy and prove again: SANDBOX.PUBLIC.PEOPLE");

            rig.source("GRANT OPERATE ON TASK LOAD TO ROLE SNOWMELT");
            rig.send(
                    "POST",
                    "bigquery",
                    "/bigquery/v2/projects/sandbox/datasets/PUBLIC/tables/PEOPLE/rowAccessPolicies",
                    Map.of());
            rig.append("cutover: {ignore: [NIGHTLY, MART.BUYERS], own_principals: ['user:eager@example.com']}\n");
            assertThat(rig.cli("cutover", "freeze", "--execute").expect(1).out())
                    .contains("dependents: ")
                    .doesNotContain("policies: ", "writers: ");
            assertThat(rig.log()).doesNotContain("freeze-begun");
            assertThat(rig.cli("cutover", "freeze", "--execute", "--override", "dependents= ")
                            .expect(1)
                            .err())
                    .contains("needs a reason");

            rig.cli("cutover", "freeze", "--execute", "--override", "Dependents=dbt builds TOTALS now")
                    .expect(0);
            assertThat(rig.entries()
                            .flatMap(entry -> entry.at("/data/checklist").valueStream())
                            .filter(line -> line.has("override")))
                    .singleElement()
                    .satisfies(line ->
                            assertThat(line.toString()).contains("dependents", "overridden", "dbt builds TOTALS now"));
        }
    }

    @Test
    void aRehearsalStopsNobodyAndASmokeTestThatDiffersThaws(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.onlyOnCommand();
            rig.append("""
                    cutover:
                      smoke_tests:
                        revenue:
                          source_query: SELECT ID, TOTAL FROM SANDBOX.PUBLIC.ORDERS
                          target_query: SELECT ID, TOTAL FROM PUBLIC.ORDERS WHERE ID < 3
                    """);
            rig.source("CREATE TABLE ORDERS (ID INT, TOTAL NUMBER(9,2)); INSERT INTO ORDERS VALUES (1, 5), (2, 7.5)");
            rig.start().expect(0);
            List<String> grants = rig.rows("source", "SHOW GRANTS ON TABLE ORDERS");
            Supplier<List<JsonNode>> events = rig.listen("cutover", "cutover.changed");

            Rig.Run rehearsal = rig.json("cutover", "rehearse").expect(0);
            assertThat(rehearsal.json().at("/cutover/predicted_millis").asLong())
                    .isPositive();
            assertThat(rehearsal.verdict("revenue")).startsWith("within-tolerance");
            assertThat(rig.json("cutover", "check").expect(0).line("estimate")).contains("by the last rehearsal");
            assertThat(events.get()).isEmpty();
            assertThat(rig.get("storage", "/storage/v1/b/sandbox-staging/o/sandbox%2Fpointer.json")
                            .has("error"))
                    .isTrue();

            rig.cli("cutover", "freeze", "--execute").expect(0);
            rig.as("SNOWMELT_FROZEN", "INSERT INTO ORDERS VALUES (3, 1)").expect(0);
            assertThat(rig.cli("cutover", "final-delta").expect(1).out()).contains("smoke tests fail: revenue");
            assertThat(rig.rows("source", "SHOW GRANTS ON TABLE ORDERS")).isEqualTo(grants);
        }
    }
}
