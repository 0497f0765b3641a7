package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Expressions, by precedence climbing. */
final class ExprParser {
    /** A chain nests to the left without recursion here, but whoever walks the tree recurses. */
    static final int MAX_CHAIN = 1_000;

    private static final int NOT = 3;
    static final int COMPARISON = 4;
    static final int SIGN = 7;
    private static final Map<String, Integer> PRECEDENCE = Map.ofEntries(
            Map.entry("OR", 1),
            Map.entry("AND", 2),
            Map.entry("=", 4),
            Map.entry("<>", 4),
            Map.entry("!=", 4),
            Map.entry("<", 4),
            Map.entry("<=", 4),
            Map.entry(">", 4),
            Map.entry(">=", 4),
            Map.entry("+", 5),
            Map.entry("-", 5),
            Map.entry("||", 5),
            Map.entry("*", 6),
            Map.entry("/", 6),
            Map.entry("%", 6));
    private static final Set<String> PREDICATES = Set.of("IN", "BETWEEN", "LIKE", "ILIKE", "RLIKE", "REGEXP");

    /** Reserved words that are also functions. */
    private static final Set<String> FUNCTION_WORDS = Set.of("LEFT", "RIGHT", "LIKE", "ILIKE", "RLIKE");

    private final Cursor in;
    private final QueryParser queries;
    private final TypeParser types;
    private final CallParser calls;
    private boolean priorIsOperator;

    ExprParser(Cursor in, QueryParser queries) {
        this.in = in;
        this.queries = queries;
        types = new TypeParser(in);
        calls = new CallParser(in, queries, this);
    }

    /** The condition of a CONNECT BY. */
    Expr withPrior() {
        priorIsOperator = true;
        try {
            return expression();
        } finally {
            priorIsOperator = false;
        }
    }

    Expr.Call call() {
        if (!(reference() instanceof Expr.Call call)) {
            throw in.expected("a call");
        }
        return call;
    }

    Expr argument() {
        return calls.argument();
    }

    Expr expression() {
        return above(0);
    }

    @Nullable
    Expr after(String keyword) {
        return in.accept(keyword) ? expression() : null;
    }

    /** An expression whose operators all bind tighter than this. */
    Expr above(int floor) {
        return in.nested(() -> {
            Expr left = prefixed();
            for (int length = 0; ; length++) {
                Token token = in.peek();
                checkChain(length);
                int precedence = PRECEDENCE.getOrDefault(token.key(), 0);
                if (precedence > floor) {
                    in.next();
                    String operator = token.is("!=") ? "<>" : token.key();
                    left = precedence == COMPARISON && seesQuantifier()
                            ? quantified(operator, left, token.at())
                            : new Expr.Binary(operator, left, above(precedence), token.at());
                } else if (COMPARISON > floor && seesPredicate()) {
                    left = predicate(left);
                } else {
                    return left;
                }
            }
        });
    }

    private void checkChain(int length) {
        if (length > MAX_CHAIN) {
            throw new SqlException(
                    in.at(), "more than " + MAX_CHAIN + " operators are chained here; use IN, CONCAT or a table");
        }
    }

    private boolean seesPredicate() {
        Token word = in.peek(in.sees("NOT") ? 1 : 0);
        return in.sees("IS") || PREDICATES.contains(word.key());
    }

    private boolean seesQuantifier() {
        return (in.sees("ANY") || in.sees("ALL") || in.sees("SOME"))
                && in.peek(1).is("(");
    }

    private Expr quantified(String operator, Expr value, Position at) {
        boolean all = in.next().is("ALL");
        Expr others = bracketed(in.at());
        return new Expr.Quantified(
                operator,
                all,
                value,
                others instanceof Expr.Tuple || others instanceof Expr.Subquery
                        ? others
                        : new Expr.Tuple(List.of(others), at),
                escape(),
                at);
    }

    private @Nullable Expr escape() {
        return in.peek(1).kind() == Token.Kind.STRING && in.accept("ESCAPE") ? primary() : null;
    }

