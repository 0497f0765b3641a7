package dev.snowmelt.bigquery;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.config.Check;
import dev.snowmelt.contracts.config.Tolerance;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.TargetChecks;
import dev.snowmelt.model.ports.TargetQuery;
import dev.snowmelt.model.proof.Rollup;
import dev.snowmelt.model.proof.ValueKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A check's comparisons. The two sides are stacked and grouped, since a join would not match NULL or NaN. */
final class Checks implements TargetChecks {
    private static final String ROWS = "#rows";

    private final Jobs jobs;

    Checks(Jobs jobs) {
        this.jobs = jobs;
    }

    @Override
    public Map<String, String> columns(Check.Side target) {
        return Tables.columnsOf(
                jobs.dryRun("SELECT * FROM " + from(target) + " AS t").getSchema());
    }

    @Override
    public TargetQuery<Boolean> compareGroups(TargetName results, Check.Side target, Rollup rollup, Staged source) {
        Map<String, String> breaches = new LinkedHashMap<>();
        breaches.put(ROWS, beyond("COALESCE(source_0, 0)", "COALESCE(target_0, 0)", rollup.rows(), "0"));
        List<String> labels = new ArrayList<>(List.of(ROWS));
        for (Rollup.Measure measure : rollup.measures()) {
            // A group that one side lacks is judged by its rows alone.
            breaches.put(measure.label(), "source_0 > 0 AND target_0 > 0 AND " + breach(measure, labels.size()));
            labels.add(measure.label());
        }
        Results.Head head = new Results.Head(
                "CASE WHEN differing = '' THEN 'within' WHEN source_0 IS NULL THEN 'extra' WHEN target_0 IS NULL THEN 'missing' ELSE 'changed' END",
                "of_source",
                "IF(of_source, source_0, target_0)",
                "differing",
                pair(rollup),
                "'0'");
        return Statement.creating(jobs, results, """
                %s%s, %s
                FROM (SELECT b.*, %s AS differing FROM (%s) AS b) AS c
                CROSS JOIN UNNEST([TRUE, FALSE]) AS of_source
                WHERE IF(of_source, source_0, target_0) IS NOT NULL""".formatted(
                        head.select(),
                        named(rollup),
                        IntStream.range(0, labels.size())
                                .mapToObj(i -> "IF(of_source, source_%1$d, target_%1$d) AS %2$s"
                                        .formatted(i, Backtick.name(labels.get(i))))
                                .collect(joining(", ")),
                        Results.namesWhere(breaches),
                        sideBySide(target, rollup, source)));
    }

    @Override
    public TargetQuery<Boolean> compareKeys(TargetName results, Check.Side target, Rollup keys, Staged source) {
        Results.Head head = new Results.Head(
                "IF(surplus > 0, 'missing', 'extra')", "surplus > 0", "ABS(surplus)", "''", pair(keys), "'0'");
        return Statement.creating(
                jobs, results, """
                %s%s
                FROM (SELECT b.*, COALESCE(source_0, 0) - COALESCE(target_0, 0) AS surplus FROM (%s) AS b) AS c
                WHERE surplus <> 0""".formatted(head.select(), named(keys), sideBySide(target, keys, source)));
    }

    /** For each group, {@code group_N}, then {@code source_N} and {@code target_N} for its rows and each measure. */
    private String sideBySide(Check.Side target, Rollup rollup, Staged source) {
        int groups = rollup.groups().size();
        List<String> figures = new ArrayList<>();
        List<String> paired = new ArrayList<>();
        List<String> magnitudes = new ArrayList<>();
        for (Rollup.Column column : rollup.groups()) {
            paired.add("group_" + figures.size());
            figures.add(value(column) + " AS group_" + figures.size());
        }
        for (int i = 0; i <= rollup.measures().size(); i++) {
            Rollup.Measure measure = i == 0 ? null : rollup.measures().get(i - 1);
            figures.add((measure == null ? "COUNT(*)" : measure(measure)) + " AS figure_" + i);
            paired.add(
                    "MAX(IF(of_source, figure_%1$d, NULL)) AS source_%1$d, MAX(IF(of_source, NULL, figure_%1$d)) AS target_%1$d"
                            .formatted(i));
            if (measure != null && measure.addsFloats()) {
                magnitudes.add("SUM(ABS(CAST(" + value(measure.column()) + " AS FLOAT64))) AS magnitude_" + i);
                paired.add("MAX(magnitude_%1$d) AS magnitude_%1$d".formatted(i));
            }
        }
        figures.addAll(magnitudes);
        String groupBy = groups == 0
                ? ""
                : IntStream.rangeClosed(1, groups).mapToObj(String::valueOf).collect(joining(", ", " GROUP BY ", ""));
        String sides = "SELECT %s, FALSE AS of_source\n  FROM %s AS t%s"
                .formatted(String.join(", ", figures), from(target), groupBy);
        if (!source.tables().isEmpty()) {
            StagedRows rows = new StagedRows(jobs, source.plan());
            sides += "\n  UNION ALL SELECT %s%s, TRUE FROM %s AS s"
                    .formatted(
                            rows.columns(field -> field.route().convert().of("s." + field.staged())),
                            ", NULL".repeat(magnitudes.size()),
                            rows.union(source.tables()));
        }
        return "SELECT " + String.join(",\n  ", paired) + "\nFROM (" + sides + ")" + groupBy;
    }

