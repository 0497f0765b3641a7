package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Queries. {@link RelationParser} does their FROM clauses. */
final class QueryParser {
    private static final int MOST_CHAINED = 200;
    private final Cursor in;
    private final ExprParser expressions;
    private final RelationParser relations;
    private @Nullable List<String> into;

    QueryParser(Cursor in) {
        this.in = in;
        expressions = new ExprParser(in, this);
        relations = new RelationParser(in, this, expressions);
    }

    ExprParser expressions() {
        return expressions;
    }

    RelationParser relations() {
        return relations;
    }

    /** Lets a SELECT have an INTO, whose names go into this list. */
    void collectInto(@Nullable List<String> names) {
        into = names;
    }

    boolean seesQuery() {
        return in.sees("SELECT") || in.sees("WITH");
    }

    /** A query behind any number of opening parentheses. */
    boolean seesNestedQuery() {
        int ahead = 0;
        while (in.peek(ahead).is("(") && ahead <= Cursor.MAX_DEPTH) {
            ahead++;
        }
        return in.peek(ahead).is("SELECT")
                || in.peek(ahead).is("WITH")
                || in.peek(ahead).is("VALUES");
    }

    Query query() {
        return in.nested(Cursor.QUERY_WEIGHT, () -> {
            Position at = in.at();
            List<Query.Cte> with = in.acceptAny("WITH RECURSIVE", "WITH") != null ? in.commas(this::cte) : List.of();
            boolean topped =
                    in.sees("SELECT") && (in.peek(1).is("TOP") || in.peek(2).is("TOP"));
            Query.Body body = operations(this::intersections, "UNION", "EXCEPT", "MINUS");
            List<Query.Order> order = orderBy();
            // TOP applies after the order.
            if (topped && body instanceof Query.Nested top) {
                return new Query(with, top.query().body(), order, top.query().limit(), null, at);
            }
            Expr limit = expressions.after("LIMIT");
            Expr offset = expressions.after("OFFSET");
            in.acceptAny("ROWS", "ROW");
            if (in.accept("FETCH")) {
                in.acceptAny("FIRST", "NEXT");
                limit = expressions.expression();
                in.acceptAny("ROWS ONLY", "ROW ONLY", "ROWS", "ROW", "ONLY");
            }
            return new Query(with, body, order, limit, offset, at);
        });
    }

    private Query.Cte cte() {
        String name = in.identifier();
        List<String> columns = in.sees("(") ? in.identifiers() : List.of();
        in.expect("AS");
        return new Query.Cte(name, columns, in.parenthesized(this::query));
    }

    private Query.Body intersections() {
        return operations(this::term, "INTERSECT");
    }

    private Query.Body operations(Supplier<Query.Body> operand, String... operators) {
        Query.Body first = operand.get();
        String next = in.acceptAny(operators);
        if (next == null) {
            return first;
        }
        List<Query.Body> operands = new ArrayList<>(List.of(first));
        String operator = "";
        boolean all = false;
        for (int runs = 0; next != null; next = in.acceptAny(operators)) {
            String quantifier = in.isSnowflake() ? in.acceptAny("ALL", "DISTINCT") : in.expectAny("ALL", "DISTINCT");
            String named = (next.equals("MINUS") ? "EXCEPT" : next) + (in.accept("BY", "NAME") ? " BY NAME" : "");
            if (operands.size() > 1 && !(named.equals(operator) && all == "ALL".equals(quantifier))) {
                operands = new ArrayList<>(List.of(new Query.SetOperation(operator, all, List.copyOf(operands))));
                checkChain(++runs, "changes of set operator");
            }
            operator = named;
            all = "ALL".equals(quantifier);
            operands.add(operand.get());
        }
        return new Query.SetOperation(operator, all, List.copyOf(operands));
    }

    void checkChain(int length, String what) {
        if (length > MOST_CHAINED) {
            throw new SqlException(in.at(), "this query has more than " + MOST_CHAINED + " " + what + "; split it");
        }
    }

    Query.Body term() {
        Position at = in.at();
        if (in.sees("(")) {
            return new Query.Nested(in.parenthesized(this::query));
        }
        if (in.accept("VALUES")) {
            return new Query.Values(in.commas(() -> in.parenthesized(() -> in.commas(expressions::expression))));
        }
        in.expect("SELECT");
        boolean distinct = "DISTINCT".equals(in.acceptAny("DISTINCT", "ALL"));
        Expr top = in.peek(1).kind() == Token.Kind.NUMBER && in.accept("TOP")
                ? new Expr.Literal(Expr.LiteralKind.NUMBER, "" + in.integer(), at)
                : null;
        Query.Select select = select(distinct);
        return top == null ? select : new Query.Nested(new Query(List.of(), select, List.of(), top, null, at));
    }

    private Query.Select select(boolean distinct) {
        boolean asStruct = in.accept("AS", "STRUCT");
        List<Query.Item> items = new ArrayList<>();
        do {
            items.add(item());
        } while (in.accept(",") && !in.sees("FROM") && !in.seesEnd() && !in.sees(")"));
        if (into != null && in.accept("INTO")) {
            into.addAll(in.commas(() -> {
                in.accept(":");
                return in.anyIdentifier();
            }));
        }
        Relation from = in.accept("FROM") ? relations.hierarchy(relations.joins()) : null;
        Expr where = expressions.after("WHERE");
        from = from == null ? null : relations.hierarchy(from);
        boolean groupByAll = in.accept("GROUP", "BY", "ALL");
        List<Expr> groupBy = in.accept("GROUP", "BY") ? in.commas(this::groupKey) : List.of();
        Expr having = expressions.after("HAVING");
        return new Query.Select(
                distinct,
                asStruct,
                List.copyOf(items),
                from,
                where,
                groupBy,
                groupByAll,
                having,
                expressions.after("QUALIFY"));
    }

    private Expr groupKey() {
        Position at = in.at();
        if (in.accept("GROUPING", "SETS")) {
            return ExprParser.call(
                    "GROUPING SETS", at, in.nested(() -> in.parenthesized(() -> in.commas(this::groupKey))));
        }
        return in.accept("(", ")") ? new Expr.Tuple(List.of(), at) : expressions.expression();
    }

    /** A column's text is its name, so only that of anything else is kept. */
    Query.Item item() {
        Token first = in.peek();
        Expr value = expressions.expression();
        String text = value instanceof Expr.Column column ? column.name().last() : in.textFrom(first);
        return new Query.Item(value, relations.aliasName(), text);
    }

    List<Query.Order> orderBy() {
        if (!in.accept("ORDER", "BY")) {
            return List.of();
        }
        return in.commas(() -> {
            Expr value = expressions.expression();
            boolean descending = "DESC".equals(in.acceptAny("ASC", "DESC"));
            String nulls = in.acceptAny("NULLS FIRST", "NULLS LAST");
            return new Query.Order(value, descending, nulls == null ? null : Boolean.valueOf(nulls.endsWith("FIRST")));
        });
    }
}
