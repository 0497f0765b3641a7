package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlParser;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call. Each argument is translated once, when it is first asked for. */
final class Calls {
    private final Work work;
    private final Expr.Call call;
    private final Scope scope;
    private final @Nullable Sql[] values;

    Calls(Work work, Expr.Call call, Scope scope) {
        this.work = work;
        this.call = call;
        this.scope = scope;
        values = new Sql[call.arguments().size()];
    }

    String name() {
        return call.function().last();
    }

    Scope scope() {
        return scope;
    }

    int size() {
        return values.length;
    }

    Expr argument(int place) {
        return call.arguments().get(place);
    }

    Sql value(int place) {
        Sql value = values[place];
        if (value == null) {
            Expr argument = argument(place);
            value = argument instanceof Expr.Star && name().equals("COUNT")
                    ? Sql.atom("*", Type.UNKNOWN)
                    : work.expressions.value(argument, scope);
            values[place] = value;
            work.at = call.at();
        }
        return value;
    }

    List<Sql> values() {
        List<Sql> all = new ArrayList<>(size());
        for (int place = 0; place < size(); place++) {
            all.add(value(place));
        }
        return all;
    }

    Sql translate() {
        List<Catalog.Thing> own = work.catalog.routines(call.function());
        boolean builtIn = call.function().parts().size() == 1;
        boolean plain = call.over() == null
                && !call.distinct()
                && call.orderBy().isEmpty()
                && call.modifier().isEmpty();
        Sql special = !builtIn ? null : plain ? special() : new Ordered(work, call, scope).translate();
        if (special != null) {
            return special;
        }
        List<FunctionTable.Row> rows = builtIn ? FunctionTable.rows(name()) : List.of();
        if (rows.isEmpty()) {
            return Sql.atom(
                    ofUser(own),
                    own.size() == 1 && own.get(0) instanceof Catalog.Routine routine
                            ? routine.returns()
                            : Type.UNKNOWN);
        }
        boolean aggregate = rows.get(0).aggregate();
        boolean before = scope.inAggregate;
        scope.inAggregate |= aggregate && call.over() == null;
        List<Sql> arguments = values();
        Windows.Parts parts = plain ? Windows.Parts.NONE : new Windows(work, scope).parts(call, aggregate);
        scope.inAggregate = before;
        work.aggregates += aggregate || call.over() != null ? 1 : 0;
        work.at = call.at();
        return name().equals("AVG") && size() == 1
                ? average(arguments.get(0), parts)
                : FunctionTable.apply(work, name(), arguments, parts);
    }

    /** The call of a function or a procedure that the user has written. */
    String ofUser(List<Catalog.Thing> known) {
        work.reads.add(call.function());
        if (known.isEmpty()) {
            boolean ai =
                    name().startsWith("AI_") || call.function().parts().get(0).equals("SNOWFLAKE");
            work.review(
                    call.function() + " is neither a function that can be translated nor one that the input defines.",
                    ai
                            ? "See BigQuery's AI and ML functions, whose models differ."
                            : "If it is your own, translate its definition with it. Otherwise rewrite the call.");
        } else if (known.stream()
                        .map(each -> ((Catalog.Routine) each).parameters())
                        .distinct()
                        .count()
                > 1) {
            work.review(
                    call.function() + " has several definitions, and BigQuery can have only one.",
                    "Give each a name of its own.");
        } else if (call.over() != null || call.arguments().stream().anyMatch(Expr.Named.class::isInstance)) {
            work.review(
                    "A routine of your own cannot have named arguments or a window here.",
                    "Give the arguments in order.");
        }
        List<String> arguments = new ArrayList<>();
        for (int place = 0; place < size(); place++) {
            Sql value = argument(place) instanceof Expr.Named named
                    ? work.expressions.value(named.value(), scope)
                    : value(place);
            arguments.add((known.size() == 1
                                    && known.get(0) instanceof Catalog.Routine routine
                                    && place < routine.parameters().size()
                            ? work.casts.coerce(value, routine.parameters().get(place))
                            : value)
                    .text());
        }
        return (known.isEmpty()
                        ? call.function().parts().stream().map(Spelling::name).collect(joining("."))
                        : work.object(call.function()))
                + "(" + Spelling.list(arguments) + ")";
    }

    /** What a row of the table cannot say. */
    private @Nullable Sql special() {
        Sql result = new Dates(work).translate(this);
        result = result != null ? result : new Formats(work).translate(this);
        result = result != null ? result : new Documents(work).translate(this);
        result = result != null ? result : new Patterns(work).translate(this);
        result = result != null || scope.hierarchy == null ? result : scope.hierarchy.translate(this);
        return result != null
                ? result
                : switch (name()) {
                    case "DECODE" -> size() < 3 ? null : decode();
                    case "DIV0", "DIV0NULL" -> size() == 2 ? divideOrZero() : null;
                    case "ROUND", "TRUNC", "TRUNCATE", "FLOOR", "CEIL" -> size() == 0 ? null : round();
                    case "SEQ1", "SEQ2", "SEQ4", "SEQ8" -> sequence();
                    case "UNIFORM" ->
                        size() == 3
                                        && argument(2) instanceof Expr.Call source
                                        && source.function().last().equals("RANDOM")
                                ? FunctionTable.apply(work, "UNIFORM", List.of(value(0), value(1)))
                                : null;
                    case "CONCAT_WS" -> size() < 2 ? null : separated();
                    case "SYSTEM$STREAM_HAS_DATA" ->
                        size() == 1 && value(0).literal() != null ? hasData(requireNonNull(value(0).literal())) : null;
                    default -> null;
                };
    }

