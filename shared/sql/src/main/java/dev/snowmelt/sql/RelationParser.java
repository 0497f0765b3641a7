package dev.snowmelt.sql;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.Relation;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** FROM clauses. */
final class RelationParser {
    /** Clauses that are not reserved words, and so would pass for an alias. */
    private static final Set<String> NOT_ALIASES = Set.of(
            "OFFSET",
            "FETCH",
            "PIVOT",
            "UNPIVOT",
            "SAMPLE",
            "TABLESAMPLE",
            "ASOF",
            "MATCH_RECOGNIZE",
            "MATCH_CONDITION",
            "CONNECT",
            "START",
            "WINDOW",
            "CHANGES");

    private static final Relation.Alias NO_ALIAS = new Relation.Alias(null, List.of());

    private final Cursor in;
    private final QueryParser queries;
    private final ExprParser expressions;

    RelationParser(Cursor in, QueryParser queries, ExprParser expressions) {
        this.in = in;
        this.queries = queries;
        this.expressions = expressions;
    }

    Relation joins() {
        Relation left = source();
        for (int joins = 0; ; joins++) {
            queries.checkChain(joins, "joins");
            boolean natural = in.accept("NATURAL");
            String word = in.acceptAny(",", "CROSS", "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "ASOF");
            if (word == null) {
                return left;
            }
            if (!word.equals(",") && !word.equals("JOIN")) {
                in.accept("OUTER");
                in.expect("JOIN");
            }
            String kind =
                    word.equals(",") ? "CROSS" : word.equals("JOIN") ? "INNER" : word.equals("ASOF") ? "LEFT" : word;
            Relation right = source();
            Expr match = word.equals("ASOF") ? matchCondition() : null;
            Expr on = kind.equals("CROSS") ? null : expressions.after("ON");
            Relation.Join join = new Relation.Join(
                    kind,
                    left,
                    right,
                    on,
                    on == null && !kind.equals("CROSS") && in.accept("USING") ? in.identifiers() : List.of());
            left = match != null ? new Relation.AsOfJoin(join, match) : natural ? new Relation.Natural(join) : join;
        }
    }

    private Expr matchCondition() {
        in.expect("MATCH_CONDITION");
        return in.parenthesized(expressions::expression);
    }

    Relation hierarchy(Relation source) {
        Expr start = in.accept("START", "WITH") ? expressions.expression() : null;
        if (start == null && !in.sees("CONNECT")) {
            return source;
        }
        in.expect("CONNECT", "BY");
        Expr connect = expressions.withPrior();
        return new Relation.Hierarchy(source, in.accept("START", "WITH") ? expressions.expression() : start, connect);
    }

    Relation source() {
        Relation source = plain();
        for (int length = 0; ; length++) {
            queries.checkChain(length, "operators on one table");
            Position at = in.at();
            if (in.accept("PIVOT")) {
                source = pivot(source);
            } else if (in.accept("UNPIVOT")) {
                source = unpivot(source);
            } else if (in.acceptAny("SAMPLE", "TABLESAMPLE") != null) {
                source = sample(source);
            } else if (in.accept("MATCH_RECOGNIZE")) {
                in.skipParentheses();
                source = new Relation.Opaque("MATCH_RECOGNIZE", source, alias(), at);
            } else if (in.accept("CHANGES")) {
                in.skipParentheses();
                while (in.peek(1).is("(") && in.acceptAny("AT", "BEFORE", "END") != null) {
                    in.skipParentheses();
                }
                source = new Relation.Opaque("CHANGES", source, alias(), at);
            } else {
                return source;
            }
        }
    }

    private Relation plain() {
        Position at = in.at();
        boolean lateral = in.accept("LATERAL");
        if (in.sees("(")) {
            return lateral
                    ? new Relation.Lateral(new Relation.Derived(in.parenthesized(queries::query), alias()))
                    : parenthesized();
        }
        if (in.sees("VALUES")) {
            return new Relation.Derived(new Query(List.of(), queries.term(), List.of(), null, null, at), alias());
        }
        if (in.sees(Token.Kind.STAGE) || in.sees(Token.Kind.STRING) || in.sees("DIRECTORY", "(")) {
            in.next();
            if (in.sees("(")) {
                in.skipParentheses();
            }
            return new Relation.Opaque("STAGE", null, alias(), at);
        }
        boolean wrapped = in.accept("TABLE", "(");
        if (wrapped && (!in.seesIdentifier() || in.peek(1).is(")"))) {
            return new Relation.Table(in.spelledName(at), null, alias());
        }
        if (!wrapped && !lateral && !in.sees("UNNEST", "(") && !in.sees("FLATTEN", "(")) {
            return table();
        }
        Expr.Call call = expressions.call();
        if (wrapped) {
            in.expect(")");
        }
        Relation.Alias alias = alias();
        return new Relation.Generated(
                call, alias, in.accept("WITH", "OFFSET") ? requireNonNullElse(aliasName(), "offset") : null);
    }

    /** A query or joins. Which of them a second parenthesis opens shows only after it is closed. */
    private Relation parenthesized() {
        int ahead = 1;
        for (int open = in.peek(1).is("(") ? 1 : 0; open > 0 && in.peek(ahead).kind() != Token.Kind.END; ) {
            Token token = in.peek(++ahead);
            open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
        if (queries.seesNestedQuery()
                && (ahead == 1
                        || Set.of(")", "UNION", "EXCEPT", "MINUS", "INTERSECT", "ORDER", "LIMIT")
                                .contains(in.peek(ahead + 1).key()))) {
            return new Relation.Derived(in.parenthesized(queries::query), alias());
        }
        Relation inner = in.nested(() -> in.parenthesized(this::joins));
        Relation.Alias alias = alias();
        if (alias.name() == null) {
            return inner instanceof Relation.Table || inner instanceof Relation.Derived
                    ? inner
                    : new Relation.Nested(inner);
        }
        Query.Item all = new Query.Item(new Expr.Star(null, List.of(), in.at()), null, "*");
        Query.Select select = new Query.Select(false, false, List.of(all), inner, null, List.of(), false, null, null);
        return new Relation.Derived(new Query(List.of(), select, List.of(), null, null, in.at()), alias);
    }

    private Relation pivot(Relation source) {
        in.expect("(");
        Query.Item aggregate = queries.item();
        in.expect("FOR");
        Expr column = expressions.reference();
        in.expect("IN");
        List<Query.Item> values = List.of();
        if (in.peek(1).is("ANY") || queries.seesNestedQuery()) {
            in.skipParentheses();
        } else {
            values = in.parenthesized(() -> in.commas(queries::item));
        }
        Expr otherwise = in.accept("DEFAULT", "ON", "NULL") ? in.parenthesized(expressions::expression) : null;
        in.expect(")");
        return new Relation.Pivot(source, aggregate, column, values, otherwise, alias());
    }

    private Relation unpivot(Relation source) {
        boolean keepsNulls = "INCLUDE NULLS".equals(in.acceptAny("INCLUDE NULLS", "EXCLUDE NULLS"));
        in.expect("(");
        String value = in.anyIdentifier();
        in.expect("FOR");
        String name = in.anyIdentifier();
        in.expect("IN");
        List<Query.Item> columns = in.parenthesized(() -> in.commas(queries::item));
        in.expect(")");
        return new Relation.Unpivot(source, keepsNulls, value, name, columns, alias());
    }

    private Relation sample(Relation source) {
        in.acceptAny("BERNOULLI", "ROW", "SYSTEM", "BLOCK");
        in.expect("(");
        Expr size = expressions.expression();
        boolean rows = in.accept("ROWS");
        in.expect(")");
        boolean seeded = in.acceptAny("SEED", "REPEATABLE") != null;
        if (seeded) {
            in.skipParentheses();
        }
        return new Relation.Sample(source, size, rows, seeded);
    }

    Relation.Table table() {
        Name name = in.name();
        Relation.AsOf asOf = asOf();
        String alias = aliasName();
        return new Relation.Table(
                name, asOf == null ? asOf() : asOf, alias == null ? NO_ALIAS : new Relation.Alias(alias, List.of()));
    }

    /** The kind of one that is given with BEFORE starts with that word. */
    Relation.@Nullable AsOf asOf() {
        if (in.accept("FOR", "SYSTEM_TIME", "AS", "OF")) {
            return new Relation.AsOf("TIMESTAMP", expressions.expression());
        }
        String word = in.peek(1).is("(") ? in.acceptAny("AT", "BEFORE") : null;
        if (word == null) {
            return null;
        }
        return in.parenthesized(() -> {
            String kind = in.expectAny("TIMESTAMP", "OFFSET", "STATEMENT", "STREAM");
            in.expect("=>");
            return new Relation.AsOf(word.equals("AT") ? kind : "BEFORE " + kind, expressions.expression());
        });
    }

    private Relation.Alias alias() {
        String name = aliasName();
        return name == null ? NO_ALIAS : new Relation.Alias(name, in.sees("(") ? in.identifiers() : List.of());
    }

    @Nullable
    String aliasName() {
        if (in.accept("AS")) {
            return in.anyIdentifier();
        }
        return in.seesIdentifier() && !NOT_ALIASES.contains(in.peek().key()) ? in.identifier() : null;
    }
}
