package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.TypeName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What follows a function's name, and what follows a star. */
final class CallParser {
    private final Cursor in;
    private final QueryParser queries;
    private final ExprParser expressions;

    CallParser(Cursor in, QueryParser queries, ExprParser expressions) {
        this.in = in;
        this.queries = queries;
        this.expressions = expressions;
    }

    Expr star(@Nullable String table, Position at) {
        String like = in.peek(1).kind() == Token.Kind.STRING && in.accept("ILIKE") ? in.string() : null;
        boolean excludes = in.isSnowflake() ? in.accept("EXCLUDE") : in.peek(1).is("(") && in.accept("EXCEPT");
        Expr.Star star = new Expr.Star(table, excludes ? oneOrMore(in::anyIdentifier) : List.of(), at);
        List<Query.Item> replaced = in.accept("REPLACE") ? oneOrMore(queries::item) : List.of();
        Map<String, String> renamed = new LinkedHashMap<>();
        if (in.accept("RENAME")) {
            oneOrMore(() -> {
                String from = in.anyIdentifier();
                in.accept("AS");
                renamed.put(from, in.anyIdentifier());
                return from;
            });
        }
        return like == null && replaced.isEmpty() && renamed.isEmpty()
                ? star
                : new Expr.Reshaped(star, replaced, renamed, like);
    }

    private <T> List<T> oneOrMore(Supplier<T> item) {
        return in.sees("(") ? in.parenthesized(() -> in.commas(item)) : List.of(item.get());
    }

    Expr.Call call(Name name) {
        in.expect("(");
        boolean distinct = "DISTINCT".equals(in.acceptAny("DISTINCT", "ALL"));
        List<Expr> arguments = in.sees(")") ? List.of() : in.commas(this::argument);
        String inner = in.acceptAny("IGNORE NULLS", "RESPECT NULLS");
        List<Query.Order> order = queries.orderBy();
        in.expect(")");
        if (in.accept("WITHIN", "GROUP")) {
            order = in.parenthesized(queries::orderBy);
        }
        boolean fromLast =
                name.last().equals("NTH_VALUE") && "FROM LAST".equals(in.acceptAny("FROM FIRST", "FROM LAST"));
        boolean ignoresNulls =
                "IGNORE NULLS".equals(inner == null ? in.acceptAny("IGNORE NULLS", "RESPECT NULLS") : inner);
        return new Expr.Call(
                name,
                arguments,
                distinct,
                order,
                in.accept("OVER") ? in.parenthesized(this::window) : null,
                fromLast ? "FROM LAST" : ignoresNulls ? "IGNORE NULLS" : "");
    }

    Expr argument() {
        Position at = in.at();
        if (in.peek(1).is("=>")) {
            String name = in.next().upper();
            in.next();
            return new Expr.Named(name, in.nested(this::argument), at);
        }
        if (in.peek(1).is("->") || (in.peek(2).is("->") && in.peek(1).kind() == Token.Kind.WORD)) {
            String parameter = in.identifier();
            TypeName type = in.sees("->") ? null : new TypeParser(in).type();
            in.expect("->");
            return new Expr.Lambda(parameter, type, expressions.expression(), at);
        }
        if (in.sees(Token.Kind.STAGE)) {
            return new Expr.Literal(Expr.LiteralKind.STRING, in.next().text(), at);
        }
        return queries.seesQuery()
                ? new Expr.Subquery(Expr.SubqueryKind.SCALAR, queries.query(), at)
                : expressions.expression();
    }

    private Expr.Window window() {
        List<Expr> partition = in.accept("PARTITION", "BY") ? in.commas(expressions::expression) : List.of();
        List<Query.Order> order = queries.orderBy();
        StringJoiner frame = new StringJoiner(" ");
        while (!in.sees(")")) {
            frame.add(
                    in.sees(Token.Kind.NUMBER)
                            ? String.valueOf(in.integer())
                            : in.accept("INTERVAL")
                                    ? "INTERVAL '"
                                            + in.string()
                                                    .replaceAll("[^\\w ]", "?")
                                                    .toUpperCase(Locale.ROOT) + "'"
                                    : in.expectAny(
                                            "ROWS",
                                            "RANGE",
                                            "BETWEEN",
                                            "AND",
                                            "UNBOUNDED",
                                            "PRECEDING",
                                            "FOLLOWING",
                                            "CURRENT ROW"));
        }
        return new Expr.Window(partition, order, frame.toString());
    }
}
