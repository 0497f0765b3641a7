package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Service;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IntakeTest {
    private static final String HEADER = "ID,NAME,TOTAL,PAID,PLACED_ON,SEEN_AT\n";
    private static final String ROW = "%d,\"Zoë, \"\"Z\"\"\",1234.5,true,2027-03-06,2027-03-06 22:00:00.25\n";
    private static final String SALES = """
            incoming:
              sales:
                target: raw.sales
                lag: 1s
                columns: {ID: int64, NAME: string, TOTAL: numeric, PAID: bool, PLACED_ON: date, SEEN_AT: timestamp}
            """;

    @Test
    void aFileAsPeopleSaveItGivesTheSameRowOrIsSetAsideWithItsCause(@TempDir Path folder) throws IOException {
        List<String> readable = List.of(
                HEADER + ROW,
                "\uFEFF" + (HEADER + ROW).replace("\n", "\r\n"),
                HEADER
                        + ROW.replace("1234.5", "1 234.5")
                                .replace(",2027-03-06,", ",\"March 6, 2027\",")
                                .replace("2027-03-06", "6-Mar-2027"),
                "Sales for March\n\n" + HEADER + "\n,,,,,\n" + ROW + HEADER,
                "id;Name;total;Paid;Placed on;seen at;\n%d;\"Zoë, \"\"Z\"\"\"; 1.234,50 ;YES;06.03.2027;2027-03-06T23:00:00.250000000+0100;\n",
                "SEEN_AT\tID\tNAME\tTOTAL\tPAID\tPLACED_ON\n2027/3/6 22:00:00.25 UTC\t%d.0\tZoë, \"Z\"\t1,234.5\t1\t2027-03-06 00:00:00\n",
                "{\"id\": %d, \"Name\": \"Zo\\u00eb, \\\"Z\\\"\", \"total\": 1234.50, \"paid\": true, \"placed_on\": \"2027-03-06\", \"seen_at\": \"2027-03-06T22:00:00.25Z\"}\n\n");
        Map<String, String> unreadable = Map.ofEntries(
                Map.entry(HEADER + ROW.replace("2027-03-06,", "06/03/2027,"), "`dates: dmy`"),
                Map.entry(HEADER + ROW.replace("1234.5", "\"1,234\""), "`decimal: point`"),
                Map.entry(HEADER + ROW.replace("1234.5", "0.1234567891"), "TOTAL has more digits"),
                Map.entry(HEADER + ROW.replace("1234.5", "private"), "TOTAL has a value that is not a number"),
                Map.entry(HEADER + ROW.replace(".25", ".2500001"), "SEEN_AT has a value that its type cannot hold"),
                Map.entry(HEADER + ROW + "7,private\n", "too few or too many cells"),
                Map.entry(HEADER.replace("PAID", "SETTLED") + ROW, "column SETTLED is not in raw.sales"),
                Map.entry("%d,name,private\n", "column number 1 is not in"),
                Map.entry(ROW, "Add a header"),
                Map.entry("[{\"id\": %d}]", "one object on each line"),
                Map.entry("{\"id\": %d}\n{\"id\": private\n", "not JSON"),
                Map.entry("PK\u0003\u0004 %d", "ZIP"),
                Map.entry("PAR1 cut off after %d", "footer"));
        try (Rig rig = Rig.serving(folder)) {
            rig.followClosely();
            rig.append(SALES);
            Supplier<List<JsonNode>> events = rig.listen("batches", "file.rejected");
            AtomicInteger id = new AtomicInteger();
            Map<String, String> causes = new HashMap<>();
            readable.forEach(text -> rig.drop("sales/" + id.incrementAndGet(), text.formatted(id.get())));
            rig.drop("sales/zipped.csv.gz", gzip((HEADER + ROW).formatted(id.incrementAndGet())));
            int good = id.get();
            unreadable.forEach((text, cause) -> {
                rig.drop("sales/" + id.incrementAndGet(), text.formatted(id.get()));
                causes.put("sales/" + id.get(), cause);
            });
            Map.of("sales/latin", StandardCharsets.ISO_8859_1, "sales/wide", StandardCharsets.UTF_16)
                    .forEach((name, charset) -> {
                        rig.drop(name, (HEADER + ROW).formatted(0).getBytes(charset));
                        causes.put(name, "UTF-8");
                    });
            Stream.of("sales/_SUCCESS", "sales/.part.crc", "other/file.csv")
                    .forEach(name -> rig.drop(name, "not for us"));

            JsonNode intake = rig.intake("sales", good + causes.size());
            assertThat(intake.get("set_aside"))
                    .allSatisfy(file -> assertThat(file.get("cause").asText())
                            .as("%s", file)
                            .contains(causes.getOrDefault(file.get("name").asText(), "is readable")));
            assertThat(rig.target("SELECT * FROM raw.sales"))
                    .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(1, good)
                            .mapToObj(row -> row + "|Zoë, \"Z\"|1234.5|true|2027-03-06|2027-03-06T22:00:00.250000Z")
                            .toList());
            assertThat(events.get()).hasSize(causes.size());
            assertThat(events.get() + rig.json("log", "--all").out()).doesNotContain("private");
            replayAndDiscard(rig, good);
        }
    }

    private static void replayAndDiscard(Rig rig, int good) {
        rig.source("CREATE TABLE ORDERS (ID INT)");
        rig.start().expect(0);
        assertThat(rig.cli("cutover", "run", "--execute").expect(1).err()).contains("files that are not loaded: sales");

        rig.append("    dates: dmy\n    decimal: point\n");
        rig.cli("replay", "sales").expect(1);
        assertThat(rig.target("SELECT COUNT(*), MAX(PLACED_ON), MIN(TOTAL) FROM raw.sales"))
                .containsExactly(good + 2 + "|2027-03-06|1234");
        assertThat(rig.cli("replay", "sales", "--discard").expect(0).err()).contains("Would give up 13 files");
        rig.cli("replay", "sales", "--discard", "--execute").expect(0);
        assertThat(rig.json("cutover", "check").expect(0).line("refusals")).startsWith("ok");
    }

    @Test
    void anOverwrittenNameLosesNoGenerationEvenWithoutNotifications(@TempDir Path folder) throws IOException {
        try (Rig rig = new Rig(folder)) {
            rig.followClosely();
            rig.append(SALES);
            Stream.of(1, 2, 2, 3).forEach(id -> rig.drop("sales/today.csv", (HEADER + ROW).formatted(id)));
            rig.serve(EnumSet.of(Service.GCS_LOADER));
            rig.intake("sales", 3);

            Stream.of(4, 1, 5).forEach(id -> rig.drop("sales/today.csv", (HEADER + ROW).formatted(id)));
            rig.intake("sales", 5);
            assertThat(rig.target("SELECT ID FROM raw.sales")).containsExactlyInAnyOrder("1", "2", "3", "4", "5");
            Rig.eventually(() -> assertThat(rig.get("storage", "/storage/v1/b/sandbox-staging/o")
                            .path("items"))
                    .isEmpty());
        }
    }

    @Test
    void theGeneratedTaskKeepsATableEqual(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.followClosely();
            rig.source("""
                    CREATE TABLE "Odd 'orders" (ID INT PRIMARY KEY, TOTAL NUMBER(12,2), RATIO FLOAT, AT TIMESTAMP_TZ, WALL TIMESTAMP_NTZ, DOC VARIANT, RAW BINARY);
                    INSERT INTO "Odd 'orders" SELECT 1, 19.99, 0.1, '2027-03-01 09:30:00.000001 +05:45', '2027-03-01 09:30:00.123456', PARSE_JSON('{"gift": "NA"}'), TO_BINARY('00FF');
                    INSERT INTO "Odd 'orders" (ID) VALUES (2), (3)""");
            rig.append("overrides: {'*': {target_table: orders}}\n");
            rig.append(
                    rig.json("generate", "unload", "public.\"Odd 'orders\"")
                                    .expect(0)
                                    .json()
                                    .get("settings")
                                    .asText() + "    lag: 1s\n");
            rig.source(rig.cli("generate", "unload", "public.\"Odd 'orders\"")
                    .expect(0)
                    .out());
            String run = "EXECUTE TASK SNOWMELT.\"PUBLIC_Odd 'orders_UNLOAD\"";
            rig.source(run);
            Rig.eventually(() -> assertThat(rig.cli("status").out()).contains("with 3 rows loaded"));
            rig.source(
                    "UPDATE \"Odd 'orders\" SET ID = 4 WHERE ID = 2; DELETE FROM \"Odd 'orders\" WHERE ID = 3; UPDATE \"Odd 'orders\" SET TOTAL = 5 WHERE ID = 1;"
                            + run);

            Rig.eventually(() -> assertThat(rig.cli("status").out()).contains("with 8 rows loaded"));
            assertThat(rig.target("SELECT * EXCEPT (UNLOADED_AT, RAW), TO_HEX(RAW) FROM PUBLIC.orders"))
                    .containsExactlyInAnyOrder(
                            "1|5|0.1|2027-03-01T03:45:00.000001Z|2027-03-01T09:30:00.123456|{\"gift\":\"NA\"}|00ff",
                            "4|null|null|null|null|null|null");
        }
    }

    @Test
    @Tag("long")
    void fiveThousandFilesBecomeAFewJobs(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.append(SALES.replace("lag: 1s", "lag: 20s"));
            long jobs = rig.cost("bigquery load jobs", () -> {
                Parallel.each(
                        IntStream.range(0, 5_000).boxed().toList(),
                        4,
                        id -> rig.drop("sales/" + id + ".csv", (HEADER + ROW).formatted(id)));
                rig.intake("sales", 5_000);
            });
            assertThat(rig.target("SELECT COUNT(*), COUNT(DISTINCT ID) FROM raw.sales"))
                    .containsExactly("5000|5000");
            assertThat(jobs).isLessThan(10);
        }
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
