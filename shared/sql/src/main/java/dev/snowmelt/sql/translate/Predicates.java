package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Query;
import java.util.ArrayList;
import java.util.List;

/** Tests of one value, which can have a NOT inside them. */
record Predicates(Work work, Scope scope) {
    Sql translate(Expr expression, boolean negated) {
        String not = negated ? " NOT" : "";
        if (expression instanceof Expr.Unary unary) {
            return unary(unary, not);
        } else if (expression instanceof Expr.Between between) {
            List<Sql> all = comparable(between.value(), List.of(between.low(), between.high()));
            return test(
                    all.get(0),
                    not + " BETWEEN " + all.get(1).at(Sql.SUM) + " AND "
                            + all.get(2).at(Sql.SUM));
        } else if (expression instanceof Expr.InList list) {
            List<Sql> all = comparable(list.value(), list.items());
            return test(all.get(0), not + " IN (" + Expressions.list(all.subList(1, all.size())) + ")");
        } else if (expression instanceof Expr.InQuery in) {
            return in(value(in.value()), in.query(), not);
        } else if (expression instanceof Expr.Quantified quantified) {
            return quantified(quantified);
        }
        return work.review("This cannot stand here in GoogleSQL.", "Write it in another way.");
    }

    private Sql unary(Expr.Unary unary, String not) {
        Expr operand = unary.operand();
        if (unary.operator().equals("-")) {
            Sql number = new Operators(work).number(value(operand));
            return Sql.of("-" + number.at(Sql.ATOM), number.type(), Sql.SIGN);
        }
        if (unary.operator().startsWith("IS")) {
            return test(value(operand), " IS" + not + unary.operator().substring(2));
        }
        if (operand instanceof Expr.Between
                || operand instanceof Expr.InList
                || operand instanceof Expr.InQuery
                || (operand instanceof Expr.Unary inner && inner.operator().startsWith("IS"))) {
            return translate(operand, true);
        }
        return Sql.of("NOT " + work.expressions.condition(operand, scope).at(Sql.NOT), Type.BOOL, Sql.NOT);
    }

    private Sql in(Sql value, Query query, String not) {
        Queries.Rows rows = work.queries.query(query, scope, Queries.Wanted.ANY);
        if (!rows.shape().open() && rows.shape().columns().size() > 1) {
            return test(value, not + " IN (SELECT AS STRUCT * FROM " + Spelling.nested(rows.text()) + ")");
        }
        Type inner = rows.shape().typeAt(0);
        if (inner.isJson()) {
            Sql element = work.casts.cast(
                    Sql.atom("_value", inner),
                    value.type().isKnown() && !value.type().isJson() ? value.type() : Type.TEXT,
                    false);
            return test(
                    work.casts.coerce(value, element.type()),
                    not + " IN (SELECT " + element + " FROM " + elements(rows) + ")");
        }
        return test(
                work.casts.comparable(List.of(value, Sql.atom("", inner))).get(0),
                not + " IN " + Spelling.nested(rows.text()));
    }

    /** The rows of a query of one column, as {@code _value}. */
    private static String elements(Queries.Rows rows) {
        return "UNNEST(ARRAY" + Spelling.nested(rows.text()) + ") AS _value";
    }

    private Sql quantified(Expr.Quantified test) {
        Sql value = value(test.value());
        String operator = test.operator();
        if (test.others() instanceof Expr.Subquery subquery) {
            if (operator.equals(test.all() ? "<>" : "=")) {
                return in(value, subquery.query(), test.all() ? " NOT" : "");
            }
            Queries.Rows rows = work.queries.query(subquery.query(), scope, Queries.Wanted.ANY);
            Sql each = one(test, value, Sql.atom("_value", rows.shape().typeAt(0)));
            // One row that fails settles ALL, and one that holds ANY. Otherwise a NULL leaves it open.
            return Sql.atom(
                    "(SELECT CASE WHEN COUNTIF(%s) > 0 THEN %s WHEN COUNTIF(%s IS NULL) = 0 THEN %s END FROM %s)"
                            .formatted(
                                    test.all() ? "NOT " + each.at(Sql.NOT) : each,
                                    test.all() ? "FALSE" : "TRUE",
                                    each.at(Sql.SUM),
                                    test.all() ? "TRUE" : "FALSE",
                                    elements(rows)),
                    Type.BOOL);
        }
        List<String> tests = ((Expr.Tuple) test.others())
                .items().stream()
                        .map(other -> one(test, value, value(other)).at(Sql.NOT))
                        .toList();
        return Sql.of(String.join(test.all() ? " AND " : " OR ", tests), Type.BOOL, test.all() ? Sql.AND : Sql.OR);
    }

    private Sql one(Expr.Quantified test, Sql value, Sql other) {
        return test.operator().endsWith("LIKE")
                ? new Patterns(work)
                        .like(test.operator(), value, other, test.escape() == null ? null : value(test.escape()))
                : new Operators(work).compare(test.operator(), value, other);
    }

    private List<Sql> comparable(Expr value, List<Expr> others) {
        List<Sql> all = new ArrayList<>(List.of(value(value)));
        all.addAll(work.expressions.values(others, scope));
        return work.casts.comparable(all);
    }

    private Sql value(Expr expression) {
        return work.expressions.value(expression, scope);
    }

    private static Sql test(Sql value, String rest) {
        return Sql.of(value.at(Sql.SUM) + rest, Type.BOOL, Sql.COMPARISON);
    }
}
