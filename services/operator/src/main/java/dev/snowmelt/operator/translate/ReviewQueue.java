package dev.snowmelt.operator.translate;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Page;
import dev.snowmelt.operator.view.Spreadsheet;
import dev.snowmelt.sql.translate.Finding;
import dev.snowmelt.sql.translate.Translation;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every finding of a run, the gravest first. */
public record ReviewQueue(List<Entry> entries, Map<Translation.Status, Long> counts) {
    public static final String FILE = "review-queue.csv";

    public record Entry(String input, Finding finding) {}

    public static ReviewQueue of(List<SqlFile> files, List<Outcome> outcomes) {
        return new ReviewQueue(
                IntStream.range(0, files.size())
                        .boxed()
                        .flatMap(place -> outcomes.get(place).findings().stream()
                                .map(finding -> new Entry(files.get(place).name(), finding)))
                        .sorted(Comparator.comparing(
                                        (Entry entry) -> entry.finding().severity())
                                .reversed())
                        .toList(),
                outcomes.stream().collect(Collectors.groupingBy(Outcome::status, Collectors.counting())));
    }

    public boolean needsWork() {
        return counts.keySet().stream().anyMatch(status -> status != Translation.Status.TRANSLATED);
    }

    public String summary() {
        return Stream.of(Translation.Status.values())
                .map(status -> Words.count(counts.getOrDefault(status, 0L)) + " "
                        + (status == Translation.Status.REVIEW ? "to review" : Json.label(status)))
                .collect(joining(", ", "", "."));
    }

    public Stream<String> lines() {
        return entries.stream()
                .map(entry -> entry.input() + ":" + entry.finding().line() + ":"
                        + entry.finding().column() + ": "
                        + Json.label(entry.finding().severity()) + ": "
                        + entry.finding().message() + " " + entry.finding().advice());
    }

    public Map<String, String> files() {
        List<List<String>> table = Stream.concat(
                        Stream.of(List.of("Severity", "Input", "Line", "Column", "Finding", "Advice")),
                        entries.stream()
                                .map(entry -> List.of(
                                        Json.label(entry.finding().severity()),
                                        entry.input(),
                                        "" + entry.finding().line(),
                                        "" + entry.finding().column(),
                                        entry.finding().message(),
                                        entry.finding().advice())))
                .toList();
        return Map.of(
                FILE,
                Spreadsheet.csv(table),
                "review-queue.html",
                new Page("Review queue", List.of(new Page.Section("Findings", summary(), table))).html());
    }
}