    private Sql average(Sql given, Windows.Parts parts) {
        Sql value = new Operators(work).number(given);
        if (value.type().isExact()) {
            Sql mean = FunctionTable.apply(work, "AVG", List.of(Sql.atom(Operators.wide(value), Type.NUMBER)), parts);
            return Operators.rounded(mean.text(), Operators.quotientScale(value.type()));
        }
        if (!value.is(Type.Kind.FLOAT64)) {
            new Operators(work).assumeDigits();
        }
        return FunctionTable.apply(work, "AVG", List.of(value), parts)
                .as(value.is(Type.Kind.FLOAT64) ? Type.FLOAT : Type.NUMBER);
    }

    /** Unlike CASE, it takes two NULLs to be equal. */
    private Sql decode() {
        List<Sql> sought = IntStream.range(0, (size() - 1) / 2)
                .mapToObj(i -> value(2 * i + 1))
                .toList();
        List<Sql> results = IntStream.range(2, size())
                .filter(place -> place % 2 == 0 || place == size() - 1)
                .mapToObj(this::value)
                .toList();
        if (sought.stream().allMatch(each -> each.literal() != null)) {
            return work.expressions.choice(value(0), sought, results, List.of());
        }
        return work.expressions.choice(
                null,
                sought.stream()
                        .map(each -> new Operators(work).compare("IS NOT DISTINCT FROM", value(0), each))
                        .toList(),
                results,
                List.of());
    }

    private Sql divideOrZero() {
        Operators operators = new Operators(work);
        Sql dividend = operators.number(value(0));
        Sql divisor = operators.number(value(1));
        Sql quotient = operators.quotient(dividend, divisor);
        String zero = name().equals("DIV0") ? divisor.at(Sql.SUM) + " = 0" : "IFNULL(" + divisor + ", 0) = 0";
        return Sql.atom("IF(" + zero + ", " + dividend.at(Sql.PRODUCT) + " * 0, " + quotient + ")", quotient.type());
    }

    /** BigQuery would make a float of a whole number, and has no scale for FLOOR and CEIL. */
    private Sql round() {
        Sql value = new Operators(work).number(value(0));
        Integer scale = size() > 1 ? value(1).whole() : Integer.valueOf(0);
        if (value.is(Type.Kind.INT64) && scale != null && scale >= 0) {
            return value;
        }
        boolean even = size() > 2 && "HALF_TO_EVEN".equalsIgnoreCase(value(2).literal());
        String operand = value.is(Type.Kind.INT64) || (even && !value.type().isExact())
                ? "CAST(" + value + " AS NUMERIC)"
                : value.text();
        String function = name().equals("TRUNCATE") ? "TRUNC" : name();
        String text;
        if (size() == 1) {
            text = function + "(" + operand + ")";
        } else if (function.equals("ROUND") || function.equals("TRUNC")) {
            text = function + "(" + operand + ", " + work.casts.coerce(value(1), Type.INT)
                    + (even ? ", 'ROUND_HALF_EVEN')" : ")");
        } else {
            text = "(%1$s((%2$s) * POW(NUMERIC '10', %3$s)) / POW(NUMERIC '10', %3$s))"
                    .formatted(function, operand, value(1));
        }
        return Sql.atom(
                text,
                value.is(Type.Kind.FLOAT64)
                        ? Type.FLOAT
                        : value.type().isExact() && scale != null
                                ? new Type(
                                        value.is(Type.Kind.INT64)
                                                ? Type.Kind.NUMERIC
                                                : value.type().kind(),
                                        Math.max(0, Math.min(scale, value.type().scale())),
                                        null)
                                : Type.NUMBER);
    }

    private Sql sequence() {
        if (scope.sequence != null) {
            return Sql.atom(scope.sequence, Type.INT);
        }
        work.aggregates++;
        return Sql.of("ROW_NUMBER() OVER () - 1", Type.INT, Sql.SUM);
    }

    /** Unlike other warehouses', Snowflake's gives NULL if any part is. */
    private Sql separated() {
        List<Sql> parts = new ArrayList<>();
        for (int place = 1; place < size(); place++) {
            parts.addAll(place == 1 ? List.of(value(1)) : List.of(value(0), value(place)));
        }
        return FunctionTable.apply(work, "CONCAT", parts);
    }

    private Sql hasData(String stream) {
        Name name = SqlParser.name(stream, Dialect.SNOWFLAKE);
        work.reads.add(name);
        return Sql.atom("EXISTS (SELECT 1 FROM " + work.object(name) + ")", Type.BOOL);
    }
}
