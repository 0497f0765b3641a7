package dev.snowmelt.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables change shape while they are followed, and no command is given. */
class DriftTest {
    /** Each table starts as (1, 'a'), (2, 'b'). {@code $T} is its name. */
    private record Drift(String table, String change, String query, List<String> rows, int snapshots) {}

    private static final List<Drift> DRIFTS = List.of(
            new Drift("ADDED", "ALTER TABLE $T ADD COLUMN W DATE", "ID, V, W", List.of("1|a|null", "2|b|null"), 1),
            new Drift(
                    "ADDED_DEFAULT",
                    "ALTER TABLE $T ADD COLUMN W INT DEFAULT 7",
                    "ID, V, W",
                    List.of("1|a|7", "2|b|7"),
                    2),
            new Drift("DROPPED", "ALTER TABLE $T DROP COLUMN V", "*", List.of("1", "2"), 2),
            new Drift("KEY_RENAMED", "ALTER TABLE $T RENAME COLUMN ID TO CODE", "*", List.of("a|1", "b|2"), 2),
            new Drift(
                    "CASE_RENAMED",
                    "ALTER TABLE $T RENAME COLUMN V TO \"v\"; UPDATE $T SET \"v\" = 'c'",
                    "ID, v",
                    List.of("1|c", "2|c"),
                    2),
            new Drift(
                    "WIDENED",
                    "ALTER TABLE $T ALTER COLUMN ID SET DATA TYPE NUMBER(38,0); UPDATE $T SET ID = 1e30 WHERE ID = 2",
                    "*",
                    List.of("1|a", "1" + "0".repeat(30) + "|b"),
                    1),
            new Drift(
                    "READDED",
                    "ALTER TABLE $T DROP COLUMN V; ALTER TABLE $T ADD COLUMN V VARCHAR; INSERT INTO $T VALUES (3, 'c')",
                    "*",
                    List.of("1|null", "2|null", "3|c"),
                    -1),
            new Drift(
                    "COMMENTED",
                    "ALTER TABLE $T SET COMMENT = 'hello'; INSERT INTO $T VALUES (3, 'c')",
                    "*",
                    List.of("1|a", "2|b", "3|c"),
                    1),
            new Drift("TRUNCATED", "TRUNCATE TABLE $T", "*", List.of(), 1),
            new Drift(
                    "OVERWRITTEN", "INSERT OVERWRITE INTO $T SELECT ID + 1, V FROM $T", "*", List.of("2|a", "3|b"), 1),
            new Drift(
                    "RETYPED",
                    "CREATE OR REPLACE TABLE $T AS SELECT 'x' AS ID, 1.5 AS V",
                    "ID, V",
                    List.of("x|1.5"),
                    2),
            new Drift(
                    "SWAPPED",
                    "CREATE TABLE ELSEWHERE.NEXT AS SELECT ID * 10 AS ID, V FROM $T; ALTER TABLE $T SWAP WITH ELSEWHERE.NEXT",
                    "*",
                    List.of("10|a", "20|b"),
                    2),
            new Drift(
                    "STALE",
                    "ALTER TABLE $T SET DATA_RETENTION_TIME_IN_DAYS = 0 MAX_DATA_EXTENSION_TIME_IN_DAYS = 0; DELETE FROM $T WHERE ID = 1",
                    "*",
                    List.of("2|b"),
                    2),
            new Drift(
                    "UNTRACKED",
                    "ALTER TABLE $T SET CHANGE_TRACKING = FALSE; DELETE FROM $T WHERE ID = 1",
                    "*",
                    List.of("2|b"),
                    2));

