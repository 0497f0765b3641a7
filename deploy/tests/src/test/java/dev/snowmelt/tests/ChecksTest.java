package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that dbt rebuilds, or that a feed writes on both sides, are compared within stated tolerances. */
class ChecksTest {
    @Test
    void comparesSchemasCountsKeysAndAggregates(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.source("""
                    CREATE SCHEMA MARTS;
                    CREATE TABLE MARTS.SALES (ID INT, REGION VARCHAR, TOTAL NUMBER(12,2), RATIO FLOAT, PAID BOOLEAN, SOLD_AT TIMESTAMP_TZ, BORN DATE, DOC VARIANT);
                    INSERT INTO MARTS.SALES SELECT N, CASE MOD(N, 3) WHEN 0 THEN 'north' WHEN 1 THEN 'south' END, 10.25, 0.1::FLOAT * N, N < 5,
                      '2027-01-01 05:45:00.000001999 +05:45', '1970-01-01', PARSE_JSON('{}') FROM (SELECT SEQ4() AS N FROM TABLE(GENERATOR(ROWCOUNT => 300)))""");
            rig.tamper("""
                    CREATE SCHEMA marts;
                    CREATE TABLE marts.sales AS SELECT n AS id, CASE MOD(n, 3) WHEN 0 THEN 'north' WHEN 1 THEN 'south' END AS area, NUMERIC '10.25' AS total,
                      n / 10 AS ratio, n < 5 AS paid, TIMESTAMP '2027-01-01 00:00:00.000001' AS sold_at, DATE '1970-01-01' AS born, JSON '{}' AS doc, 'kafka' AS loaded_by
                    FROM UNNEST(GENERATE_ARRAY(0, 299)) AS n;
                    CREATE TABLE marts.off AS SELECT * FROM marts.sales WHERE id <> 7 UNION ALL SELECT * FROM marts.sales WHERE id = 10;
                    UPDATE marts.off SET total = total + 0.01, born = DATE '1980-02-03' WHERE id = 3""");
            rig.append("""
                    checks:
                      equal: &sales
                        source: marts.sales
                        target: marts.sales
                        key: [id]
                        group_by: [region]
                        rename: {REGION: area}
                        exclude: [loaded_by]
                        personal: [born]
                        tolerance: {columns: {ratio: 1e-12}}
                      strict: {<<: *sales, target: marts.off}
                      lenient:
                        <<: *sales
                        target: marts.off
                        aggregates: {BORN: [count], ID: []}
                        tolerance: {keys: 1%, values: 0.01, columns: {RATIO: 0.1%}}
                      shape: {source: marts.sales, target_query: "SELECT CAST(id AS STRING) AS id, 1 AS more FROM marts.sales;"}
                      query:
                        source_query: SELECT REGION, COUNT(*) AS N FROM MARTS.SALES GROUP BY 1 -- by region
                        target_query: SELECT area AS region, COUNT(*) AS n FROM marts.sales WHERE area IS NOT NULL GROUP BY 1
                        group_by: ["*"]
                      empty: {source_query: SELECT ID FROM MARTS.SALES WHERE FALSE, target_query: SELECT id FROM marts.sales WHERE FALSE, key: [ID]}
                      typo: {<<: *sales, key: [idd]}
                      absent: {source: marts.sales, target: marts.nowhere}
                    """);
            rig.start().expect(0);

            Rig.Run run = rig.json("reconcile", "--show").expect(1);

            Function<String, String> said =
                    check -> run.table(check).get("verdict").asText() + " "
                            + run.table(check).at("/proof/message").asText();
            assertThat(Stream.of("equal", "lenient", "empty").map(said)).containsOnly("within-tolerance ");
            assertThat(run.table("equal").at("/proof/source/rows").asInt()).isEqualTo(300);
            assertThat(run.table("equal").at("/proof/basis/compared").toString())
                    .contains("\"ID\":\"key, count, sum, min, max\"", "\"REGION\":\"group\"", "\"DOC\":\"count\"");
            assertThat(run.table("lenient").at("/proof/basis/tolerances").toString())
                    .contains("keys: 1%", "values: 0.01", "RATIO: 0.1%");
            assertThat(said.apply("strict"))
                    .contains(
                            "differs", "lacks 1 key, and has 1 extra", "in 2 groups", "total#sum (1)", "born#max (1)");
            assertThat(run.table("strict").get("samples").toString())
                    .contains("\"area\":\"north\"", "1025.01", "[masked]", "\"id\":\"7\"")
                    .doesNotContain("1980");
            assertThat(said.apply("shape"))
                    .contains(
                            "differs",
                            "ID is NUMBER(38,0) in the source and STRING",
                            "lacks REGION",
                            "only the target has more");
            assertThat(said.apply("query")).contains("differs", "source has 3 rows", "lacks 1 group");
            assertThat(said.apply("typo")).contains("not-checked", "`key` names idd");
            assertThat(said.apply("absent")).contains("not-checked", "nowhere");
            assertThat(rig.json("log", "--all").out()).doesNotContain("north", "1980-02");
            Rig.eventually(() -> assertThat(rig.rows("source", "SHOW TABLES IN SCHEMA SNOWMELT"))
                    .isEmpty());
            rig.json("reconcile", "equal").expect(0);
        }
    }
}
