package dev.snowmelt.operator.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.bigquery.Results;
import dev.snowmelt.contracts.Differences;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Check;
import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.plan.ColumnPlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.model.ports.TargetTables;
import dev.snowmelt.model.state.Baseline;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Context;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A few of the rows that differ, read from the results tables with the person's own credentials, and redacted. */
public final class Samples {
    private static final Set<String> NUMBERS = Set.of("INT64", "NUMERIC", "BIGNUMERIC", "FLOAT64");

    private final Context context;
    private final Console console;
    private final int most;

    /**
     * @param source the source's values: of the columns that differ or, without a key, of all
     * @param copies how often the row is missing or extra
     */
    public record Sample(
            String kind,
            long copies,
            Map<String, @Nullable String> key,
            Map<String, @Nullable String> source,
            Map<String, @Nullable String> target) {
        List<List<String>> cells() {
            String what = copies > 1 ? kind + " x" + copies : kind;
            return kind.equals("changed")
                    ? source.keySet().stream()
                            .map(column -> List.of(
                                    what, pairs(key), column, shown(source.get(column)), shown(target.get(column))))
                            .toList()
                    : List.of(List.of(what, pairs(key), "", pairs(source), pairs(target)));
        }

        private static String pairs(Map<String, @Nullable String> values) {
            return values.entrySet().stream()
                    .map(pair -> pair.getKey() + "=" + shown(pair.getValue()))
                    .collect(joining(" "));
        }

        private static String shown(@Nullable String value) {
            return value == null
                    ? "NULL"
                    : value.isEmpty() || !value.equals(value.strip()) || value.equals("NULL")
                            ? "'" + value + "'"
                            : value;
        }
    }

    /**
     * How one table's results are read.
     *
     * @param owners for each of its columns, the column whose value it is part of
     */
    private record Layout(UnaryOperator<String> owners, Predicate<String> inKey, Predicate<String> personal) {}

    public Samples(Context context, Console console, int most) {
        this.context = context;
        this.console = console;
        this.most = most;
    }

    public List<Sample> of(TableName table) {
        TableState state = context.journal().table(table).read().state();
        Differences found =
                state.proof().last() == null ? null : state.proof().last().differences();
        if (found == null || found.total() == 0) {
            return List.of();
        }
        Layout layout = context.migration()
                .check(table)
                .map(Samples::layout)
                .orElseGet(() -> layout(
                        requireNonNull(state.capture().baseline()),
                        context.migration().options(table)));
        return found.results().stream()
                .flatMap(results -> read(results, layout).stream())
                .toList();
    }

    public static List<List<String>> cells(List<Sample> samples) {
        return Stream.concat(
                        Stream.of(List.of("KIND", "KEY", "COLUMN", "SOURCE", "TARGET")),
                        samples.stream().flatMap(sample -> sample.cells().stream()))
                .toList();
    }

    /** What a policy hides in Snowflake is not known by column, so all of it is masked until the file says which. */
    private static Layout layout(Baseline baseline, TableOptions options) {
        Map<String, String> owners = new HashMap<>();
        baseline.plan()
                .fields()
                .forEach(field -> owners.put(field.name(), field.column().name()));
        List<String> marked = requireNonNullElse(
                options.proof().personal(), baseline.inspection().guards().isEmpty() ? List.of() : List.of("*"));
        Set<String> shown = baseline.plan().columns().stream()
                .filter(column -> !isAmong(marked, column.source().name())
                        && !Redactor.isTelling(column.source().name()))
                .map(ColumnPlan::name)
                .collect(Collectors.toSet());
        List<String> key = baseline.plan().key(baseline.table(), options.proof()).stream()
                .map(ColumnPlan::name)
                .toList();
        return new Layout(name -> owners.getOrDefault(name, name), key::contains, name -> !shown.contains(name));
    }

    /** A check's figures are named {@code COLUMN#aggregate}, and the rest are its groups or keys. */
    private static Layout layout(Check check) {
        List<String> marked = new ArrayList<>(check.personal());
        check.rename().forEach((source, target) -> {
            if (isAmong(check.personal(), source) || Redactor.isTelling(source)) {
                marked.add(target);
            }
        });
        Pattern figure = Pattern.compile("(.*)#(rows|count|count_distinct|length|sum|min|max)");
        return new Layout(name -> name, name -> !figure.matcher(name).matches(), name -> {
            String column = figure.matcher(name).replaceFirst("$1");
            return !name.matches(".*#(rows|count|count_distinct|length)")
                    && (isAmong(marked, column) || Redactor.isTelling(column));
        });
    }

    private static boolean isAmong(List<String> names, String name) {
        return names.stream().anyMatch(each -> each.equals("*") || each.equalsIgnoreCase(name));
    }

    private List<Sample> read(String results, Layout layout) {
        Map<String, String> types = context.target()
                .tables()
                .describe(TargetName.parse(results))
                .map(TargetTables.Description::columns)
                .orElseThrow(() -> new Refusal(
                        results + " is gone, since a later verdict has replaced it. Run the command again."));
        Rows rows = Rows.of(console, Results.samples(results, most));
        Map<String, Sample> samples = new TreeMap<>();
        for (List<@Nullable String> values : rows.rows()) {
            Function<String, String> head =
                    column -> requireNonNullElse(values.get(rows.columns().indexOf(column)), "");
            String kind = head.apply(Results.KIND);
            boolean changed = kind.equals("changed");
            Sample sample = samples.computeIfAbsent(
                    kind + head.apply(Results.PAIR) + (changed ? "" : samples.size()),
                    pair -> new Sample(
                            kind,
                            changed ? 1 : Long.parseLong(head.apply(Results.COPIES)),
                            new LinkedHashMap<>(),
                            new LinkedHashMap<>(),
                            new LinkedHashMap<>()));
            List<String> differing = List.of(head.apply(Results.COLUMNS).split(",", -1));
            boolean keyed = rows.columns().stream()
                    .anyMatch(column ->
                            !column.startsWith(Results.PREFIX) && layout.inKey().test(column));
            Map<String, @Nullable String> side =
                    head.apply(Results.SIDE).equals("source") ? sample.source() : sample.target();
            for (int i = 0; i < values.size(); i++) {
                String column = rows.columns().get(i);
                String owner = layout.owners().apply(column);
                if (column.startsWith(Results.PREFIX)) {
                    continue;
                }
                String value = layout.personal().test(owner)
                        ? Redactor.MASK
                        : redacted(values.get(i), String.valueOf(types.get(column)));
                if (layout.inKey().test(owner)) {
                    sample.key().put(column, value);
                } else if (changed ? differing.contains(owner) : !keyed) {
                    side.put(column, value);
                }
            }
        }
        return List.copyOf(samples.values());
    }

    /** Bytes, places and vectors cannot be scanned, and any of them can identify a person. */
    private static @Nullable String redacted(@Nullable String value, String type) {
        if (value == null) {
            return null;
        }
        if (type.equals("BYTES") || type.equals("GEOGRAPHY") || type.startsWith("ARRAY")) {
            return Redactor.MASK;
        }
        return NUMBERS.contains(type) ? Redactor.number(value) : Redactor.text(value);
    }
}
