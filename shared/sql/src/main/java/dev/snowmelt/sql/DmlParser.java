package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Dml;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** INSERT, UPDATE, DELETE, TRUNCATE and MERGE, each from after its first word. */
final class DmlParser {
    private static final Relation.Alias NO_ALIAS = new Relation.Alias(null, List.of());

    private final Cursor in;
    private final QueryParser queries;
    private final ExprParser expressions;

    DmlParser(Cursor in, QueryParser queries) {
        this.in = in;
        this.queries = queries;
        expressions = queries.expressions();
    }

    Dml insert() {
        boolean overwrite = in.accept("OVERWRITE");
        preposition("INTO");
        Relation.Table target = new Relation.Table(in.name(), null, NO_ALIAS);
        boolean listed = in.sees("(") && !queries.seesNestedQuery();
        return new Dml.Insert(target, overwrite, listed ? in.identifiers() : List.of(), queries.query());
    }

    Dml update() {
        Relation.Table target = queries.relations().table();
        List<Dml.Assignment> set = assignments();
        Relation from = in.accept("FROM") ? queries.relations().joins() : null;
        return new Dml.Update(target, set, from, where());
    }

    Dml delete() {
        preposition("FROM");
        Relation.Table target = queries.relations().table();
        Relation using = in.accept("USING") ? queries.relations().joins() : null;
        return new Dml.Delete(target, using, where());
    }

    Dml truncate() {
        in.accept("TABLE");
        return new Dml.Truncate(new Relation.Table(in.name(), null, NO_ALIAS));
    }

    Dml merge() {
        preposition("INTO");
        Relation.Table target = queries.relations().table();
        in.expect("USING");
        Relation source = queries.relations().source();
        in.expect("ON");
        Expr on = expressions.expression();
        List<Dml.MergeCase> cases = new ArrayList<>();
        do {
            cases.add(mergeCase());
        } while (in.sees("WHEN"));
        return new Dml.Merge(target, source, on, List.copyOf(cases));
    }

    private Dml.MergeCase mergeCase() {
        in.expect("WHEN");
        boolean matched =
                in.expectAny("MATCHED", "NOT MATCHED BY TARGET", "NOT MATCHED").equals("MATCHED");
        Expr condition = expressions.after("AND");
        in.expect("THEN");
        if (matched) {
            return in.expectAny("UPDATE", "DELETE").equals("DELETE")
                    ? new Dml.MergeCase(Dml.Effect.DELETE, condition, List.of())
                    : new Dml.MergeCase(Dml.Effect.UPDATE, condition, assignments());
        }
        in.expect("INSERT");
        List<String> columns =
                in.sees("(") ? in.parenthesized(() -> in.commas(() -> in.name().last())) : List.of();
        in.expect("VALUES");
        List<Expr> values = in.parenthesized(() -> in.commas(expressions::expression));
        if (!columns.isEmpty() && columns.size() != values.size()) {
            throw new SqlException(
                    values.get(0).at(), "there are " + values.size() + " values for " + columns.size() + " columns");
        }
        return new Dml.MergeCase(
                Dml.Effect.INSERT,
                condition,
                IntStream.range(0, values.size())
                        .mapToObj(i -> new Dml.Assignment(columns.isEmpty() ? "" : columns.get(i), values.get(i)))
                        .toList());
    }

    private List<Dml.Assignment> assignments() {
        in.expect("SET");
        return in.commas(() -> {
            String column = in.name().last();
            in.expect("=");
            return new Dml.Assignment(column, expressions.expression());
        });
    }

    /** GoogleSQL lets the word be left out. */
    private void preposition(String word) {
        if (!in.accept(word) && in.isSnowflake()) {
            throw in.expected(word);
        }
    }

    private @Nullable Expr where() {
        if (!in.isSnowflake() && !in.sees("WHERE")) {
            throw in.expected("WHERE, which GoogleSQL demands");
        }
        return expressions.after("WHERE");
    }
}
