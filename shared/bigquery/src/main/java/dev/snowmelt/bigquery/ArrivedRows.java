package dev.snowmelt.bigquery;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.intake.FileShape;
import dev.snowmelt.model.intake.IntakePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A staging table's rows in their target's types, as V0, V1 and so on, and whether each removes its key.
 *
 * @param staged the staging table's columns with their types, in the files' order
 */
record ArrivedRows(IntakePlan plan, FileShape shape, List<Map.Entry<String, String>> staged) {
    /** What a line of JSON is staged as. */
    static final String LINE = "C0";

    /** The names behind the numbers in {@link Flaw}'s errors. */
    List<String> columns() {
        return Stream.concat(plan.columns().keySet().stream(), Stream.of(IntakePlan.ACTION))
                .toList();
    }

    String select(String stagingTable) {
        Map<String, Integer> places = plan.places(shape);
        List<String> respelled = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (String column : columns()) {
            int number = values.size();
            Cells cells = new Cells(
                    number,
                    plan.columns().getOrDefault(column, "STRING"),
                    plan.intake().spelling(),
                    shape.delimiter() == ';');
            Integer place = places.get(column);
            String name = "V" + number;
            String type = place == null || shape.format() != FileShape.Format.PARQUET
                    ? "STRING"
                    : staged.get(place).getValue();
            if (place != null && !cells.takes(type)) {
                throw new Refusal("Column " + column + " is " + cells.type() + ", which the file's " + type
                        + " cannot become exactly. Change one of the two.");
            }
            boolean text = place != null && type.equals("STRING");
            respelled.add((place == null
                            ? "CAST(NULL AS " + cells.type() + ")"
                            : text
                                    ? cells.respelled(cell(place, cells), shape.format() == FileShape.Format.CSV)
                                    : cell(place, cells))
                    + " AS " + name);
            String value = place == null ? name : text ? cells.parsed(name) : cells.converted(name, type);
            values.add(
                    column.equals(IntakePlan.ACTION)
                            ? removed(place != null, name, number)
                            : required(column, value, number) + " AS " + name);
        }
        return "SELECT %s\nFROM (SELECT %s\n  FROM %s AS s\n  WHERE %s)"
                .formatted(String.join(",\n  ", values), String.join(",\n  ", respelled), stagingTable, isRow());
    }

    private String required(String column, String value, int number) {
        boolean needed = plan.intake().mode() != Intake.Mode.APPEND
                && (plan.key().contains(column) || plan.orderBy().equals(column));
        return needed ? "IF(V%d IS NULL, %s, %s)".formatted(number, Flaw.NO_KEY.error(number), value) : value;
    }

    private static String removed(boolean given, String name, int number) {
        return (given
                        ? "CASE UPPER(%s) WHEN 'DELETE' THEN TRUE WHEN 'INSERT' THEN FALSE ELSE %s END"
                                .formatted(name, Flaw.ACTION.error(number))
                        : "FALSE")
                + " AS removed";
    }

    private String cell(int place, Cells cells) {
        if (shape.format() != FileShape.Format.JSON_LINES) {
            return "s." + Backtick.name(staged.get(place).getKey());
        }
        String arguments = "(" + line() + ", " + path(shape.columns().get(place)) + ")";
        return cells.type().equals("JSON")
                ? "JSON_QUERY" + arguments
                : "COALESCE(JSON_VALUE" + arguments + ", JSON_QUERY" + arguments + ")";
    }

    /** Leaves out empty rows and repeats of the header, and stops at a value that no column would take. */
    private String isRow() {
        String lost = Flaw.UNNAMED.error(columns().size());
        if (shape.format() == FileShape.Format.PARQUET) {
            return "TRUE";
        }
        if (shape.format() == FileShape.Format.JSON_LINES) {
            return "CASE WHEN COALESCE(TRIM(%1$s), '') = '' THEN FALSE WHEN STRPOS(%1$s, CHR(65533)) > 0 THEN %4$s WHEN TO_JSON_STRING(JSON_REMOVE(PARSE_JSON(%1$s, wide_number_mode => 'round'), %2$s)) = '{}' THEN TRUE ELSE %3$s END"
                    .formatted(
                            line(),
                            shape.columns().stream().map(ArrivedRows::path).collect(joining(", ")),
                            lost,
                            Flaw.ENCODING.error(columns().size()));
        }
        Function<IntPredicate, String> blank = which -> IntStream.range(0, staged.size())
                .filter(which)
                .mapToObj(i -> "COALESCE(TRIM(s.C" + i + "), '') = ''")
                .reduce("TRUE", (a, b) -> a + " AND " + b);
        String header = IntStream.range(0, staged.size())
                .mapToObj(i -> "COALESCE(TRIM(s.C" + i + "), '') = "
                        + Backtick.text(shape.columns().get(i).strip()))
                .collect(joining(" AND "));
        return "CASE WHEN (%s) OR (%s) THEN FALSE WHEN %s THEN TRUE ELSE %s END"
                .formatted(
                        blank.apply(any -> true),
                        header,
                        blank.apply(i -> shape.columns().get(i).isBlank()),
                        lost);
    }

    /** A file's first line may begin with a byte order mark. */
    private static String line() {
        return "LTRIM(s." + LINE + ", CHR(65279))";
    }

    private static String path(String key) {
        if (key.contains("\"") || key.contains("\\")) {
            throw new Refusal("One of its keys has a quote or a backslash, which a JSON path cannot. Rename it.");
        }
        return Backtick.text("$.\"" + key + "\"");
    }
}
