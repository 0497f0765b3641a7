package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tokens that the parsers share, with the steps that all of them take. */
final class Cursor {
    /** Far above what people and generators write, and far below what overflows a thread's stack. */
    static final int MAX_DEPTH = 200;

    private static final Set<String> RESERVED = Set.of(
            "ALL",
            "AND",
            "AS",
            "BETWEEN",
            "BY",
            "CASE",
            "CROSS",
            "DISTINCT",
            "ELSE",
            "END",
            "EXCEPT",
            "FALSE",
            "FOR",
            "FROM",
            "FULL",
            "GROUP",
            "HAVING",
            "ILIKE",
            "IN",
            "INNER",
            "INTERSECT",
            "INTO",
            "IS",
            "JOIN",
            "LATERAL",
            "LEFT",
            "LIKE",
            "LIMIT",
            "MINUS",
            "NATURAL",
            "NOT",
            "NULL",
            "ON",
            "OR",
            "ORDER",
            "QUALIFY",
            "RIGHT",
            "RLIKE",
            "SELECT",
            "SET",
            "THEN",
            "TRUE",
            "UNION",
            "USING",
            "VALUES",
            "WHEN",
            "WHERE",
            "WITH");

    private final String sql;
    private final Dialect dialect;
    private final List<Token> tokens;
    private int index;
    private int depth;

    Cursor(String sql, Dialect dialect) {
        this.sql = sql;
        this.dialect = dialect;
        tokens = new Lexer(sql, dialect).tokens();
    }

    boolean isSnowflake() {
        return dialect == Dialect.SNOWFLAKE;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(index + ahead, tokens.size() - 1));
    }

    Position at() {
        return peek().at();
    }

    Token next() {
        Token token = peek();
        index += token.kind() == Token.Kind.END ? 0 : 1;
        return token;
    }

    boolean sees(Token.Kind kind) {
        return peek().kind() == kind;
    }

    boolean sees(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    boolean seesEnd() {
        return sees(Token.Kind.END) || sees(";");
    }

    /** Takes all of these words, or none. */
    boolean accept(String... words) {
        boolean found = sees(words);
        index += found ? words.length : 0;
        return found;
    }

    /** Takes the first of these phrases that comes next. */
    @Nullable
    String acceptAny(String... phrases) {
        for (String phrase : phrases) {
            if (phrase.indexOf(' ') < 0 ? accept(phrase) : accept(phrase.split(" ", -1))) {
                return phrase;
            }
        }
        return null;
    }

    String expectAny(String... phrases) {
        String found = acceptAny(phrases);
        if (found == null) {
            throw expected("one of " + String.join(", ", phrases));
        }
        return found;
    }

    void expect(String... words) {
        for (String word : words) {
            if (!accept(word)) {
                throw expected(word);
            }
        }
    }

    Token expect(Token.Kind kind, String description) {
        if (!sees(kind)) {
            throw expected(description);
        }
        return next();
    }

    String string() {
        return expect(Token.Kind.STRING, "a text in quotes").text();
    }

    int integer() {
        if (!peek().text().matches("\\d{1,9}")) {
            throw expected("a whole number");
        }
        return Integer.parseInt(expect(Token.Kind.NUMBER, "a whole number").text());
    }

    boolean seesIdentifier() {
        return sees(Token.Kind.QUOTED) || (sees(Token.Kind.WORD) && !RESERVED.contains(peek().upper()));
    }

    String identifier() {
        if (!seesIdentifier()) {
            throw expected("a name");
        }
        return anyIdentifier();
    }

    /** Where a reserved word can only be a name, as after a dot. */
    String anyIdentifier() {
        if (sees(Token.Kind.QUOTED)) {
            return next().text();
        }
        Token word = expect(Token.Kind.WORD, "a name");
        return isSnowflake() ? word.upper() : word.text();
    }

    /** The name of an object. In GoogleSQL one pair of backticks may hold several parts, and a project has hyphens. */
    Name name() {
        Position at = at();
        List<String> parts = new ArrayList<>();
        do {
            StringBuilder part = new StringBuilder(parts.isEmpty() ? identifier() : anyIdentifier());
            while (!isSnowflake() && parts.isEmpty() && accept("-")) {
                part.append('-').append(next().text());
            }
            parts.addAll(
                    isSnowflake()
                            ? List.of(part.toString())
                            : List.of(part.toString().split("\\.", -1)));
        } while (accept("."));
        return new Name(List.copyOf(parts), at);
    }

    <T> List<T> commas(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return List.copyOf(items);
    }

    <T> T parenthesized(Supplier<T> inside) {
        expect("(");
        T result = inside.get();
        expect(")");
        return result;
    }

    List<String> identifiers() {
        return parenthesized(() -> commas(this::identifier));
    }

    /** Every rule that can contain itself goes through here. */
    <T> T nested(Supplier<T> rule) {
        if (++depth > MAX_DEPTH) {
            throw new SqlException(
                    at(), "this is nested more than " + MAX_DEPTH + " deep; split it into several statements or views");
        }
        T result = rule.get();
        depth--;
        return result;
    }

    /** The source text from this token to the last one taken. */
    String textFrom(Token first) {
        return sql.substring(
                first.start(),
                Math.max(first.start(), tokens.get(Math.max(0, index - 1)).end()));
    }

    /** Takes every token up to the next semicolon. */
    String restOfStatement() {
        Token first = peek();
        while (!seesEnd()) {
            next();
        }
        return textFrom(first);
    }

    String textOf(Supplier<?> rule) {
        Token first = peek();
        var unused = rule.get();
        return textFrom(first);
    }

    SqlException expected(String what) {
        Token found = peek();
        String text = sql.substring(found.start(), Math.min(found.end(), found.start() + 40));
        return new SqlException(
                found.at(), "expected " + what + ", but found " + (found.kind() == Token.Kind.END ? "the end" : text));
    }
}
