package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The expressions that start with a word. Any word that has no form of its own is a column or a call. */
record KeywordParser(Cursor in, QueryParser queries, ExprParser expressions, TypeParser types) {
    private static final Set<String> TYPED_LITERALS =
            Set.of("DATE", "TIME", "TIMESTAMP", "DATETIME", "NUMERIC", "BIGNUMERIC", "JSON");
    private static final Set<String> BARE_FUNCTIONS = Set.of(
            "CURRENT_DATE",
            "CURRENT_TIME",
            "CURRENT_TIMESTAMP",
            "CURRENT_DATETIME",
            "CURRENT_USER",
            "LOCALTIME",
            "LOCALTIMESTAMP");

    Expr parse(Token token) {
        Position at = token.at();
        String word = token.upper();
        boolean called = in.peek(1).is("(");
        if (in.acceptAny("NULL", "TRUE", "FALSE") != null) {
            return new Expr.Literal(word.equals("NULL") ? Expr.LiteralKind.NULL : Expr.LiteralKind.BOOLEAN, word, at);
        }
        if (in.accept("CASE")) {
            return caseOf(at);
        }
        if (called && in.acceptAny("CAST", "TRY_CAST", "SAFE_CAST") != null) {
            return in.parenthesized(() -> {
                Expr value = expressions.expression();
                in.expect("AS");
                return new Expr.Cast(value, types.type(), !word.equals("CAST"), at);
            });
        }
        if (word.charAt(0) == '$' && word.length() > 1 && !Character.isDigit(word.charAt(1))) {
            return new Expr.Variable(in.next().key(), at);
        }
        if (called && in.accept("POSITION")) {
            return in.parenthesized(() -> {
                Expr sought = expressions.above(ExprParser.COMPARISON);
                in.expectAny("IN", ",");
                return ExprParser.call(
                        word,
                        at,
                        Stream.concat(Stream.of(sought), in.commas(expressions::expression).stream())
                                .toList());
            });
        }
        if (called && in.acceptAny("EXISTS", "ARRAY") != null) {
            return new Expr.Subquery(Expr.SubqueryKind.valueOf(word), in.parenthesized(queries::query), at);
        }
        if (called && in.accept("EXTRACT")) {
            return in.parenthesized(() -> {
                Expr part = in.nested(expressions::primary);
                in.expectAny("FROM", ",");
                return ExprParser.call("DATE_PART", at, List.of(part, expressions.expression()));
            });
        }
        if (word.equals("INTERVAL") && (!in.isSnowflake() || in.peek(1).kind() == Token.Kind.STRING)) {
            in.next();
            return new Expr.Interval(
                    expressions.above(ExprParser.COMPARISON + (in.isSnowflake() ? ExprParser.SIGN : 0)),
                    in.isSnowflake()
                            ? in.acceptAny("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND")
                            : in.next().upper(),
                    at);
        }
        if (in.peek(1).kind() == Token.Kind.STRING
                && (TYPED_LITERALS.contains(word) || word.startsWith("TIMESTAMP_"))) {
            TypeName type = types.type();
            return new Expr.Cast(expressions.primary(), type, false, at);
        }
        if (!called && BARE_FUNCTIONS.contains(word)) {
            return ExprParser.call(in.next().upper(), at, List.of());
        }
        return expressions.reference();
    }

    private Expr caseOf(Position at) {
        Expr operand = in.sees("WHEN") ? null : expressions.expression();
        List<Expr.When> whens = new ArrayList<>();
        do {
            in.expect("WHEN");
            Expr condition = expressions.expression();
            in.expect("THEN");
            whens.add(new Expr.When(condition, expressions.expression()));
        } while (in.sees("WHEN"));
        Expr otherwise = expressions.after("ELSE");
        in.expect("END");
        return new Expr.Case(operand, List.copyOf(whens), otherwise, at);
    }
}
