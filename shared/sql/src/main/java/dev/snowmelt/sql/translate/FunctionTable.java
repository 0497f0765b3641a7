package dev.snowmelt.sql.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and applies {@code functions.txt}, whose head says how a row is written. */
final class FunctionTable {
    private static final Pattern ROW = Pattern.compile("([^ (]+|\\(\\+\\))\\((.*?)\\) +(\\S+) += (.*?)(?: +~ (.*))?");
    private static final Pattern PLACE = Pattern.compile("\\$([1-9*DNOWF])");
    private static final Map<String, Type> TYPES = Map.ofEntries(
            Map.entry("any", Type.UNKNOWN),
            Map.entry("bool", Type.BOOL),
            Map.entry("int", Type.INT),
            Map.entry("number", Type.NUMBER),
            Map.entry("float", Type.FLOAT),
            Map.entry("text", Type.TEXT),
            Map.entry("bytes", Type.of(Type.Kind.BYTES)),
            Map.entry("date", Type.DATE),
            Map.entry("time", Type.TIME),
            Map.entry("datetime", Type.DATETIME),
            Map.entry("timestamp", Type.TIMESTAMP),
            Map.entry("json", Type.JSON),
            Map.entry("array", Type.of(Type.Kind.ARRAY)),
            Map.entry("object", Type.of(Type.Kind.OBJECT)),
            Map.entry("geo", Type.of(Type.Kind.GEOGRAPHY)));
    private static final Map<String, List<Row>> ROWS = read();

    /** @param pieces the template's text, with a placeholder's character at each odd place */
    record Row(
            List<String> parameters,
            boolean variadic,
            String result,
            List<String> pieces,
            boolean atomic,
            @Nullable String note) {
        boolean aggregate() {
            return result.endsWith("+");
        }

        String parameter(int place) {
            return parameters.get(Math.min(place, parameters.size() - 1));
        }
    }

    private FunctionTable() {}

