package dev.snowmelt.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.sandbox.files.CsvHints;
import dev.snowmelt.sandbox.snowflake.Importer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sandbox is as awkward as the real services are documented to be. These are the traps that the product avoids. */
class SandboxTest {
    @TempDir
    static Path folder;

    private static Rig rig;

    @BeforeAll
    static void start() throws IOException {
        rig = new Rig(folder);
        rig.source("CREATE STAGE OUT URL = 'gcs://sandbox-staging/plain/' STORAGE_INTEGRATION = SANDBOX_GCS");
        rig.cli("sql", "target", "CREATE SCHEMA PUBLIC").expect(0);
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            SELECT 1 / 3, 99999999999999999999999999999999999999 - 1, 1.50::NUMBER(5,3)::VARCHAR => 0.333333|99999999999999999999999999999999999998|1.500
            SELECT '9999-12-31 23:59:59.999999999'::TIMESTAMP_NTZ::VARCHAR => 9999-12-31 23:59:59.999
            SELECT DATE_PART(EPOCH_NANOSECOND, '9999-12-31 23:59:59.999999999'::TIMESTAMP_NTZ) => 253402300799999999999
            SELECT '2024-07-01 12:00'::TIMESTAMP_LTZ = '2024-07-01 21:00 +02:00'::TIMESTAMP_TZ => TRUE
            SELECT TO_JSON(ARRAY_CONSTRUCT(NULL, 1.23::FLOAT)), PARSE_JSON('{"a":{"b":[5]}}'):a.b[0]::INT + 1 => [undefined,1.230000000000000e+00]|6
            SELECT SUM(f.VALUE::INT) FROM (SELECT [1, 2] AS A) t, LATERAL FLATTEN(INPUT=>t.A) f => 3
            WITH t (N) AS (VALUES (1), (2), (2)) SELECT N, COUNT(*) AS C FROM t GROUP BY 1 QUALIFY ROW_NUMBER() OVER (ORDER BY C DESC) = 1 => 2|2
            SELECT 'a' COLLATE 'en-ci' = 'A', GREATEST(1, NULL) => TRUE|null
            """)
    void snowflakeAnswers(String sql, String row) {
        assertThat(rig.rows("source", sql)).containsExactly(row);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            source => COPY INTO @OUT FROM (SELECT CURRENT_TIMESTAMP()) FILE_FORMAT = (TYPE = PARQUET) => not supported for unloading
            source => SELECT SOUNDEX('a') => does not support the function SOUNDEX
            source => SELECT 'abc'::VARCHAR(2) => too long
            source => SELECT 1 / 0 => Division by zero
            target => SELECT IF(FALSE, 1, ERROR('stop')) => stop
            target => SELECT JSON '1' = JSON '1' => cannot be compared
            target => SELECT PARSE_JSON('0.12345678901234567890123') => cannot round-trip
            target => SELECT DATETIME '2024-01-01 00:00:00.000000001' => Could not cast
            target => SELECT BIGNUMERIC '1e38' => 38 digits
            target => SELECT 1 || 'a' => cannot be used as STRING
            target => CREATE TABLE F (X FLOAT64) CLUSTER BY X => not supported for clustering
            target => CREATE TABLE D PARTITION BY D AS SELECT DATE '2000-01-01' + n AS D FROM UNNEST(GENERATE_ARRAY(0, 4000)) AS n => Too many partitions
            target => BEGIN TRANSACTION; CREATE TABLE X (A INT64) => not supported in a transaction
            """)
    void refuses(String side, String sql, String message) {
        assertThat(rig.cli("sql", side, sql).expect(1).err()).contains(message);
    }

