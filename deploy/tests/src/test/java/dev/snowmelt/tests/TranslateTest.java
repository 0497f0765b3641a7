package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.operator.setup.OwnFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TranslateTest {
    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void eachRecordGetsAnAnswerWhateverTheOthersAre() throws IOException {
        Path records = write("in.jsonl", """
                \uFEFF{"id": "a", "sql": "select iff(x, 1, 2) from t"}\r

                {"id": 7, "sql": "select hash(x) from t"}
                not JSON
                """);

        List<JsonNode> answers = Rig.run("translate", "--json", records.toString())
                .expect(1)
                .out()
                .lines()
                .map(line -> Json.read(line.getBytes(UTF_8), JsonNode.class))
                .toList();

        assertThat(answers)
                .extracting(
                        answer -> answer.get("id") + " " + answer.get("status").asText())
                .containsExactly("\"a\" translated", "7 review", "4 refused");
        assertThat(answers.get(0).get("sql").asText()).isEqualTo("SELECT IF(X, 1, 2)\nFROM T;");
        assertThat(answers.get(1).at("/findings/0").propertyStream().map(Map.Entry::getKey))
                .containsExactly("severity", "line", "column", "message", "advice");
    }

    @Test
    void aFolderSharesItsTypesAndEditedOutputIsKept() throws IOException {
        write("in/tables.SQL", "create table db.s.t (a int, b int)");
        write("in/=views/ratio.sql", "select a / b, hash(a) from db.s.t");
        Files.write(folder.resolve("in/wide.sql"), "select 1".getBytes(StandardCharsets.UTF_16));
        String[] command = {
            "translate",
            folder.resolve("in").toString(),
            "--out",
            folder.resolve("out").toString(),
            "--dataset",
            "{database}_{schema}"
        };

        assertThat(Rig.run(command).expect(1).err()).contains("1 translated, 1 to review, 1 refused.");
        assertThat(folder.resolve("out/=views/ratio.sql"))
                .content()
                .contains("ROUND(CAST(A AS BIGNUMERIC) / B, 6)", "FROM DB_S.T");
        assertThat(folder.resolve("out/review-queue.csv"))
                .content(UTF_8)
                .contains("\"'=views/ratio.sql\"", "not UTF-8");

        write("out/=views/ratio.sql", "mended by hand");
        write("in/tables.SQL", "create table db.s.t (a int, b int, c date)");
        assertThat(Rig.run(command).expect(1).err()).contains("edited them: =views/ratio.sql.");
        assertThat(folder.resolve("out/=views/ratio.sql")).hasContent("mended by hand");
        assertThat(folder.resolve("out/tables.SQL")).content().contains("C DATE");
    }

    @Test
    void aDbtProjectComesOverWithoutItsCredentials() throws IOException {
        write("in/dbt_project.yml", "name: shop\n");
        write("in/profiles.yml", "password: sample\n");
        write("in/target/compiled.sql", "select 1");
        write("in/models/a.sql", "select nvl(x, 0) as x from {{ source('raw', 'a') }}");

        Rig.run(
                        "translate",
                        folder.resolve("in").toString(),
                        "--out",
                        folder.resolve("out").toString())
                .expect(0);

        assertThat(folder.resolve("out").toFile().list())
                .containsExactlyInAnyOrder(
                        "dbt_project.yml", "models", "review-queue.csv", "review-queue.html", OwnFiles.RECORD);
        assertThat(folder.resolve("out/models/a.sql"))
                .hasContent("SELECT IFNULL(X, 0) AS X\nFROM {{ source('raw', 'a') }}");
    }

    @Test
    void verifyComparesResultsAndRunsNothingThatWrites() throws IOException {
        try (Rig rig = Rig.serving(folder.resolve("sandbox"))) {
            rig.onlyOnCommand();
            rig.source("""
                    CREATE TABLE T (ID INT, PRICE NUMBER(8,2), NOTE VARCHAR, SEEN TIMESTAMP_NTZ(6), SENT TIMESTAMP_LTZ(6), DOC VARIANT, OK BOOLEAN);
                    INSERT INTO T SELECT 1, 1.50, '1.50', '2024-01-01 10:00:00.5', '2024-01-01 10:00 +02:00', PARSE_JSON('{"b":1,"a":[2.5]}'), TRUE""");
            rig.start().expect(0);
            String script = write(
                            "q.sql",
                            "delete from t;\nselect * from t;\ncreate view v as select price * 7 as p, iff(ok, id, 0) as i from t")
                    .toString();

            assertThat(rig.cli("translate", "--verify", script).expect(0).err()).contains("on both warehouses: 2.");

            rig.tamper("UPDATE T SET NOTE = '1.5' WHERE TRUE");
            assertThat(rig.cli("translate", "--verify", script).expect(1).err())
                    .contains(
                            "q.sql:2:1: review: The results differ: 1 row only in Snowflake and 1 only in BigQuery, in NOTE.");
            assertThat(rig.rows("source", "SELECT ID FROM T")).containsExactly("1");
        }
    }

    @Test
    void googlesFindingsJoinTheReportAndNoSecretIsSent() throws IOException {
        HttpServer google = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        try (Rig rig = Rig.unrecorded(folder.resolve("sandbox"))) {
            List<String> received = new CopyOnWriteArrayList<>();
            google.createContext("/v2/projects/sandbox/locations/", exchange -> {
                String answer = "{\"state\": \"COMPLETED\", \"tasks\": {\"snowmelt\": {\"state\": \"SUCCEEDED\"}}}";
                if (exchange.getRequestMethod().equals("POST")) {
                    JsonNode details =
                            Json.MAPPER.readTree(exchange.getRequestBody()).at("/tasks/snowmelt/translation_details");
                    String out = details.get("target_base_uri").asText().replace("gs://sandbox-staging/", "");
                    received.addAll(staged(rig));
                    Map.of(
                                    "/0.sql",
                                    "SELECT 2",
                                    "/translation_report.csv",
                                    "FileName,ScriptLine,ScriptColumn,Severity,Category,Message\n0.sql,1,8,ERROR,NoSuchFunction,\"No f, sorry\"\n")
                            .forEach((name, text) -> rig.send(
                                    "POST",
                                    "storage",
                                    "/upload/storage/v1/b/sandbox-staging/o?uploadType=media&name=" + out + name,
                                    text.getBytes(UTF_8)));
                    answer = "{\"name\": \"projects/sandbox/locations/us/workflows/1\"}";
                }
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(answer.getBytes(UTF_8));
                exchange.close();
            });
            google.start();
            rig.configure(text -> text.replaceFirst(
                    "( +)pubsub:",
                    "$1bigquerymigration: http://127.0.0.1:"
                            + google.getAddress().getPort() + "\n$0"));
            write("in/a.sql", "select f(1)");
            write("in/b.sql", "create user u password = 'hunter2-sample'");

            Rig.Run run = rig.cli(
                            "translate",
                            "--engine",
                            "google",
                            folder.resolve("in").toString())
                    .expect(1);

            assertThat(run.out()).contains("SELECT 2");
            assertThat(run.err())
                    .contains("a.sql:1:8: review: No f, sorry", "b.sql:1:15: refused: This looks like a secret")
                    .doesNotContain("hunter2");
            assertThat(received).singleElement().asString().endsWith("/in/0.sql");
            assertThat(staged(rig)).isEmpty();
        } finally {
            google.stop(0);
        }
    }

    private static List<String> staged(Rig rig) {
        return rig.get("storage", "/storage/v1/b/sandbox-staging/o").findValuesAsText("name");
    }
}