    private Expr like(String operator, Expr value, Position at) {
        if (seesQuantifier()) {
            return quantified(operator, value, at);
        }
        Expr pattern = above(COMPARISON);
        Expr escape = escape();
        return escape == null
                ? new Expr.Binary(operator, value, pattern, at)
                : call(operator, at, List.of(value, pattern, escape));
    }

    private Expr predicate(Expr value) {
        Position at = in.at();
        boolean is = in.accept("IS");
        boolean negated = in.accept("NOT");
        String kind = is
                ? in.expectAny("NULL", "TRUE", "FALSE", "DISTINCT FROM")
                : in.next().upper();
        Expr test = switch (kind) {
            case "NULL", "TRUE", "FALSE" -> new Expr.Unary("IS " + kind, value, at);
            case "DISTINCT FROM" -> new Expr.Binary("IS DISTINCT FROM", value, above(COMPARISON), at);
            case "BETWEEN" -> {
                Expr low = above(COMPARISON);
                in.expect("AND");
                yield new Expr.Between(value, low, above(COMPARISON), at);
            }
            case "IN" -> {
                in.expect("(");
                List<Expr> items = in.commas(calls::argument);
                in.expect(")");
                yield items.size() == 1
                                && items.get(0) instanceof Expr.Subquery rows
                                && rows.kind() == Expr.SubqueryKind.SCALAR
                        ? new Expr.InQuery(value, rows.query(), at)
                        : new Expr.InList(value, items, at);
            }
            default -> like(kind.equals("REGEXP") ? "RLIKE" : kind, value, at);
        };
        return negated ? new Expr.Unary("NOT", test, at) : test;
    }

    private Expr prefixed() {
        Position at = in.at();
        if (in.accept("NOT")) {
            return new Expr.Unary("NOT", above(NOT), at);
        }
        if ((priorIsOperator && in.sees("PRIOR")) || in.sees("CONNECT_BY_ROOT")) {
            return call(in.next().key(), at, List.of(above(SIGN)));
        }
        if (in.sees("-") && in.peek(1).kind() == Token.Kind.NUMBER) {
            in.next();
            return suffixed(
                    new Expr.Literal(Expr.LiteralKind.NUMBER, "-" + in.next().text(), at));
        }
        if (in.accept("-")) {
            return new Expr.Unary("-", above(SIGN), at);
        }
        return in.accept("+") ? above(SIGN) : suffixed(primary());
    }

    /** Casts and steps bind tightest, and from the left: {@code v:a::int + 1} adds to the cast. */
    private Expr suffixed(Expr start) {
        Expr value = start;
        for (int length = 0; ; length++) {
            checkChain(length);
            Position at = in.at();
            if (in.accept("::")) {
                value = new Expr.Cast(value, types.type(), false, at);
            } else if (in.accept("[")) {
                value = new Expr.Step(value, expression(), at);
                in.expect("]");
            } else if ((in.isSnowflake() && !(value instanceof Expr.Literal) && in.accept(":"))
                    || ((value instanceof Expr.Step || value instanceof Expr.Call) && in.accept("."))) {
                Token key = in.sees(Token.Kind.QUOTED) ? in.next() : in.expect(Token.Kind.WORD, "a key");
                value = new Expr.Step(value, new Expr.Literal(Expr.LiteralKind.STRING, key.text(), at), at);
            } else if (in.sees("COLLATE") && in.peek(1).kind() == Token.Kind.STRING) {
                in.next();
                value = call("COLLATE", at, List.of(value, primary()));
            } else {
                return value;
            }
        }
    }

    Expr primary() {
        Token token = in.peek();
        Position at = token.at();
        return switch (token.kind()) {
            case NUMBER -> new Expr.Literal(Expr.LiteralKind.NUMBER, in.next().text(), at);
            case STRING -> new Expr.Literal(Expr.LiteralKind.STRING, in.next().text(), at);
            case BYTES -> new Expr.Literal(Expr.LiteralKind.BYTES, in.next().text(), at);
            case VARIABLE -> new Expr.Variable(in.next().text(), at);
            case SYMBOL -> in.isSnowflake() && (token.is(":") || token.is("?")) ? bound(at) : bracketed(at);
            case WORD -> new KeywordParser(in, queries, this, types).parse(token);
            case QUOTED -> reference();
            case STAGE, END -> throw in.expected("an expression");
        };
    }

