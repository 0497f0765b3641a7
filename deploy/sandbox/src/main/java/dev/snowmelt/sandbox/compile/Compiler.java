package dev.snowmelt.sandbox.compile;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sandbox.store.Duck;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Type;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Compiles one statement's expressions. {@link Queries} does its queries. */
public final class Compiler {
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM");

    private static final int LONGEST_PLAIN_LIST = 32;

    private final Rules rules;
    private final Queries queries;
    private int aliases;

    public Compiler(Rules rules) {
        this.rules = rules;
        queries = new Queries(this);
    }

    public Rules rules() {
        return rules;
    }

    Queries queries() {
        return queries;
    }

    public Rel query(Query query) {
        return queries.query(query, rules.rootScope());
    }

    public Val value(Expr expression) {
        return value(expression, rules.rootScope());
    }

    /** A name for DuckDB that no other part of the statement has. */
    public String alias() {
        return "r" + aliases++;
    }

    public Val value(Expr expression, Scope scope) {
        if (expression instanceof Expr.Column column) {
            return scope.find(column.name().parts())
                    .orElseThrow(() -> new Failure(
                            Failure.Kind.IDENTIFIER, column.at() + ": invalid identifier '" + column.name() + "'"));
        } else if (expression instanceof Expr.Literal literal) {
            return literal(literal);
        } else if (expression instanceof Expr.Call call && call.modifier().isEmpty()) {
            Arguments arguments = new Arguments(call, scope, this);
            return rules.call(arguments)
                    .or(() -> CommonFunctions.call(arguments))
                    .orElseThrow(() -> Failure.unsupported("the function " + call.function()));
        } else if (expression instanceof Expr.Binary binary) {
            return binary(binary, scope);
        } else if (expression instanceof Expr.Unary unary) {
            return unary(unary.operator(), value(unary.operand(), scope));
        } else if (expression instanceof Expr.Cast cast) {
            // A safe cast must fail when it runs, and so gets no literal to fold.
            Val operand = value(cast.value(), scope);
            Val result = rules.cast(cast.safe() ? operand.computed() : operand, rules.type(cast.type()));
            return cast.safe() ? Val.of(result.type(), "TRY(%s)", result) : result.computed();
        } else if (expression instanceof Expr.Case choice) {
            return caseOf(choice, scope);
        } else if (expression instanceof Expr.Between between) {
            Val value = value(between.value(), scope);
            return Val.of(
                    Type.BOOL,
                    "%s AND %s",
                    compare(">=", value, value(between.low(), scope)),
                    compare("<=", value, value(between.high(), scope)));
        } else if (expression instanceof Expr.InList list) {
            List<Val> values = unify(Stream.concat(Stream.of(list.value()), list.items().stream())
                    .map(item -> value(item, scope))
                    .toList());
            // DuckDB tries a list's items one by one, and looks a subquery's up in a hash table.
            boolean hashed = values.size() > LONGEST_PLAIN_LIST
                    && values.stream().skip(1).allMatch(item -> item.type().isExact());
            return Val.of(
                    Type.BOOL,
                    hashed ? "%s IN (SELECT unnest([%s]))" : "%s IN (%s)",
                    rules.key(values.get(0)),
                    values.stream().skip(1).map(rules::key).collect(joining(", ")));
        } else if (expression instanceof Expr.InQuery in) {
            Rel rows = single(queries.query(in.query(), scope));
            String alias = alias();
            List<Val> sides = unify(
                    List.of(value(in.value(), scope), rows.columns(alias).get(0).value()));
            return Val.of(
                    Type.BOOL,
                    "%s IN (SELECT %s FROM (%s) AS %s)",
                    rules.key(sides.get(0)),
                    rules.key(sides.get(1)),
                    rows.sql(),
                    alias);
        } else if (expression instanceof Expr.Subquery subquery) {
            return Comprehension.of(subquery, scope, this).orElseGet(() -> subquery(subquery, scope));
        } else if (expression instanceof Expr.Step step) {
            return rules.step(value(step.value(), scope), value(step.key(), scope));
        } else if (expression instanceof Expr.Array array) {
            return rules.array(array.elements().stream()
                    .map(element -> value(element, scope))
                    .toList());
        } else if (expression instanceof Expr.Variable variable) {
            return rules.variable(variable.name());
        }
        throw Failure.unsupported("this kind of expression here (" + expression.at() + ")");
    }

    public String condition(Expr expression, Scope scope) {
        return rules.coerce(value(expression, scope), Type.BOOL).sql();
    }

    public Val compare(String operator, Val left, Val right) {
        List<Val> sides = unify(List.of(left, right));
        return rules.compare(operator, sides.get(0), sides.get(1));
    }

