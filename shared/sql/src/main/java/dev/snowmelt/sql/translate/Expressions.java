package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Position;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates expressions. */
final class Expressions {
    private final Work work;

    Expressions(Work work) {
        this.work = work;
    }

    Sql value(Expr expression, Scope scope) {
        work.at = expression.at();
        work.enter();
        Sql value = translate(expression, scope);
        work.leave(value.text());
        return value;
    }

    List<Sql> values(List<Expr> expressions, Scope scope) {
        List<Sql> values = new ArrayList<>(expressions.size());
        for (Expr expression : expressions) {
            values.add(value(expression, scope));
        }
        return values;
    }

    Sql condition(Expr expression, Scope scope) {
        return work.casts.coerce(value(expression, scope), Type.BOOL);
    }

    /** Each of the conditions that must all hold, on a line of its own. */
    String conditions(Expr expression, Scope scope) {
        List<Expr> parts = conjuncts(expression);
        StringJoiner text = new StringJoiner("\n  AND ");
        for (Expr part : parts) {
            text.add(work.mark(start(part))
                    + Spelling.hanging(condition(part, scope).at(parts.size() == 1 ? Sql.OR : Sql.NOT)));
        }
        return text.toString();
    }

    static List<Expr> conjuncts(Expr expression) {
        Deque<Expr> parts = new ArrayDeque<>();
        Expr rest = expression;
        for (; rest instanceof Expr.Binary both && both.operator().equals("AND"); rest = both.left()) {
            parts.addFirst(both.right());
        }
        parts.addFirst(rest);
        return List.copyOf(parts);
    }

    static Position start(Expr expression) {
        Expr first = expression;
        while (first instanceof Expr.Binary binary) {
            first = binary.left();
        }
        return first.at();
    }

    private Sql translate(Expr expression, Scope scope) {
        if (expression instanceof Expr.Column column) {
            return new References(work).resolve(column.name(), scope);
        } else if (expression instanceof Expr.Literal literal) {
            return literal(literal);
        } else if (expression instanceof Expr.Call call) {
            return new Calls(work, call, scope).translate();
        } else if (expression instanceof Expr.Binary binary) {
            return new Operators(work).binary(binary, scope);
        } else if (expression instanceof Expr.Cast cast) {
            Sql value = value(cast.value(), scope);
            work.at = cast.at();
            return work.casts.cast(value, Type.of(cast.type()), cast.safe());
        } else if (expression instanceof Expr.Step step) {
            return step(value(step.value(), scope), value(step.key(), scope));
        } else if (expression instanceof Expr.Case choice) {
            return choice(choice, scope);
        } else if (expression instanceof Expr.Subquery subquery) {
            Queries.Rows rows = work.queries.query(subquery.query(), scope, Queries.Wanted.ANY);
            return subquery.kind() == Expr.SubqueryKind.SCALAR
                    ? Sql.atom(Spelling.nested(rows.text()), rows.shape().typeAt(0))
                    : subquery.kind() == Expr.SubqueryKind.EXISTS
                            ? Sql.atom("EXISTS " + Spelling.nested(rows.text()), Type.BOOL)
                            : Sql.atom("TO_JSON(ARRAY" + Spelling.nested(rows.text()) + ")", Type.of(Type.Kind.ARRAY));
        } else if (expression instanceof Expr.Array array) {
            return Documents.array(values(array.elements(), scope));
        } else if (expression instanceof Expr.Variable variable) {
            return work.variables.bound(variable.name());
        } else if (expression instanceof Expr.Tuple tuple) {
            return Sql.atom("(" + list(values(tuple.items(), scope)) + ")", Type.UNKNOWN);
        }
        return new Predicates(work, scope).translate(expression, false);
    }

    static String list(List<Sql> values) {
        List<String> texts = new ArrayList<>(values.size());
        for (Sql value : values) {
            texts.add(value.text());
        }
        return Spelling.list(texts);
    }

    private Sql literal(Expr.Literal literal) {
        return switch (literal.kind()) {
            case NULL -> Sql.NULL;
            case BOOLEAN -> Sql.atom(literal.text(), Type.BOOL);
            // What Jinja will put into a text is not known yet.
            case STRING ->
                literal.text().contains(DbtModel.MARK)
                        ? Sql.text(literal.text()).as(Type.TEXT)
                        : Sql.text(literal.text());
            case BYTES -> Sql.atom("FROM_HEX(" + Spelling.text(literal.text()) + ")", Type.of(Type.Kind.BYTES));
            case NUMBER ->
                Literals.number(literal.text())
                        .orElseGet(() -> work.review("This number is out of range.", "Correct it."));
        };
    }

    /** A subscript, unlike a JSON path, takes any key and needs no quoting of its own. */
    Sql step(Sql value, Sql key) {
        if (value.is(Type.Kind.VECTOR)) {
            return Sql.atom(value.at(Sql.ATOM) + "[SAFE_OFFSET(" + key + ")]", Type.FLOAT);
        }
        Sql subscript = key.type().isJson()
                ? work.casts.coerce(key, Type.TEXT)
                : key.type().isNumber() ? work.casts.coerce(key, Type.INT) : key;
        return Sql.atom(value.at(Sql.ATOM) + "[" + subscript + "]", Type.JSON);
    }

    private Sql choice(Expr.Case choice, Scope scope) {
        List<Sql> tests = new ArrayList<>();
        List<Sql> results = new ArrayList<>();
        List<String> marks = new ArrayList<>();
        Sql operand = choice.operand() == null ? null : value(choice.operand(), scope);
        for (Expr.When when : choice.whens()) {
            marks.add(work.mark(start(when.condition())));
            tests.add(operand == null ? condition(when.condition(), scope) : value(when.condition(), scope));
            results.add(value(when.result(), scope));
        }
        if (choice.otherwise() != null) {
            results.add(value(choice.otherwise(), scope));
        }
        return choice(operand, tests, results, marks);
    }

    /** A result beyond the tests is the ELSE. */
    Sql choice(@Nullable Sql operand, List<Sql> tests, List<Sql> results, List<String> marks) {
        List<Sql> compared = operand == null
                ? tests
                : work.casts.comparable(
                        Stream.concat(tests.stream(), Stream.of(operand)).toList());
        List<Sql> alike = work.casts.unify(results);
        List<String> arms = new ArrayList<>();
        for (int i = 0; i < alike.size(); i++) {
            arms.add((i < marks.size() ? marks.get(i) : "")
                    + (i < tests.size() ? "WHEN " + compared.get(i) + " THEN " : "ELSE ")
                    + alike.get(i));
        }
        String head = operand == null ? "CASE" : "CASE " + compared.get(tests.size());
        String line = String.join(" ", arms);
        return Sql.atom(
                tests.size() == 1 && line.length() < 80
                        ? head + " " + line + " END"
                        : head + Spelling.below(String.join("\n", arms)) + "\nEND",
                Casts.common(results));
    }
}