    @Test
    void everyKindOfDriftHealsItself(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.source("CREATE SCHEMA ELSEWHERE;"
                    + each(
                            drift ->
                                    "CREATE TABLE $T (ID NUMBER(9,0) PRIMARY KEY, V VARCHAR); INSERT INTO $T VALUES (1, 'a'), (2, 'b')")
                    + "CREATE TABLE GONE AS SELECT 1 AS ID");
            rig.start().expect(0);
            rig.source(each(Drift::change) + "DROP TABLE GONE; CREATE TABLE NEWCOMER AS SELECT 5 AS ID");
            rig.followClosely();

            for (Drift drift : DRIFTS) {
                Rig.eventually(() -> assertThat(rig.target("SELECT " + drift.query() + " FROM " + drift.table()))
                        .as(drift.table())
                        .containsExactlyInAnyOrderElementsOf(drift.rows()));
                if (drift.snapshots() > 0) {
                    assertThat(rig.snapshots(drift.table())).as(drift.table()).isEqualTo(drift.snapshots());
                }
            }
            Rig.eventually(
                    () -> assertThat(rig.target("SELECT * FROM NEWCOMER")).containsExactly("5"));
            Rig.Run proof = rig.json("reconcile").expect(1);
            DRIFTS.forEach(drift -> assertThat(
                            proof.table(drift.table()).get("verdict").asText())
                    .as(drift.table())
                    .isEqualTo("match"));
            assertThat(proof.table("GONE").get("message").asText()).contains("dropped at the source");
            assertThat(rig.target("SELECT * FROM GONE")).containsExactly("1");
            assertThat(rig.tableResource("PUBLIC", "WIDENED")
                            .at("/clustering/fields/0")
                            .asText())
                    .isEqualTo("ID");
        }
    }

    @Test
    void anotherRoleRebuildsItsTableAndReadersNeverSeeItEmpty(@TempDir Path folder) throws Exception {
        try (Rig rig = Rig.serving(folder)) {
            rig.followClosely();
            rig.source("CREATE ROLE DBT");
            IntFunction<String> rebuild = round -> "CREATE OR REPLACE TABLE MART AS SELECT SEQ4() AS ID, " + round
                    + " AS BUILD FROM TABLE(GENERATOR(ROWCOUNT => 20000))";
            rig.cli(
                            "sql",
                            "source",
                            "--role",
                            "dbt",
                            rebuild.apply(0) + "; ALTER TABLE MART SET CHANGE_TRACKING = TRUE")
                    .expect(0);
            rig.start().expect(0);

            Set<String> seen = new HashSet<>();
            for (int round = 1; round <= 2; round++) {
                String wanted = "20000|" + round + "|" + round;
                rig.cli("sql", "source", "--role", "dbt", rebuild.apply(round)).expect(0);
                long limit = System.nanoTime() + Duration.ofMinutes(1).toNanos();
                while (!seen.contains(wanted) && System.nanoTime() < limit) {
                    seen.addAll(rig.target("SELECT COUNT(*), MIN(BUILD), MAX(BUILD) FROM MART"));
                }
            }
            assertThat(seen).containsExactlyInAnyOrder("20000|0|0", "20000|1|1", "20000|2|2");
            assertThat(rig.json("plan").json().get("grants").toString()).contains("SET CHANGE_TRACKING = TRUE");

            // Without the future grant, a rebuild hides the table from our role.
            rig.source("REVOKE SELECT ON FUTURE TABLES IN SCHEMA PUBLIC FROM ROLE SNOWMELT");
            rig.cli("sql", "source", "--role", "dbt", rebuild.apply(3)).expect(0);
            assertThat(rig.json("sync").expect(1).table("MART").get("message").asText())
                    .contains("cannot see it");
            rig.source(rig.json("plan")
                    .json()
                    .get("grants")
                    .valueStream()
                    .map(JsonNode::asText)
                    .collect(joining()));
            Rig.eventually(
                    () -> assertThat(rig.target("SELECT MIN(BUILD) FROM MART")).containsExactly("3"));
        }
    }

    @Test
    void aDynamicTableThatOurRoleCannotSeeIsNotLeftBehind(@TempDir Path folder) throws IOException {
        try (Rig rig = new Rig(folder)) {
            rig.source("CREATE ROLE DBT; REVOKE SELECT ON FUTURE DYNAMIC TABLES IN SCHEMA PUBLIC FROM ROLE SNOWMELT");
            rig.cli(
                            "sql",
                            "source",
                            "--role",
                            "dbt",
                            "CREATE TABLE BASE (N INT) CHANGE_TRACKING = TRUE;"
                                    + "CREATE DYNAMIC TABLE HIDDEN TARGET_LAG = '1 minute' WAREHOUSE = SANDBOX AS SELECT N FROM BASE")
                    .expect(0);

            Rig.Run plan = rig.json("plan");
            assertThat(plan.table("HIDDEN").get("state").asText()).isEqualTo("refused");
            rig.source(plan.json()
                    .get("grants")
                    .valueStream()
                    .map(JsonNode::asText)
                    .collect(joining()));

            assertThat(rig.json("plan").expect(0).json().get("tables")).hasSize(2);
        }
    }

    @Test
    void viewsAndDynamicTablesAreCopiedAgainWithinTheirBudget(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.followClosely();
            rig.configure(text -> text.replace("  - PUBLIC.*", "  - PUBLIC.*\n  - PUBLIC.NAMED_VIEW"));
            rig.append("""
                    overrides:
                      NAMED_VIEW: {waive: {masking: true}}
                      THRIFTY: {snapshot_bytes_per_day: 20B}
                    """);
            rig.source("""
                    CREATE TABLE BASE (N INT); INSERT INTO BASE VALUES (1), (2);
                    CREATE VIEW NAMED_VIEW AS SELECT SUM(N) AS TOTAL FROM BASE;
                    CREATE VIEW OTHER_VIEW AS SELECT N FROM BASE;
                    CREATE DYNAMIC TABLE DOUBLED TARGET_LAG = '1 minute' WAREHOUSE = SANDBOX AS SELECT N * 2 AS N FROM BASE;
                    CREATE TABLE THRIFTY (PLACE GEOGRAPHY); INSERT INTO THRIFTY VALUES ('POINT(0 0)'), (NULL)""");
            assertThat(rig.start().expect(0).out()).doesNotContain("OTHER_VIEW");

            rig.source("INSERT INTO BASE VALUES (3); INSERT INTO THRIFTY VALUES (NULL)");
            Rig.eventually(() -> assertThat(rig.target("SELECT * FROM NAMED_VIEW UNION ALL SELECT SUM(N) FROM DOUBLED"))
                    .containsExactlyInAnyOrder("6", "12"));
            Rig.eventually(() -> assertThat(
                            rig.json("status").table("THRIFTY").get("state").asText())
                    .isEqualTo("awaiting-snapshot"));
            assertThat(rig.json("reconcile", "THRIFTY")
                            .expect(1)
                            .table("THRIFTY")
                            .get("verdict")
                            .asText())
                    .isEqualTo("not-checked");

            rig.json("sync").expect(0);
            assertThat(rig.target("SELECT COUNT(*) FROM THRIFTY")).containsExactly("3");
            assertThat(rig.json("reconcile")
                            .expect(0)
                            .table("NAMED_VIEW")
                            .get("verdict")
                            .asText())
                    .isEqualTo("match-with-waivers");
        }
    }

    private static String each(Function<Drift, String> script) {
        return DRIFTS.stream()
                .map(drift -> script.apply(drift).replace("$T", drift.table()) + ";\n")
                .collect(joining());
    }
}