    private Expr bound(Position at) {
        return new Expr.Variable(
                in.next().is("?")
                        ? "?"
                        : ":" + (in.sees(Token.Kind.NUMBER) ? in.next().text() : in.anyIdentifier()),
                at);
    }

    private Expr bracketed(Position at) {
        if (in.sees("(")) {
            return in.parenthesized(() -> {
                if (queries.seesQuery()) {
                    return new Expr.Subquery(Expr.SubqueryKind.SCALAR, queries.query(), at);
                }
                List<Expr> items = in.commas(this::expression);
                String next = in.acceptAny("UNION", "EXCEPT", "MINUS", "INTERSECT");
                if (next != null && items.get(0) instanceof Expr.Subquery first) {
                    boolean all = "ALL".equals(in.acceptAny("ALL", "DISTINCT"));
                    Query.Body both = new Query.SetOperation(
                            next.equals("MINUS") ? "EXCEPT" : next,
                            all,
                            List.of(new Query.Nested(first.query()), queries.term()));
                    return new Expr.Subquery(
                            Expr.SubqueryKind.SCALAR, new Query(List.of(), both, List.of(), null, null, at), at);
                } else if (next != null) {
                    throw new SqlException(at, next + " needs a query on both sides");
                }
                return items.size() == 1 ? items.get(0) : new Expr.Tuple(items, at);
            });
        }
        if (in.accept("[")) {
            List<Expr> elements = in.sees("]") ? List.of() : in.commas(this::expression);
            in.expect("]");
            return new Expr.Array(elements, at);
        }
        if (in.isSnowflake() && in.accept("{")) {
            List<Expr> pairs = new ArrayList<>();
            if (in.sees("*") || in.peek(2).is("*")) {
                pairs.add(in.nested(this::primary));
            }
            while (!in.sees("}") && (pairs.isEmpty() || in.accept(","))) {
                pairs.add(in.nested(this::primary));
                in.expect(":");
                pairs.add(expression());
            }
            in.expect("}");
            return call("OBJECT_CONSTRUCT", at, pairs);
        }
        if (in.accept("*")) {
            return calls.star(null, at);
        }
        throw in.expected("an expression");
    }

    /** A column, a table's star or a function call. */
    Expr reference() {
        Position at = in.at();
        if (!in.seesIdentifier()
                && !(FUNCTION_WORDS.contains(in.peek().key()) && in.peek(1).is("("))) {
            throw in.expected("an expression");
        }
        if (in.isSnowflake() && in.sees("IDENTIFIER", "(")) {
            return new Expr.Column(in.name());
        }
        List<String> parts = new ArrayList<>(2);
        parts.add(in.anyIdentifier());
        // An exclamation mark calls a method of a model.
        while (in.accept(".") || in.accept("!")) {
            if (in.accept("*")) {
                return calls.star(parts.get(parts.size() - 1), at);
            }
            parts.add(in.sees(".") ? "PUBLIC" : in.anyIdentifier());
        }
        Name name = new Name(List.copyOf(parts), at);
        if (in.accept("(", "+", ")")) {
            return call("(+)", at, List.of(new Expr.Column(name)));
        }
        return in.sees("(") ? calls.call(name) : new Expr.Column(name);
    }

    /** {@code KEY = value} pairs, with or without commas between them. */
    Map<String, Expr> options() {
        Map<String, Expr> options = new LinkedHashMap<>();
        while (in.sees(Token.Kind.WORD) && in.peek(1).is("=")) {
            String key = in.next().upper();
            in.next();
            Position at = in.at();
            boolean group = in.sees("(") && in.peek(2).is("=");
            options.put(
                    key,
                    group ? new Expr.Options(in.nested(() -> in.parenthesized(this::options)), at) : optionValue());
            in.accept(",");
        }
        return Collections.unmodifiableMap(options);
    }

    private Expr optionValue() {
        return in.isSnowflake() && in.seesIdentifier() ? new Expr.Column(in.name()) : expression();
    }

    static Expr call(String function, Position at, List<Expr> arguments) {
        return new Expr.Call(new Name(List.of(function), at), List.copyOf(arguments), false, List.of(), null, "");
    }
}