    /** The values, all in their common type. */
    public List<Val> unify(List<Val> values) {
        Val widest = values.get(0);
        for (Val value : values) {
            if (!value.is(Type.Kind.NULL) && !value.type().equals(widest.type())) {
                widest = widest.is(Type.Kind.NULL) ? value : new Val("", rules.common(widest, value));
            } else if (value.literal() == null && !value.is(Type.Kind.NULL)) {
                widest = value;
            }
        }
        Type type = widest.type();
        return values.stream().map(value -> rules.coerce(value, type)).toList();
    }

    String orderBy(List<Query.Order> order, Scope scope) {
        return orderBy(order, key -> value(key, scope));
    }

    String orderBy(List<Query.Order> order, Function<Expr, Val> resolve) {
        return order.isEmpty()
                ? ""
                : order.stream()
                        .map(key -> {
                            boolean nullsFirst =
                                    requireNonNullElse(key.nullsFirst(), rules.nullsAreLow() != key.descending());
                            Val value = resolve.apply(key.value());
                            return (value.literal() == null ? rules.key(value) : "(SELECT 1)")
                                    + (key.descending() ? " DESC" : "")
                                    + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
                        })
                        .collect(joining(", ", " ORDER BY ", ""));
    }

    private Val literal(Expr.Literal literal) {
        return switch (literal.kind()) {
            case NULL -> Val.NULL;
            case BOOLEAN -> new Val(literal.text(), Type.BOOL, literal.text(), null);
            case NUMBER -> rules.number(literal.text());
            case STRING -> Val.text(literal.text());
            case BYTES -> Val.of(Type.BYTES, "unhex(%s)", Duck.text(literal.text()));
        };
    }

    private Val unary(String operator, Val operand) {
        return switch (operator) {
            case "NOT" -> Val.of(Type.BOOL, "NOT %s", rules.coerce(operand, Type.BOOL));
            case "-" ->
                operand.type().isNumber()
                        ? Val.of(operand.type(), "- %s", operand)
                        : rules.arithmetic("-", rules.number("0"), operand);
            case "IS NULL" -> Val.of(Type.BOOL, "%s IS NULL", operand);
            default -> Val.of(Type.BOOL, "%s %s", rules.coerce(operand, Type.BOOL), operator);
        };
    }

    private Val binary(Expr.Binary binary, Scope scope) {
        String operator = binary.operator();
        Val left = value(binary.left(), scope);
        if (binary.right() instanceof Expr.Interval interval && (operator.equals("+") || operator.equals("-"))) {
            return rules.addInterval(left, value(interval.amount(), scope), interval.unit(), operator.equals("-"));
        }
        Val right = value(binary.right(), scope);
        if (COMPARISONS.contains(operator)) {
            return compare(operator, left, right);
        }
        return switch (operator) {
            case "AND", "OR" ->
                Val.of(Type.BOOL, "%s %s %s", rules.coerce(left, Type.BOOL), operator, rules.coerce(right, Type.BOOL));
            case "LIKE", "ILIKE" ->
                Val.of(Type.BOOL, "%s %s %s", rules.coerce(left, Type.TEXT), operator, rules.coerce(right, Type.TEXT));
            case "RLIKE" ->
                Val.of(
                        Type.BOOL,
                        "regexp_full_match(%s, %s)",
                        rules.coerce(left, Type.TEXT),
                        rules.coerce(right, Type.TEXT));
            case "||" -> CommonFunctions.concat(List.of(left, right), rules);
            default -> rules.arithmetic(operator, left, right);
        };
    }

    private Val caseOf(Expr.Case choice, Scope scope) {
        List<Val> results = new ArrayList<>();
        choice.whens().forEach(when -> results.add(value(when.result(), scope)));
        results.add(choice.otherwise() == null ? Val.NULL : value(choice.otherwise(), scope));
        List<Val> unified = unify(results);
        StringBuilder sql = new StringBuilder("CASE");
        for (int i = 0; i < choice.whens().size(); i++) {
            Expr test = choice.whens().get(i).condition();
            sql.append(" WHEN ")
                    .append(condition(
                            choice.operand() == null ? test : new Expr.Binary("=", choice.operand(), test, test.at()),
                            scope));
            sql.append(" THEN ").append(unified.get(i).sql());
        }
        return Val.of(unified.get(0).type(), "%s ELSE %s END", sql, unified.get(unified.size() - 1));
    }

    private Val subquery(Expr.Subquery subquery, Scope scope) {
        Rel rows = queries.query(subquery.query(), scope);
        return switch (subquery.kind()) {
            case EXISTS -> Val.of(Type.BOOL, "EXISTS (%s)", rows.sql());
            case SCALAR -> Val.of(single(rows).fields().get(0).type(), "%s", rows.sql());
            case ARRAY -> Val.of(Type.listOf(single(rows).fields().get(0).type()), "ARRAY(%s)", rows.sql());
        };
    }

    private static Rel single(Rel rows) {
        if (rows.fields().size() != 1) {
            throw Failure.invalid(
                    "This subquery must have one column, not " + rows.fields().size() + ".");
        }
        return rows;
    }
}