    @Test
    void aStreamGivesNetChangesAndMovesOnlyWithACommit() {
        rig.source("""
                CREATE TABLE S (ID INT, V VARCHAR); INSERT INTO S VALUES (1, 'a'), (2, 'b'); CREATE STREAM CHANGES_OF_S ON TABLE S;
                MERGE INTO S USING (VALUES (1, 'A'), (3, 'c'), (4, 'd')) AS n (ID, V) ON S.ID = n.ID
                WHEN MATCHED THEN UPDATE SET V = n.V WHEN NOT MATCHED THEN INSERT VALUES (n.ID, n.V);
                DELETE FROM S WHERE ID = 4;
                CREATE TABLE SINK (ID INT);
                BEGIN; INSERT INTO SINK SELECT ID FROM CHANGES_OF_S; ROLLBACK""");
        String changes = "SELECT ID, V, METADATA$ACTION, METADATA$ISUPDATE FROM CHANGES_OF_S";

        assertThat(rig.rows("source", changes))
                .containsExactlyInAnyOrder("1|a|DELETE|TRUE", "1|A|INSERT|TRUE", "3|c|INSERT|FALSE");
        rig.source("INSERT INTO SINK SELECT ID FROM CHANGES_OF_S WHERE FALSE");
        assertThat(rig.rows("source", changes)).isEmpty();
        assertThat(rig.rows("source", "SELECT * FROM SINK")).isEmpty();
    }

    @Test
    void aTableTakesFiveUpdatesInTenSeconds() {
        String script = IntStream.range(0, 4)
                .mapToObj(i -> "ALTER TABLE BUSY ADD COLUMN C" + i + " INT64")
                .collect(joining("; ", "CREATE TABLE BUSY (A INT64); ", ""));

        rig.cli("sql", "target", script).expect(0);
        Context context = rig.stack.deployment().context("test");
        assertThatThrownBy(() -> context.target()
                        .tables()
                        .adopt(new Names("m", "r", new TableName("D", "S", "T")), new TargetName("PUBLIC", "BUSY")))
                .hasMessageContaining("rateLimitExceeded");
    }

    @Test
    void filesBecomeTables(@TempDir Path files) throws IOException {
        Path csv = Files.writeString(
                files.resolve("Price list.csv"),
                "\uFEFFPrices\r\n\r\nitem;Price;since;zip\r\nnut;1.234,50;31.01.2024;01067\r\n;;;\r\n\"a;b\";NA;;10115\r\n");
        Importer importer = rig.stack.sandbox().importer();

        assertThat(importer.load(csv, CsvHints.NONE).columns())
                .containsExactly("ITEM VARCHAR", "PRICE NUMBER(18,2)", "SINCE DATE", "ZIP VARCHAR");
        assertThat(rig.rows("source", "SELECT * FROM PRICE_LIST"))
                .containsExactly("nut|1234.50|2024-01-31|01067", "a;b|null|null|10115");

        // The plain unload is our source of a Parquet file, and it cuts timestamps to milliseconds.
        String name = rig.rows(
                        "source",
                        "COPY INTO @OUT FROM (SELECT PRICE, '2024-01-01 00:00:00.123456'::TIMESTAMP_NTZ AS T FROM PRICE_LIST WHERE ITEM = 'nut')"
                                + " FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE DETAILED_OUTPUT = TRUE")
                .get(0)
                .replaceAll("\\|.*", "");
        Path parquet = Files.write(
                files.resolve("unloaded.parquet"),
                rig.stack
                        .deployment()
                        .context("test")
                        .staging()
                        .read("plain/" + name)
                        .orElseThrow());
        importer.load(parquet, CsvHints.NONE);
        assertThat(rig.rows("source", "SELECT * FROM UNLOADED"))
                .containsExactly("1234.50|2024-01-01 00:00:00.123000000");
    }

    @Test
    void theDriverLogsInWithAKeyPair() throws Exception {
        KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
        keys.initialize(2048);
        Files.writeString(
                folder.resolve("key.p8"),
                "-----BEGIN PRIVATE KEY-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(
                                        keys.generateKeyPair().getPrivate().getEncoded())
                        + "\n-----END PRIVATE KEY-----\n");
        rig.configure(text -> text.replace("token: file:sandbox-token", "private_key: file:key.p8"));
        try {
            assertThat(rig.rows("source", "SELECT CURRENT_USER()")).containsExactly("SNOWMELT");
        } finally {
            rig.configure(text -> text.replace("private_key: file:key.p8", "token: file:sandbox-token"));
        }
    }
}
