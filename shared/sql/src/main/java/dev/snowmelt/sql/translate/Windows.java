package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Query;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an aggregate or a window function has beside its arguments, and the order of rows. */
record Windows(Work work, Scope scope) {
    private static final Pattern INTERVAL = Pattern.compile("INTERVAL '(\\d{1,6}) ?(\\w+)'");

    /** Each is empty, or has its own spaces. */
    record Parts(String distinct, String nulls, String order, String over) {
        static final Parts NONE = new Parts("", "", "", "");
    }

    /** Snowflake sorts NULL as the highest value, and BigQuery as the lowest. */
    String key(Sql value, Query.Order order) {
        if (value.type().isJson()) {
            return scalars(value).map(part -> key(part, order)).collect(joining(", "));
        }
        return value
                + (order.descending() ? " DESC" : "")
                + (!nullsAreHighest(order) ? "" : order.descending() ? " NULLS FIRST" : " NULLS LAST");
    }

    private static boolean nullsAreHighest(Query.Order order) {
        return requireNonNullElse(order.nullsFirst(), order.descending()) == order.descending();
    }

    Sql value(Expr key) {
        return work.expressions.value(key, scope);
    }

    /** BigQuery cannot sort JSON, but it can sort the number or the text inside. */
    private Stream<Sql> scalars(Sql document) {
        work.assume(
                "The documents that are sorted are taken to be all numbers, all texts or all truth values.",
                "Cast them to the type that they hold.");
        return Stream.of(
                Sql.atom("SAFE.FLOAT64(" + document + ")", Type.FLOAT),
                Sql.atom("JSON_VALUE(" + document + ")", Type.TEXT));
    }

    /** Empty if all of them are constants. */
    static String partition(List<Sql> keys) {
        List<String> texts = keys.stream()
                .filter(key -> key.literal() == null && !key.is(Type.Kind.NULL))
                .map(key -> key.type().isJson()
                        ? Casts.jsonText(key)
                        : key.is(Type.Kind.FLOAT64) ? Casts.plain(key, "STRING", false) : key.text())
                .toList();
        return texts.isEmpty() ? "" : "PARTITION BY " + String.join(", ", texts);
    }

    Parts parts(Expr.Call call, boolean aggregate) {
        if (call.modifier().equals("FROM LAST")) {
            work.review("BigQuery has no FROM LAST.", "Turn the order round.");
        }
        // With DISTINCT the key is the argument, whose NULLs are left out.
        List<String> order = call.orderBy().stream()
                .map(key -> call.distinct() ? distinctKey(call, key) : spelledOut(key))
                .toList();
        if (call.over() != null && !order.isEmpty()) {
            work.review(
                    "BigQuery cannot order an aggregate inside a window.",
                    "Aggregate in a subquery, and join it back.");
        }
        return new Parts(
                call.distinct() ? "DISTINCT " : "",
                call.modifier().equals("IGNORE NULLS") ? " IGNORE NULLS" : "",
                order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order),
                call.over() == null
                        ? ""
                        : " OVER (" + window(call.over(), call.function().last(), aggregate) + ")");
    }

    /** In an aggregate and in a RANGE frame BigQuery takes no NULLS LAST, so that becomes a key of its own. */
    private String spelledOut(Query.Order order) {
        return spelledOut(value(order.value()), order);
    }

    private String spelledOut(Sql value, Query.Order order) {
        if (value.type().isJson()) {
            return scalars(value).map(part -> spelledOut(part, order)).collect(joining(", "));
        }
        String direction = order.descending() ? " DESC" : "";
        return (nullsAreHighest(order) ? value.at(Sql.SUM) + " IS NULL" + direction + ", " : "") + value + direction;
    }

    private String window(Expr.Window window, String function, boolean aggregate) {
        StringJoiner text = new StringJoiner(" ");
        String partition = partition(work.expressions.values(window.partitionBy(), scope));
        if (!partition.isEmpty()) {
            text.add(partition);
        }
        // Snowflake's default frame for these is the whole partition.
        String frame = window.frame().isEmpty() && function.endsWith("_VALUE") && !aggregate
                ? "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
                : window.frame();
        List<Query.Order> order = window.orderBy();
        if (frame.matches("RANGE .*[\\d'] .*") && order.size() == 1) {
            return text.add(byDistance(order.get(0), frame)).toString();
        }
        boolean ranged = frame.startsWith("RANGE") || (frame.isEmpty() && aggregate);
        if (!order.isEmpty()) {
            text.add(order.stream()
                    .map(key -> isConstant(key.value())
                            ? "(SELECT 1)"
                            : ranged ? spelledOut(key) : key(value(key.value()), key))
                    .collect(joining(", ", "ORDER BY ", "")));
        }
        return (frame.isEmpty() ? text : text.add(frame)).toString();
    }

    /** A LISTAGG's argument becomes a text, and with DISTINCT its key must be that very expression. */
    private String distinctKey(Expr.Call call, Query.Order order) {
        Sql key = value(order.value());
        if (call.function().last().equals("LISTAGG")) {
            Type type = key.type();
            if (type.isKnown() && !type.is(Type.Kind.STRING) && !type.isJson() && !type.is(Type.Kind.DATE)) {
                work.review(
                        "With DISTINCT, BigQuery can order these values only as texts.",
                        "Take the distinct values in a subquery.");
            }
            key = work.casts.coerce(key, Type.TEXT);
        }
        return key + (order.descending() ? " DESC" : "");
    }

    private static boolean isConstant(Expr key) {
        return key instanceof Expr.Literal;
    }

    /** Such a frame takes one number. Its negative in the other direction has the same order, with NULL at the other end. */
    private String byDistance(Query.Order order, String given) {
        Sql key = value(order.value());
        key = key.type().isJson() && !given.contains("INTERVAL") ? new Operators(work).number(key) : key;
        String frame = given;
        if (frame.contains("INTERVAL")) {
            Sql instant = key.is(Type.Kind.TIMESTAMP)
                    ? key
                    : Sql.atom("TIMESTAMP(" + work.casts.cast(key, Type.DATETIME, false) + ", 'UTC')", Type.TIMESTAMP);
            key = Sql.atom("UNIX_MICROS(" + instant + ")", Type.INT);
            frame = INTERVAL.matcher(frame)
                    .replaceAll(found -> micros(Long.parseLong(found.group(1)), DatePart.named(found.group(2))));
        }
        if (frame.contains("INTERVAL")) {
            work.review(
                    "BigQuery's frames cannot be measured in this unit.",
                    "Order by a count of months, and give the frame as a number.");
            frame = "";
        }
        return "ORDER BY "
                + (nullsAreHighest(order)
                        ? "-" + key.at(Sql.ATOM) + (order.descending() ? "" : " DESC")
                        : key(key, order))
                + " " + frame;
    }

    private static String micros(long count, @Nullable DatePart part) {
        Long seconds = part == null
                ? null
                : Map.of(
                                DatePart.WEEK,
                                604_800L,
                                DatePart.DAY,
                                86_400L,
                                DatePart.HOUR,
                                3_600L,
                                DatePart.MINUTE,
                                60L,
                                DatePart.SECOND,
                                1L)
                        .get(part);
        return seconds == null ? "INTERVAL" : Long.toString(count * seconds * 1_000_000);
    }
}
