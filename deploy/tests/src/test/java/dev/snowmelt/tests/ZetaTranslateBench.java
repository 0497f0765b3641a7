package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.sql.translate.Finding;
import dev.snowmelt.sql.translate.Translation;
import dev.snowmelt.sql.translate.Translator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code bench translate CORPUS}: our translator and sqlglot's before one judge. */
public final class ZetaTranslateBench {
    private static final String QUERIES = "select|create_view|ctas|insert|update|delete|merge";
    private static final int FILES = 10_000;

    private final Translator translator = new Translator();
    private final Bench bench;
    private final Path folder;

    private ZetaTranslateBench(Bench bench, Path folder) {
        this.bench = bench;
        this.folder = folder;
    }

    public static void main(String[] arguments) throws Exception {
        Bench.measure((bench, folder) -> {
            ZetaTranslateBench run = new ZetaTranslateBench(bench, folder);
            List<JsonNode> corpus = records(Path.of(arguments[1]));
            List<String> texts =
                    corpus.stream().map(record -> record.get("sql").asText()).toList();
            run.speed(texts);
            run.wholeProcess(texts);
            run.coverage(corpus, run.peer(texts));
            run.meanings();
        });
    }

    private void coverage(List<JsonNode> corpus, List<JsonNode> peer) {
        Map<String, Integer> counts = new HashMap<>();
        Map<String, Integer> obstacles = new HashMap<>();
        for (int place = 0; place < corpus.size(); place++) {
            JsonNode record = corpus.get(place);
            JsonNode theirs = peer.get(place);
            String input = record.get("sql").asText();
            String group = record.path("kind").asText("select").matches(QUERIES) ? "queries" : "others";
            Function<String, Optional<String>> judge = output -> ZetaJudge.fault(
                    input,
                    output,
                    texts(theirs.path("tables")),
                    group.equals("queries") ? texts(theirs.path("columns")) : List.of());
            Translation ours = translator.translate(input);
            counts.merge(group, 1, Integer::sum);
            if (ours.status() == Translation.Status.TRANSLATED) {
                Optional<String> fault = judge.apply(ours.sql());
                fault.ifPresent(reason ->
                        System.out.println("  " + record.get("id").asText() + " is marked translated, but " + reason));
                counts.merge(fault.isEmpty() ? "our " + group : "our false", 1, Integer::sum);
            } else if (group.equals("queries")) {
                obstacles.merge(
                        ours.findings().stream()
                                .filter(finding -> finding.severity() != Finding.Severity.ASSUMED)
                                .findFirst()
                                .orElseThrow()
                                .advice(),
                        1,
                        Integer::sum);
            }
            if (theirs.hasNonNull("sql")) {
                counts.merge(
                        judge.apply(theirs.get("sql").asText()).isEmpty() ? "their " + group : "their false",
                        1,
                        Integer::sum);
            }
        }
        ToIntFunction<String> count = name -> counts.getOrDefault(name, 0);
        double queries = count.applyAsInt("queries");
        for (String group : List.of("queries", "others")) {
            System.out.printf(
                    Locale.ROOT,
                    "%n%d %s: snowmelt passes %d, sqlglot %d",
                    count.applyAsInt(group),
                    group.equals("queries") ? "queries, views, CTAS and DML" : "other statements",
                    count.applyAsInt("our " + group),
                    count.applyAsInt("their " + group));
        }
        System.out.printf(
                Locale.ROOT,
                "%n  sqlglot gives %d without an error that fail the judge. Our commonest advice:%n",
                count.applyAsInt("their false"));
        obstacles.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(6)
                .forEach(advice -> System.out.printf(Locale.ROOT, "  %5d %s%n", advice.getValue(), advice.getKey()));
        bench.atLeast("percent that pass", 100 * count.applyAsInt("our queries") / queries, 95);
        bench.atMost(
                "our failures for each of sqlglot's",
                (queries - count.applyAsInt("our queries")) / (queries - count.applyAsInt("their queries")),
                1.0 / 3);
        bench.atMost("marked translated, and fail the judge", count.applyAsInt("our false"), 0);
    }

