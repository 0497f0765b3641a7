package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs every script in {@code cases} side by side in one schema: up to its first {@code -- step}, then {@code start},
 * then a sync after each step. Its {@code rows}, {@code refused} and {@code tamper} lines must then hold. The
 * expected results are model-labelled, from the vendors' documentation.
 */
class CasesTest {
    private record Case(String text) {
        List<String> steps() {
            return List.of(text.split("(?m)^-- step$", -1));
        }

        List<String> lines(String kind) {
            String prefix = "-- " + kind + ": ";
            return text.lines()
                    .filter(line -> line.startsWith(prefix))
                    .map(line -> line.substring(prefix.length()))
                    .toList();
        }

        Stream<JsonNode> expected(String kind) {
            return lines(kind).stream().map(line -> Json.read(line.getBytes(UTF_8), JsonNode.class));
        }
    }

    @Test
    void everyCaseHolds(@TempDir Path folder) throws IOException {
        run("America/St_Johns", false, folder);
    }

    @Test
    @Tag("long")
    void everyCaseHoldsInAnotherZoneAndEachTamperingIsCaughtAndRepaired(@TempDir Path folder) throws IOException {
        run("Pacific/Kiritimati", true, folder);
    }

    private static void run(String zone, boolean tampering, Path folder) throws IOException {
        List<Case> cases = cases();
        TimeZone original = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try (Rig rig = Rig.serving(folder)) {
            rig.onlyOnCommand();
            for (int step = 0;
                    step
                            < cases.stream()
                                    .mapToInt(each -> each.steps().size())
                                    .max()
                                    .orElseThrow();
                    step++) {
                int index = step;
                rig.source(cases.stream()
                        .filter(each -> each.steps().size() > index)
                        .map(each -> each.steps().get(index))
                        .collect(joining("\n", "ALTER SESSION SET TIMEZONE = '" + zone + "';\n", "")));
                if (step == 0) {
                    checkPlan(rig.json("plan").expect(1), cases);
                }
                (step == 0 ? rig.start() : rig.json("sync")).expect(1);
            }
            checkTables(rig, cases);
            if (tampering) {
                checkTampering(rig, cases);
            }
        } finally {
            TimeZone.setDefault(original);
        }
    }

    private static void checkPlan(Rig.Run plan, List<Case> cases) {
        cases.stream()
                .filter(each -> each.steps().size() == 1)
                .flatMap(each -> each.expected("refused"))
                .forEach(expected ->
                        checkRefusal(plan.table(expected.get("table").asText()), expected));
        assertThat(plan.table("JSON_WIDE_NUMBERS").at("/columns/1/why").asText())
                .contains("kept as text", "wide number");
        assertThat(plan.table("UNDEFINED_IN_ARRAY").at("/columns/1/why").asText())
                .contains("kept as text", "undefined");
        assertThat(plan.table("MANY_DAYS").at("/partitioning/grain").asText()).isEqualTo("month");
        assertThat(plan.table("ILLEGAL_NAMES").get("message").asText())
                .contains("rename: {\"net.amount\": \"net_amount\"}", "prefix _FILE_");
        assertThat(plan.table("PAST_9999_DATE").get("message").asText())
                .contains("out of range")
                .doesNotContain("20245");
    }

    private static void checkRefusal(JsonNode entry, JsonNode expected) {
        assertThat(entry.get("state").asText()).as("%s", entry).isEqualTo("refused");
        expected.get("names")
                .forEach(name -> assertThat(entry.get("message").asText()).contains(name.asText()));
    }

    private static void checkTables(Rig rig, List<Case> cases) {
        Rig.Run proof = rig.json("reconcile").expect(1);
        cases.stream().flatMap(each -> each.expected("refused")).forEach(expected -> {
            checkRefusal(proof.table(expected.get("table").asText()), expected);
            assertThat(proof.table(expected.get("table").asText())
                            .get("verdict")
                            .asText())
                    .isEqualTo("not-checked");
        });
        SoftAssertions.assertSoftly(softly -> cases.stream()
                .flatMap(each -> each.expected("rows"))
                .forEach(expected -> {
                    String table = expected.get("table").asText();
                    Map<String, String> columns = new LinkedHashMap<>();
                    expected.get("columns")
                            .properties()
                            .forEach(column -> columns.put(
                                    column.getKey(), column.getValue().asText()));
                    softly.assertThat(proof.table(table).get("verdict").asText())
                            .as("%s", proof.table(table))
                            .isEqualTo("match");
                    softly.assertThat(rig.columns("PUBLIC", table)).as(table).containsExactlyEntriesOf(columns);
                    if (!rig.columns("PUBLIC", table).equals(columns)) {
                        return;
                    }
                    if (expected.has("count")) {
                        softly.assertThat(Values.stored(rig, table, columns))
                                .as(table)
                                .hasSize(expected.get("count").asInt());
                    } else {
                        softly.assertThat(Values.stored(rig, table, columns))
                                .as(table)
                                .containsExactlyInAnyOrderElementsOf(Values.rows(columns, expected.get("rows")));
                    }
                }));
        assertThat(rig.target("SELECT MIN(ON_DAY), MAX(ON_DAY), MIN(QTY), MAX(QTY) FROM MANY_DAYS"))
                .containsExactly("1996-01-01|2024-09-29|2|2");
    }

    /** One tamper for each table at a time, and each on a target that has been repaired. */
    private static void checkTampering(Rig rig, List<Case> cases) {
        Map<String, Deque<String>> tampers = cases.stream()
                .flatMap(each -> each.lines("tamper").stream())
                .collect(Collectors.groupingBy(
                        sql -> sql.replaceFirst("(UPDATE|INSERT INTO|DELETE FROM) (\\w+).*", "$2"),
                        Collectors.toCollection(ArrayDeque::new)));
        assertThat(tampers).isNotEmpty();
        while (!tampers.isEmpty()) {
            Map<String, String> round = new TreeMap<>();
            tampers.forEach((table, statements) -> round.put(table, statements.pop()));
            tampers.values().removeIf(Deque::isEmpty);
            round.values().forEach(sql -> rig.cli("sql", "target", sql).expect(0));
            Rig.Run caught = rig.json(Stream.concat(Stream.of("reconcile"), round.keySet().stream())
                            .toArray(String[]::new))
                    .expect(1);
            round.forEach((table, sql) -> {
                assertThat(caught.verdict(table)).as(sql).isEqualTo("differs full");
                assertThat(caught.table(table).at("/proof/differences/results"))
                        .as("%s", caught.table(table))
                        .hasSize(1);
            });
            assertThat(rig.json("repair", "--execute").expect(0).json().get("tables"))
                    .hasSize(round.size());
        }
    }

    private static List<Case> cases() throws IOException {
        List<Case> cases = new ArrayList<>();
        try (Stream<Path> files = Files.list(Rig.ROOT.resolve("deploy/tests/src/test/resources/cases"))) {
            for (Path file : files.sorted().toList()) {
                cases.add(new Case(Files.readString(file)));
            }
        }
        return cases;
    }
}
