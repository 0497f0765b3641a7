package dev.snowmelt.operator;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.eventlog.Journal;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Terminal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "log", description = "Print the state event log, and check its hash chain.")
final class LogCommand extends Subcommand {
    private static final int DETAIL_WIDTH = 110;

    @Parameters(
            paramLabel = "TABLE",
            description = "Print these tables' series (default: the migration's own, with its cutovers).")
    private List<String> tables = List.of();

    @Option(names = "--all", description = "Print every series, in order of time.")
    private boolean all;

    private record Line(String series, long number, Instant at, String writer, String type, JsonNode data) {}

    @Override
    public Integer call() {
        List<Line> lines = new ArrayList<>();
        try (Deployment deployment = main().connect()) {
            Journal journal = deployment.context("operator").journal();
            MigrationState state = journal.migration().read().state();
            if (all) {
                lines.addAll(lines("reports", journal.reports()));
                deployment
                        .migration()
                        .intakes()
                        .forEach(intake -> lines.addAll(lines(intake.name(), journal.intake(intake.name()))));
            }
            if (all || tables.isEmpty()) {
                lines.addAll(lines("migration", journal.migration()));
            }
            if (all || !tables.isEmpty()) {
                Parallel.map(
                                Steered.select(
                                        state,
                                        tables,
                                        List.copyOf(state.checks().keySet())),
                                Deployment.READ_WIDTH,
                                table -> lines(table.toString(), journal.table(table)))
                        .forEach(lines::addAll);
            }
        }
        if (all || tables.size() > 1) {
            lines.sort(Comparator.comparing(Line::at));
        }
        Terminal terminal = main().terminal();
        terminal.result(
                Map.of("entries", lines),
                () -> terminal.table(
                        "",
                        Stream.concat(
                                        Stream.of(List.of("TIME", "SERIES", "#", "ENTRY", "DETAIL")),
                                        lines.stream()
                                                .map(line -> List.of(
                                                        line.at()
                                                                .truncatedTo(ChronoUnit.MILLIS)
                                                                .toString(),
                                                        line.series(),
                                                        "" + line.number(),
                                                        line.type(),
                                                        detail(line.data()))))
                                .toList()));
        return Exit.DONE;
    }

    private static List<Line> lines(String name, Series<?, ?> series) {
        return series.history().stream()
                .map(entry -> new Line(name, entry.number(), entry.at(), entry.writer(), entry.type(), entry.data()))
                .toList();
    }

    /** An entry's plain fields, and those one level down. --json has the rest. */
    private static String detail(JsonNode data) {
        String text = data.propertyStream()
                .flatMap(field -> Set.of("intent", "batch", "result", "refused").contains(field.getKey())
                                && field.getValue().isObject()
                        ? field.getValue().propertyStream()
                        : Stream.of(field))
                .filter(field ->
                        !Set.of("keep_until", "wants", "table", "inspection", "draft", "plan", "cut_at", "digest")
                                        .contains(field.getKey())
                                && !(field.getValue().isContainerNode()
                                        && field.getValue().isEmpty()))
                .map(field -> field.getKey() + "="
                        + (field.getValue().isValueNode()
                                ? field.getValue().asText()
                                : "(" + field.getValue().size() + ")"))
                .collect(joining(" "));
        return text.length() > DETAIL_WIDTH ? text.substring(0, DETAIL_WIDTH) + "..." : text;
    }
}