    private static String breach(Rollup.Measure measure, int index) {
        String source = "source_" + index;
        String target = "target_" + index;
        if (measure.isExtreme() && measure.column().kind() != ValueKind.NUMBER) {
            return measure.tolerance().amount().signum() == 0
                    ? source + " IS DISTINCT FROM " + target
                    : "%1$s IS DISTINCT FROM %2$s AND COALESCE(ABS(DATETIME_DIFF(CAST(%1$s AS DATETIME), CAST(%2$s AS DATETIME), MICROSECOND)) > %3$s, TRUE)"
                            .formatted(
                                    source,
                                    target,
                                    literal(measure.tolerance().amount().movePointRight(6)));
        }
        return beyond(
                source,
                target,
                measure.tolerance(),
                measure.addsFloats() ? Rollup.Measure.FLOAT_SLACK + " * magnitude_" + index : "0");
    }

    /** Exact types are subtracted exactly. A NULL, a NaN or an infinity on one side alone is beyond any tolerance. */
    private static String beyond(String source, String target, Tolerance tolerance, String slack) {
        String allowed = tolerance.percent()
                ? literal(tolerance.amount().movePointLeft(2)) + " * ABS(CAST(" + source + " AS FLOAT64))"
                : literal(tolerance.amount());
        return "(%1$s IS DISTINCT FROM %2$s AND NOT COALESCE(%3$s <= %4$s + %5$s AND NOT IS_INF(%3$s), FALSE))"
                .formatted(source, target, "ABS(CAST(" + source + " - " + target + " AS FLOAT64))", allowed, slack);
    }

    private static String literal(BigDecimal number) {
        return Double.toString(number.doubleValue());
    }

    private static String measure(Rollup.Measure measure) {
        Rollup.Column column = measure.column();
        String value = value(column);
        return switch (measure.aggregate()) {
            case COUNT -> "COUNT(" + value + ")";
            case COUNT_DISTINCT -> "COUNT(DISTINCT " + value + ")";
            case SUM ->
                column.kind() == ValueKind.BOOLEAN
                        ? "COUNTIF(" + value + ")"
                        : "SUM(" + (column.targetType().equals("FLOAT64") ? value : "CAST(" + value + " AS BIGNUMERIC)")
                                + ")";
            case MIN, MAX -> measure.aggregate() + "(" + value + ")";
            case LENGTH -> "SUM(BYTE_LENGTH(" + value + "))";
        };
    }

    private static String value(Rollup.Column column) {
        String value = RowDigest.columnsOf("t").apply(column.target());
        return column.targetType().equals("TIMESTAMP") ? "DATETIME(" + value + ", 'UTC')" : value;
    }

    private static String named(Rollup rollup) {
        return IntStream.range(0, rollup.groups().size())
                .mapToObj(i -> ", group_" + i + " AS "
                        + Backtick.name(rollup.groups().get(i).target()))
                .collect(joining());
    }

    private static String pair(Rollup rollup) {
        return IntStream.range(0, rollup.groups().size())
                .mapToObj(i -> ", TO_JSON_STRING(group_" + i + "), ';'")
                .collect(joining("", "TO_HEX(MD5(CONCAT(''", ")))"));
    }

    /** A query is the user's SQL; it stands on lines of its own in case it ends in a comment. */
    private String from(Check.Side side) {
        if (side instanceof Check.Table table) {
            String name = String.join(".", table.parts());
            return Backtick.name(table.parts().size() == 3 ? name : jobs.project() + "." + name);
        }
        return "(\n" + ((Check.Query) side).sql() + "\n)";
    }
}
