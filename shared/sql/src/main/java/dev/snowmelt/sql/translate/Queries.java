package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.SqlException;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates queries: their common tables, set operations and limits. {@link Selection} does one SELECT. */
final class Queries {
    private final Work work;

    /** The common tables of the outermost query, which alone may be recursive in BigQuery. */
    private final List<String> topmost = new ArrayList<>();

    private final Set<String> tablesRead = new HashSet<>();
    private boolean recursive;
    private int level;

    record Rows(String text, Shape shape) {}

    /**
     * What the reader of a query asks of its columns.
     *
     * @param shape the types to convert them to, by place
     * @param named BigQuery needs a name for each
     */
    record Wanted(List<String> names, Shape shape, boolean named) {
        static final Wanted ANY = new Wanted(List.of(), Shape.OPEN, false);
        static final Wanted NAMED = new Wanted(List.of(), Shape.OPEN, true);

        static Wanted called(List<String> names) {
            return names.isEmpty() ? ANY : new Wanted(names, Shape.OPEN, false);
        }

        Wanted unnamed() {
            return new Wanted(List.of(), shape, false);
        }
    }

    Queries(Work work) {
        this.work = work;
    }

    void beginStatement() {
        level = 0;
    }

    void hoist(String commonTable) {
        recursive = true;
        topmost.add(commonTable);
    }

    void noteRead(String table) {
        tablesRead.add(table);
    }

    Rows query(Query query, Scope outer, Wanted wanted) {
        work.at = query.at();
        work.enter();
        boolean top = level++ == 0;
        if (top) {
            topmost.clear();
            tablesRead.clear();
            recursive = false;
        }
        List<String> with = top ? topmost : new ArrayList<>();
        Scope scope = outer;
        for (Query.Cte cte : query.with()) {
            scope = commonTable(cte, scope, top, with);
        }
        Rows rows = ordered(query, scope, wanted);
        if (top && recursive && query.with().stream().anyMatch(cte -> tablesRead.contains(cte.name()))) {
            work.review("Under RECURSIVE, a common table would hide the table that it is named after.", "Rename it.");
        }
        String text = (with.isEmpty()
                        ? ""
                        : (top && recursive ? "WITH RECURSIVE " : "WITH ") + String.join(",\n", with) + "\n")
                + rows.text()
                + limit(query, scope);
        level--;
        work.leave(text);
        return new Rows(text, rows.shape());
    }

    /** Snowflake needs no keyword for one that reads itself. */
    private Scope commonTable(Query.Cte cte, Scope scope, boolean top, List<String> with) {
        Wanted wanted = Wanted.called(cte.columns());
        Rows rows;
        if (cte.query().body() instanceof Query.SetOperation union
                && union.operator().equals("UNION")
                && union.all()
                && cte.query().with().isEmpty()
                && cte.query().orderBy().isEmpty()
                && cte.query().limit() == null
                && union.operands().stream()
                        .skip(1)
                        .anyMatch(step -> step instanceof Query.Select select && reads(select.from(), cte.name()))) {
            Rows anchor = operand(union.operands().get(0), scope, wanted);
            Scope within = scope.with(new Scope.Common(cte.name(), anchor.shape(), top));
            rows = combine(union, anchor, step -> operand(step, within, new Wanted(List.of(), anchor.shape(), false)));
            recursive = true;
            if (!top) {
                work.review(
                        "BigQuery has recursion only in a statement's first WITH.", "Move this common table there.");
            }
            work.assume("BigQuery stops a recursion after 500 rounds.", "Check how deep it goes.");
        } else {
            rows = query(cte.query(), scope, wanted);
        }
        with.add(work.mark(new Position(cte.query().at().line() - 1, 1)) + Spelling.name(cte.name()) + " AS ("
                + Spelling.below(rows.text()) + "\n)");
        return scope.with(new Scope.Common(cte.name(), rows.shape(), top));
    }

    private static boolean reads(@Nullable Relation from, String name) {
        return from instanceof Relation.Join join
                ? reads(join.left(), name) || reads(join.right(), name)
                : from instanceof Relation.Table table && table.name().parts().equals(List.of(name));
    }

    private Rows ordered(Query query, Scope scope, Wanted wanted) {
        if (query.body() instanceof Query.Select select) {
            return new Selection(work, select, scope).translate(query.orderBy(), wanted);
        }
        Rows rows = query.body() instanceof Query.Nested nested
                        && query.orderBy().isEmpty()
                        && query.limit() == null
                        && query.with().isEmpty()
                ? query(nested.query(), scope, wanted)
                : body(query.body(), scope, wanted);
        if (query.orderBy().isEmpty()) {
            return rows;
        }
        Windows order = new Windows(work, scope.with(new Scope.Source(null, rows.shape())));
        return new Rows(
                rows.text() + "\nORDER BY"
                        + Spelling.clause(query.orderBy().stream()
                                .map(key -> order.key(order.value(key.value()), key))
                                .toList()),
                rows.shape());
    }

    private Rows body(Query.Body body, Scope scope, Wanted wanted) {
        if (body instanceof Query.SetOperation operation) {
            return converted(operation, scope, wanted);
        } else if (body instanceof Query.Select select) {
            return new Selection(work, select, scope).translate(List.of(), wanted);
        } else if (body instanceof Query.Values values) {
            return values(values, scope, wanted);
        }
        Rows rows = query(((Query.Nested) body).query(), scope, wanted);
        return new Rows("(" + Spelling.below(rows.text()) + "\n)", rows.shape());
    }