    private void speed(List<String> texts) throws IOException {
        Timed theirs = sqlglot("speed", lines(texts).toString());
        double best = Double.MAX_VALUE;
        long written = 0;
        for (int round = 0; round < 150; round++) {
            long start = System.nanoTime();
            written = texts.stream()
                    .mapToLong(text -> translator.translate(text).sql().length())
                    .sum();
            best = Math.min(best, (System.nanoTime() - start) / 1e9);
        }
        System.out.printf(
                Locale.ROOT,
                "%nStatements a second on one thread, best round: snowmelt %,.0f (%,d characters a round); sqlglot %s",
                texts.size() / best,
                written,
                theirs.output());
        bench.atLeast("times sqlglot's rate", texts.size() / best / theirs.number("rate=(\\d+)"), 10);
    }

    private void wholeProcess(List<String> texts) throws IOException {
        Path in = Files.createDirectory(folder.resolve("in"));
        for (int file = 0; file < FILES; file++) {
            Files.writeString(in.resolve(file + ".sql"), texts.get(file % texts.size()));
        }
        Timed theirs = sqlglot("folder", "in", "theirs");
        Timed ours = Timed.run(folder, Rig.ROOT.resolve("snowmelt").toString(), "translate", "in", "--out", "ours");
        assertThat(ours.status()).as(ours.output()).isLessThan(2);
        System.out.printf(
                Locale.ROOT,
                "%n%,d files, both on every core: snowmelt %.1f s, sqlglot %.1f s%n",
                FILES,
                ours.seconds(),
                theirs.seconds());
        bench.atLeast("times faster as a whole process", theirs.seconds() / ours.seconds(), 5);
    }

    private void meanings() throws IOException {
        List<ZetaMeaningsCheck.Meaning> meanings = ZetaMeaningsCheck.meanings().toList();
        List<JsonNode> peer =
                peer(meanings.stream().map(ZetaMeaningsCheck.Meaning::sql).toList());
        long ours = meanings.stream()
                .filter(meaning -> {
                    Translation translation = translator.translate(meaning.sql());
                    return translation.status() == Translation.Status.TRANSLATED && meaning.isKeptBy(translation.sql());
                })
                .count();
        long theirs = IntStream.range(0, meanings.size())
                .filter(place -> peer.get(place).hasNonNull("sql")
                        && meanings.get(place)
                                .isKeptBy(peer.get(place).get("sql").asText()))
                .count();
        System.out.printf(
                Locale.ROOT,
                "%n%d meanings, which our translator was built against: snowmelt keeps %d, sqlglot %d%n",
                meanings.size(),
                ours,
                theirs);
        bench.atLeast("meanings kept", (double) ours, Math.max(300, meanings.size()));
    }

    private List<JsonNode> peer(List<String> texts) throws IOException {
        sqlglot("records", lines(texts).toString(), "answers.jsonl");
        return records(folder.resolve("answers.jsonl"));
    }

    private Path lines(List<String> texts) throws IOException {
        return Files.write(
                folder.resolve("questions.jsonl"),
                texts.stream().map(sql -> Json.text(Map.of("sql", sql))).toList());
    }

    private Timed sqlglot(String... arguments) {
        return Timed.run(
                        folder,
                        Stream.concat(
                                        Stream.of(
                                                        ".ci/tools/sqlglot/bin/python",
                                                        "deploy/tests/peers/sqlglot_translate.py")
                                                .map(path ->
                                                        Rig.ROOT.resolve(path).toString()),
                                        Stream.of(arguments))
                                .toArray(String[]::new))
                .expect(0);
    }

    private static List<JsonNode> records(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> !line.isBlank())
                .map(line -> Json.read(line.getBytes(UTF_8), JsonNode.class))
                .toList();
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
