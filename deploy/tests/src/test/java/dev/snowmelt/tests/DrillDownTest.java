package dev.snowmelt.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A verdict names rows and columns, shows them redacted, and a repair mends those rows alone. */
class DrillDownTest {
    @Test
    void namesShowsAndMendsTheRows(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.onlyOnCommand();
            rig.append("""
                    overrides:
                      PEOPLE: {personal: [diagnosis], rename: {COST$: COST}}
                      CODES: {key: [code]}
                    """);
            rig.source("""
                    CREATE TABLE PEOPLE (ID INT PRIMARY KEY, COST$ NUMBER(9,2), DIAGNOSIS VARCHAR, NOTE VARCHAR);
                    INSERT INTO PEOPLE SELECT SEQ4(), 10, 'asthma', 'fine' FROM TABLE(GENERATOR(ROWCOUNT => 6000));
                    CREATE TABLE CODES AS SELECT 'c' || SEQ4() AS CODE, 1 AS N FROM TABLE(GENERATOR(ROWCOUNT => 100));
                    CREATE TABLE VISITS (PAGE VARCHAR);
                    INSERT INTO VISITS VALUES ('home'), ('home'), ('home'), ('cart')""");
            rig.start().expect(0);
            Supplier<List<JsonNode>> events = rig.listen("reconcile", "reconcile.completed");
            rig.tamper("""
                    UPDATE PEOPLE SET COST = 10.01, DIAGNOSIS = 'gout' WHERE ID = 4242;
                    UPDATE PEOPLE SET NOTE = 'ask kim@example.com' WHERE ID = 7;
                    DELETE FROM PEOPLE WHERE ID IN (1, 2, 3);
                    INSERT INTO PEOPLE (ID) VALUES (-5);
                    UPDATE CODES SET N = 2 WHERE CODE = 'c9';
                    UPDATE VISITS SET PAGE = 'away' WHERE PAGE = 'home'""");
            // Not yet synced, and in the buckets that differ. One value does not even fit the target's type.
            rig.source(
                    "UPDATE PEOPLE SET NOTE = 'later' WHERE ID IN (7, 1028); INSERT INTO PEOPLE (ID) VALUES (1021e25 + 7)");

            Rig.Run found = rig.json("reconcile", "--show").expect(1);

            JsonNode people = found.table("PEOPLE");
            assertThat(people.at("/proof/differences").toString())
                    .contains(
                            "\"missing\":3,\"extra\":1,\"changed\":2,\"columns\":{\"COST$\":1,\"DIAGNOSIS\":1,\"NOTE\":1}");
            assertThat(people.at("/proof/basis/compared/COST$").asText()).isEqualTo("decimal digits");
            assertThat(people.get("samples"))
                    .extracting(sample -> sample.get("kind").asText() + " "
                            + sample.at("/key/ID").asText() + " " + sample.get("source") + sample.get("target"))
                    .containsExactlyInAnyOrder(
                            "changed 4242 {\"COST\":\"10\",\"DIAGNOSIS\":\"[masked]\"}{\"COST\":\"10.01\",\"DIAGNOSIS\":\"[masked]\"}",
                            "changed 7 {\"NOTE\":\"fine\"}{\"NOTE\":\"ask [e-mail]\"}",
                            "missing 1 {}{}",
                            "missing 2 {}{}",
                            "missing 3 {}{}",
                            "extra -5 {}{}");
            String results = people.at("/proof/differences/results/0").asText();
            assertThat(rig.target("SELECT _snowmelt_side, DIAGNOSIS FROM " + results + " WHERE ID = 4242"))
                    .containsExactlyInAnyOrder("source|asthma", "target|gout");
            assertThat(found.table("CODES").at("/samples/0/key/CODE").asText()).isEqualTo("c9");
            assertThat(found.table("VISITS").get("samples"))
                    .extracting(sample -> sample.get("kind").asText()
                            + sample.get("copies")
                            + sample.get("source")
                            + sample.get("target"))
                    .containsExactly("extra3{}{\"PAGE\":\"away\"}", "missing3{\"PAGE\":\"home\"}{}");
            Rig.eventually(() -> assertThat(events.get()).hasSize(3));
            assertThat(events.get()
                            + rig.json("log", "--all").out()
                            + rig.cli("report").out())
                    .doesNotContain("asthma", "gout", "kim@", "away");

            assertThat(rig.cli("repair").expect(0).out()).contains("adds 3 rows, removes 1 and rewrites 2");
            rig.source("DELETE FROM PEOPLE WHERE ID > 1e20");
            rig.json("repair", "--execute").expect(0);

            assertThat(rig.target("SELECT COUNT(*), SUM(COST), COUNTIF(NOTE = 'later') FROM PEOPLE"))
                    .containsExactly("6000|60000|2");
            assertThat(rig.target("SELECT * FROM VISITS")).containsExactlyInAnyOrder("home", "home", "home", "cart");
            assertThat(rowsMended(rig, "PEOPLE")).isBetween(6L, 50L);
            Rig.eventually(
                    () -> assertThat(rig.target("SELECT table_name FROM snowmelt_sandbox.INFORMATION_SCHEMA.TABLES"))
                            .allMatch(table -> table.endsWith("_POSITION")));
            Rig.eventually(() -> assertThat(rig.rows("source", "SHOW TABLES IN SCHEMA SNOWMELT"))
                    .isEmpty());
            Rig.eventually(() -> assertThat(rig.get("storage", "/storage/v1/b/sandbox-staging/o")
                            .path("items"))
                    .isEmpty());
            assertThat(rig.rows("source", "SHOW STREAMS IN SCHEMA SNOWMELT")).hasSize(3);
        }
    }

    @Test
    void theScansDoNotGrowWithTheDifferences(@TempDir Path folder) throws IOException {
        int rows = 20_000;
        long tableBytes = rows * 2L * Long.BYTES;
        try (Rig rig = Rig.serving(folder)) {
            rig.onlyOnCommand();
            rig.source(
                    "CREATE TABLE T (ID INT PRIMARY KEY, N INT); INSERT INTO T SELECT SEQ4(), 0 FROM TABLE(GENERATOR(ROWCOUNT => "
                            + rows + "))");
            rig.start().expect(0);
            Function<Integer, Long> scans = differing -> rig.cost(
                            "snowflake bytes scanned",
                            () -> assertThat(rig.json("reconcile", "--full")
                                            .table("T")
                                            .at("/proof/differences/changed")
                                            .asInt())
                                    .isEqualTo(differing))
                    / tableBytes;

            assertThat(scans.apply(0)).isEqualTo(1);
            rig.tamper("UPDATE T SET N = 1 WHERE MOD(ID, 1000) = 0");
            assertThat(scans.apply(20)).isEqualTo(2);
            // Suspect rows of more than a chunk are worth a scan that narrows them down.
            rig.append("  chunk_size: 5KB\n");
            assertThat(scans.apply(20)).isEqualTo(3);
            rig.json("repair", "--execute").expect(0);
            assertThat(rowsMended(rig, "T")).isEqualTo(20);

            rig.configure(text -> text.replace("5KB", "5GB"));
            rig.tamper("UPDATE T SET N = 2 WHERE TRUE");
            assertThat(scans.apply(rows)).isEqualTo(3); // One of them reads the scratch table.
        }
    }

    /** One table for each type. Its key is a number, a text or absent, by chance. */
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("dev.snowmelt.tests.Rig#seeds")
    void oneChangedValueOfAnyTypeIsFound(long seed, @TempDir Path folder) throws IOException {
        Random random = new Random(seed);
        List<Victim> victims = Sample.TYPES.stream()
                .map(type -> Victim.of("T" + Sample.TYPES.indexOf(type), type, random))
                .toList();
        try (Rig rig = Rig.serving(folder)) {
            rig.onlyOnCommand();
            rig.source(victims.stream().map(Victim::create).collect(joining(";\n")));
            rig.start().expect(0);
            rig.tamper(victims.stream()
                    .map(victim -> victim.tamper(rig.columns("PUBLIC", victim.table()), random))
                    .collect(joining(";\n")));

            Rig.Run found = rig.json("reconcile").expect(1);

            for (Victim victim : victims) {
                JsonNode differences = found.table(victim.table()).at("/proof/differences");
                assertThat(rig.target("SELECT _snowmelt_kind, _snowmelt_columns, ID FROM "
                                + differences.at("/results/0").asText()))
                        .as("%s", victim)
                        .containsExactlyInAnyOrder(
                                (victim.key() == null ? "missing||" : "changed|C|") + victim.row(),
                                (victim.key() == null ? "extra||" : "changed|C|") + victim.row());
                assertThat(differences.get("columns").toString()).isEqualTo(victim.key() == null ? "{}" : "{\"C\":1}");
            }
        }
    }

    /** @param key its type, or null for a table without one */
    private record Victim(String table, String type, String key, List<Sample> values, int row) {
        static Victim of(String table, String type, Random random) {
            return new Victim(
                    table,
                    type,
                    Arrays.asList("INT", "VARCHAR", null).get(random.nextInt(3)),
                    Stream.generate(() -> Sample.of(type, random)).limit(12).toList(),
                    random.nextInt(12));
        }

        String create() {
            return IntStream.range(0, values.size())
                    .mapToObj(i -> "SELECT " + i + ", " + values.get(i).snowflake() + ", 'same'")
                    .collect(joining(
                            " UNION ALL ",
                            "CREATE TABLE %1$s (ID %2$s, C %3$s, OTHER VARCHAR); INSERT INTO %1$s "
                                    .formatted(table, key == null ? "INT" : key + " PRIMARY KEY", type),
                            ""));
        }

        /** Changes the value or one of its companions, to NULL or to another row's. */
        String tamper(Map<String, String> columns, Random random) {
            List<String> parts = columns.keySet().stream()
                    .filter(name -> name.startsWith("C"))
                    .toList();
            int part = random.nextInt(parts.size());
            String quote = "VARCHAR".equals(key) ? "'" : "";
            String value = IntStream.range(0, values.size())
                    .filter(other -> !values.get(other)
                                    .digested()
                                    .get(part)
                                    .equals(values.get(row).digested().get(part))
                            && random.nextInt(3) == 0)
                    .mapToObj(other -> "(SELECT " + parts.get(part) + " FROM " + table + " WHERE ID = " + quote + other
                            + quote + ")")
                    .findFirst()
                    .orElse("NULL");
            return "UPDATE " + table + " SET " + parts.get(part) + " = " + value + " WHERE ID = " + quote + row + quote;
        }
    }

    private static long rowsMended(Rig rig, String table) {
        return rig.entries(table)
                .filter(entry -> entry.at("/data/batch/mends").asBoolean())
                .mapToLong(entry -> entry.at("/data/batch/rows_added").asLong())
                .sum();
    }
}