    private static Map<String, List<Row>> read() {
        Map<String, List<Row>> rows = new HashMap<>();
        try (InputStream in = requireNonNull(FunctionTable.class.getResourceAsStream("functions.txt"))) {
            new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .forEach(line -> {
                        Matcher row = ROW.matcher(line);
                        if (!row.matches()) {
                            throw new IllegalStateException(
                                    "This line of functions.txt is not NAME(parameters) result = template: " + line);
                        }
                        Row parsed = row(row.group(2), row.group(3), row.group(4), row.group(5));
                        Stream.of(row.group(1).split("\\|", -1))
                                .forEach(name -> rows.computeIfAbsent(name, key -> new ArrayList<>())
                                        .add(parsed));
                    });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    private static Row row(String parameters, String result, String template, @Nullable String note) {
        List<String> pieces = new ArrayList<>();
        int done = 0;
        for (Matcher place = PLACE.matcher(template); place.find(); done = place.end()) {
            pieces.addAll(List.of(template.substring(done, place.start()), place.group(1)));
        }
        pieces.add(template.substring(done));
        String outside = template.replaceAll("'[^']*'", "");
        for (String before = ""; !before.equals(outside); ) {
            before = outside;
            outside = outside.replaceAll("\\([^()]*\\)|\\[[^\\[\\]]*]", "");
        }
        return new Row(
                parameters.isEmpty()
                        ? List.of()
                        : List.of(parameters.replace("...", "").split(", ", -1)),
                parameters.endsWith("..."),
                result,
                pieces,
                outside.matches("CASE .* END|[^ -]*"),
                note);
    }

    static List<Row> rows(String name) {
        return ROWS.getOrDefault(name, List.of());
    }

    static Sql apply(Work work, String name, List<Sql> arguments) {
        return apply(work, name, arguments, Windows.Parts.NONE);
    }

    static Sql apply(Work work, String name, List<Sql> given, Windows.Parts parts) {
        for (Row row : rows(name)) {
            if (fits(row, given, parts)) {
                if (row.result().startsWith("review")) {
                    return work.review(name + " has no counterpart in BigQuery.", String.join("", row.pieces()));
                }
                if ("zone".equals(row.note())) {
                    work.assumeZone();
                } else if (row.note() != null) {
                    work.assume(row.note(), "Check the result with --verify.");
                }
                return fill(work, row, name, convert(work, row, given), parts);
            }
        }
        return work.review(
                name + " cannot be translated with these arguments or clauses.", "Rewrite the call by hand.");
    }

    private static boolean fits(Row row, List<Sql> arguments, Windows.Parts parts) {
        int wanted = row.parameters().size();
        if (row.variadic() ? arguments.size() < wanted : arguments.size() != wanted) {
            return false;
        }
        for (int place = 0; place < arguments.size(); place++) {
            if (!takes(row.parameter(place), arguments.get(place))) {
                return false;
            }
        }
        return row.result().startsWith("review")
                || ((parts.distinct().isEmpty() || row.pieces().contains("D"))
                        && (parts.nulls().isEmpty() || row.pieces().contains("N"))
                        && (parts.order().isEmpty() || row.pieces().contains("O"))
                        && (parts.over().isEmpty() || row.pieces().contains("W")));
    }

    private static boolean takes(String parameter, Sql argument) {
        if (parameter.endsWith("!")) {
            Type type = requireNonNull(TYPES.get(parameter.substring(0, parameter.length() - 1)));
            return type.equals(Type.JSON) ? argument.type().isJson() : argument.is(type.kind());
        }
        if (parameter.startsWith("'")) {
            return parameter.equalsIgnoreCase("'" + argument.literal() + "'")
                    || parameter.equals("'" + argument.text() + "'");
        }
        Integer whole = parameter.endsWith("tive") ? argument.whole() : null;
        return parameter.equals("positive")
                ? whole != null && whole > 0
                : !parameter.equals("negative") || (whole != null && whole < 0);
    }

    private static List<Sql> convert(Work work, Row row, List<Sql> given) {
        List<Sql> same = IntStream.range(0, given.size())
                .filter(place -> row.parameter(place).equals("same"))
                .mapToObj(given::get)
                .toList();
        Iterator<Sql> alike = (same.isEmpty() ? same : work.casts.unify(same)).iterator();
        List<Sql> converted = new ArrayList<>(given.size());
        for (int place = 0; place < given.size(); place++) {
            String parameter = row.parameter(place);
            Sql value = given.get(place);
            Type type = TYPES.getOrDefault(parameter, Type.UNKNOWN);
            converted.add(
                    parameter.equals("same")
                            ? alike.next()
                            : parameter.equals("number")
                                    ? new Operators(work).number(value)
                                    : parameter.equals("key") && value.type().isJson()
                                            ? Sql.atom(Casts.jsonText(value), Type.TEXT)
                                            : type.isDated() || (value.is(Type.Kind.NULL) && type.isKnown())
                                                    ? work.casts.cast(value, type, false)
                                                    : work.casts.coerce(
                                                            type.equals(Type.FLOAT) ? value.plain() : value, type));
        }
        return converted;
    }

    private static Sql fill(Work work, Row row, String name, List<Sql> arguments, Windows.Parts parts) {
        List<String> pieces = row.pieces();
        StringBuilder text = new StringBuilder(pieces.get(0));
        for (int i = 1; i < pieces.size(); i += 2) {
            String place = pieces.get(i);
            text.append(
                    switch (place) {
                        case "F" -> name;
                        case "D" -> parts.distinct();
                        case "N" -> parts.nulls();
                        case "O" -> parts.order();
                        case "W" -> parts.over();
                        case "*" ->
                            Expressions.list(arguments.subList(
                                    row.variadic() ? row.parameters().size() - 1 : 0, arguments.size()));
                        default -> {
                            Sql argument = arguments.get(place.charAt(0) - '1');
                            if (pieces.indexOf(place) < i && argument.isRandom()) {
                                work.review(
                                        name + " would compute its random argument twice.",
                                        "Compute that in a subquery.");
                            }
                            yield standsAlone(text, pieces.get(i + 1)) ? argument.text() : argument.at(Sql.ATOM);
                        }
                    });
            text.append(pieces.get(i + 1));
        }
        return Sql.of(text.toString(), type(row, arguments), row.atomic() ? Sql.ATOM : 0);
    }

    private static boolean standsAlone(StringBuilder before, String after) {
        int end = before.length();
        boolean opened = end > 1 && (before.charAt(end - 1) == '(' || before.charAt(end - 2) == ',');
        return opened
                && (after.isEmpty() || after.startsWith(")") || after.startsWith(",") || after.startsWith(" AS "));
    }

    private static Type type(Row row, List<Sql> arguments) {
        String result = row.aggregate() ? row.result().substring(0, row.result().length() - 1) : row.result();
        if (result.equals("same")) {
            return Casts.common(IntStream.range(0, arguments.size())
                    .filter(place -> row.parameter(place).equals("same"))
                    .mapToObj(arguments::get)
                    .toList());
        }
        return result.startsWith("$")
                ? arguments.get(result.charAt(1) - '1').type()
                : requireNonNull(TYPES.get(result));
    }
}