    /** The type that a column ends with shows only after every operand, so they may need translating once more. */
    private Rows converted(Query.SetOperation operation, Scope scope, Wanted wanted) {
        List<Rows> operands =
                new ArrayList<>(List.of(operand(operation.operands().get(0), scope, wanted)));
        Rows rows = combine(operation, operands.get(0), other -> {
            operands.add(operand(other, scope, wanted.unnamed()));
            return operands.get(operands.size() - 1);
        });
        Shape shape = rows.shape();
        boolean mixed = wanted.shape().open()
                && IntStream.range(0, shape.columns().size())
                        .anyMatch(place -> operands.stream()
                                .anyMatch(each -> differ(each.shape().typeAt(place), shape.typeAt(place))));
        return mixed ? converted(operation, scope, new Wanted(wanted.names(), shape, wanted.named())) : rows;
    }

    private static boolean differ(Type one, Type other) {
        return one.isKnown()
                && other.isKnown()
                && !one.sql().equals(other.sql())
                && !(one.isNumber() && other.isNumber());
    }

    /** BigQuery lets no two set operators meet without parentheses. */
    private Rows operand(Query.Body body, Scope scope, Wanted wanted) {
        work.enter();
        Rows rows = body(body, scope, wanted);
        work.leave(rows.text());
        return body instanceof Query.SetOperation || body instanceof Query.Values
                ? new Rows("(" + Spelling.below(rows.text()) + "\n)", rows.shape())
                : rows;
    }

    private Rows combine(Query.SetOperation operation, Rows first, Function<Query.Body, Rows> translate) {
        boolean byName = operation.operator().endsWith("BY NAME");
        String quantifier = operation.all() ? " ALL" : " DISTINCT";
        String operator = byName ? "FULL OUTER UNION" + quantifier + " BY NAME" : operation.operator() + quantifier;
        StringBuilder text = new StringBuilder(first.text());
        Shape shape = byName ? Shape.OPEN : first.shape();
        for (Query.Body operand :
                operation.operands().subList(1, operation.operands().size())) {
            Rows next = translate.apply(operand);
            text.append('\n').append(operator).append('\n').append(next.text());
            shape = merged(shape, next.shape());
        }
        if (!operation.all()
                && shape.columns().stream().anyMatch(column -> column.type().isJson())) {
            work.review(
                    "BigQuery cannot tell equal rows that have JSON in them.",
                    "Use UNION ALL, or cast the documents to text.");
        }
        return new Rows(text.toString(), shape);
    }

    private static Shape merged(Shape first, Shape next) {
        List<Shape.Column> columns = new ArrayList<>(first.columns().size());
        for (Shape.Column column : first.columns()) {
            columns.add(new Shape.Column(
                    column.name(), column.type().with(first.open() ? Type.UNKNOWN : next.typeAt(columns.size()))));
        }
        return new Shape(columns, first.open());
    }

    /** Each row's values, converted column by column. */
    List<List<Sql>> cells(Query.Values values, Scope scope, Shape wanted) {
        List<List<Sql>> rows = values.rows().stream()
                .map(row -> work.expressions.values(row, scope))
                .toList();
        int width = rows.get(0).size();
        if (rows.stream().anyMatch(row -> row.size() != width)) {
            throw new SqlException(work.at, "the rows do not all have the same number of values");
        }
        for (int place = 0; place < width; place++) {
            int column = place;
            List<Sql> given = rows.stream().map(row -> row.get(column)).toList();
            List<Sql> alike = wanted.typeAt(place).isKnown()
                    ? given.stream()
                            .map(value -> work.casts.coerce(value, wanted.typeAt(column)))
                            .toList()
                    : work.casts.unify(given);
            IntStream.range(0, rows.size()).forEach(row -> rows.get(row).set(column, alike.get(row)));
        }
        return rows;
    }

    private Rows values(Query.Values values, Scope scope, Wanted wanted) {
        List<List<Sql>> rows = cells(values, scope, wanted.shape());
        List<Shape.Column> columns = IntStream.range(0, rows.get(0).size())
                .mapToObj(place -> new Shape.Column(
                        place < wanted.names().size() ? wanted.names().get(place) : "COLUMN" + (place + 1),
                        Casts.common(rows.stream().map(row -> row.get(place)).toList())))
                .toList();
        StringJoiner text = new StringJoiner("\nUNION ALL SELECT ", "SELECT ", "");
        text.add(IntStream.range(0, columns.size())
                .mapToObj(place -> rows.get(0).get(place) + " AS "
                        + work.column(columns.get(place).name()))
                .collect(joining(", ")));
        rows.stream()
                .skip(1)
                .forEach(row -> text.add(row.stream().map(Sql::text).collect(joining(", "))));
        return new Rows(text.toString(), new Shape(columns, false));
    }

    private String limit(Query query, Scope scope) {
        String limit = count(query.limit(), scope);
        String offset = count(query.offset(), scope);
        return limit == null && offset == null
                ? ""
                : "\nLIMIT " + requireNonNullElse(limit, "" + Long.MAX_VALUE / 2)
                        + (offset == null ? "" : " OFFSET " + offset);
    }

    /** NULL and the empty text mean that there is no bound. */
    private @Nullable String count(@Nullable Expr given, Scope scope) {
        Sql count = given == null ? Sql.NULL : work.expressions.value(given, scope);
        if (count.is(Type.Kind.NULL) || "".equals(count.literal())) {
            return null;
        }
        if (!count.text().matches("\\d+|@\\w+|\\?")) {
            work.review(
                    "BigQuery's LIMIT takes only a number or a query parameter.",
                    "Use QUALIFY ROW_NUMBER() OVER (...) <= it.");
            return "0";
        }
        return count.text();
    }
}
