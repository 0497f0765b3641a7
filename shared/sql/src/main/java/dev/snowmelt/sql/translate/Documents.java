package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.sql.tree.Expr;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that build or walk documents, which are JSON in BigQuery. */
record Documents(Work work) {
    private static final Pattern STEP =
            Pattern.compile("\\G(?:[.:]?(?:\"([^\"]*)\"|([^.:\\[\"]+))|\\[(\\d{1,9})\\]|\\['([^']*)'\\])");

    static Sql array(List<Sql> elements) {
        return Sql.atom("JSON_ARRAY(" + Expressions.list(elements) + ")", Type.of(Type.Kind.ARRAY));
    }

    /** Null for any other function. */
    @Nullable
    Sql translate(Calls call) {
        return switch (call.name()) {
            case "ARRAY_CONSTRUCT" -> array(call.values());
            case "OBJECT_CONSTRUCT" -> object(call, false);
            case "OBJECT_CONSTRUCT_KEEP_NULL" -> object(call, true);
            case "GET" -> call.size() == 2 ? work.expressions.step(call.value(0), call.value(1)) : null;
            case "GET_PATH" -> call.size() == 2 ? path(call.value(0), call.value(1)) : null;
            case "JSON_EXTRACT_PATH_TEXT" ->
                call.size() == 2
                        ? work.casts.cast(
                                path(FunctionTable.apply(work, "PARSE_JSON", List.of(call.value(0))), call.value(1)),
                                Type.TEXT,
                                false)
                        : null;
            case "FILTER", "TRANSFORM" ->
                call.size() == 2 && call.argument(1) instanceof Expr.Lambda lambda ? each(call, lambda) : null;
            default -> null;
        };
    }

    Sql path(Sql document, Sql path) {
        String text = path.literal();
        Sql value = document;
        int end = 0;
        for (Matcher step = STEP.matcher(requireNonNullElse(text, "")); step.find(); end = step.end()) {
            value = work.expressions.step(
                    value,
                    step.group(3) != null
                            ? Sql.number(new BigDecimal(step.group(3)))
                            : Sql.text(step.group(step.group(1) != null ? 1 : step.group(2) != null ? 2 : 4)));
        }
        return text == null || end < text.length()
                ? work.review("This path is not written out, or cannot be read.", "Take one step at a time, with GET.")
                : value;
    }

    /** Snowflake leaves out the pairs whose value is SQL's NULL. */
    private Sql object(Calls call, boolean keepsNulls) {
        String object;
        boolean nested = true;
        if (call.size() == 1
                && call.argument(0) instanceof Expr.Star star
                && star.except().isEmpty()) {
            List<Scope.Source> sources = call.scope().sources;
            String table = star.table() != null
                    ? star.table()
                    : sources.size() == 1 ? sources.get(0).alias() : null;
            if (table == null) {
                return work.review(
                        "This needs one table with an alias.", "Name the columns, or give the table an alias.");
            }
            object = "TO_JSON(" + Spelling.name(table) + ")";
        } else {
            List<Sql> values = call.values();
            List<String> pairs = IntStream.range(0, values.size() / 2)
                    .mapToObj(i -> work.casts.coerce(values.get(2 * i), Type.TEXT) + ", " + values.get(2 * i + 1))
                    .toList();
            object = values.size() % 2 == 0
                    ? "JSON_OBJECT(" + Spelling.list(pairs) + ")"
                    : work.review("A key has no value.", "Correct it.").text();
            keepsNulls |= values.stream().allMatch(value -> value.literal() != null);
            nested = values.stream()
                    .anyMatch(value -> value.is(Type.Kind.JSON) || !value.type().isKnown());
        }
        if (!keepsNulls && nested) {
            work.assume(
                    "The nulls inside a value that is itself a document are left out too.",
                    "Use OBJECT_CONSTRUCT_KEEP_NULL where they matter.");
        }
        return Sql.atom(
                keepsNulls ? object : "JSON_STRIP_NULLS(" + object + ", include_arrays => FALSE)",
                Type.of(Type.Kind.OBJECT));
    }

    private Sql each(Calls call, Expr.Lambda lambda) {
        Sql array = call.value(0);
        Sql element = Sql.atom(work.fresh("element"), Type.JSON);
        Sql typed = lambda.type() == null ? element : work.casts.cast(element, Type.of(lambda.type()), false);
        Scope inner = call.scope()
                .with(new Scope.Source(
                        null, new Shape(List.of(), false), Map.of(lambda.parameter(), typed), List.of()));
        boolean filters = call.name().equals("FILTER");
        Sql body = filters
                ? work.expressions.condition(lambda.body(), inner)
                : work.expressions.value(lambda.body(), inner);
        return Sql.atom(
                "IF(%1$s IS NULL, NULL, TO_JSON(ARRAY(SELECT %2$s FROM UNNEST(JSON_QUERY_ARRAY(%3$s)) AS %4$s WITH OFFSET AS _i%5$s ORDER BY _i)))"
                        .formatted(
                                array.at(Sql.SUM),
                                filters ? element : body,
                                array,
                                element,
                                filters ? " WHERE " + body : ""),
                Type.of(Type.Kind.ARRAY));
    }
}
