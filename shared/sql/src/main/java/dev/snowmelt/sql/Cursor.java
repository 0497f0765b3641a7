package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Comment;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tokens that the parsers share, with the steps that all of them take. */
final class Cursor {
    /** Far above what people and generators write, and far below what overflows a thread's stack. */
    static final int MAX_DEPTH = 150;

    static final int QUERY_WEIGHT = 3;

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

    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\d{1,9}");

    private final String sql;
    private final Dialect dialect;
    private final List<Token> tokens;
    private final List<Comment> comments;
    private Token current;
    private int index;
    private int depth;

    Cursor(String sql, Dialect dialect) {
        this(sql, dialect, Position.START);
    }

    Cursor(String sql, Dialect dialect, Position start) {
        this.sql = sql;
        this.dialect = dialect;
        Lexer lexer = new Lexer(sql, dialect, start);
        tokens = lexer.tokens();
        comments = lexer.comments();
        current = tokens.get(0);
    }

    List<Comment> comments() {
        return comments;
    }

    boolean isSnowflake() {
        return dialect == Dialect.SNOWFLAKE;
    }

    /** Gives what takes the cursor back to here, after a rule has failed. */
    Runnable mark() {
        int place = index;
        int level = depth;
        return () -> {
            skip(place - index);
            depth = level;
        };
    }

    private void skip(int count) {
        index += count;
        current = tokens.get(index);
    }

    Token peek() {
        return current;
    }

    Token previous() {
        return tokens.get(Math.max(0, index - 1));
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(index + ahead, tokens.size() - 1));
    }

    Position at() {
        return peek().at();
    }

    Token next() {
        Token token = peek();
        skip(token.kind() == Token.Kind.END ? 0 : 1);
        return token;
    }

    boolean sees(Token.Kind kind) {
        return peek().kind() == kind;
    }

    boolean sees(String word) {
        return current.is(word);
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

    boolean accept(String word) {
        boolean found = current.is(word);
        if (found) {
            skip(1);
        }
        return found;
    }

    /** Takes all of these words, or none. */
    boolean accept(String... words) {
        boolean found = sees(words);
        skip(found ? words.length : 0);
        return found;
    }

    /** Takes the first of these phrases that comes next. */
    @Nullable
    String acceptAny(String... phrases) {
        for (String phrase : phrases) {
            if (accept(phrase)
                    || (!current.key().isEmpty()
                            && phrase.startsWith(current.key())
                            && accept(phrase.split(" ", -1)))) {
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
        if (!WHOLE_NUMBER.matcher(peek().text()).matches()) {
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
        if (isSnowflake() && accept("IDENTIFIER", "(")) {
            return spelledName(at);
        }
        List<String> parts = new ArrayList<>();
        do {
            String part = parts.isEmpty() ? identifier() : isSnowflake() && sees(".") ? "PUBLIC" : anyIdentifier();
            StringBuilder project = new StringBuilder();
            while (!isSnowflake() && parts.isEmpty() && accept("-")) {
                project.append('-').append(next().text());
            }
            parts.addAll(isSnowflake() ? List.of(part) : List.of((part + project).split("\\.", -1)));
        } while (accept("."));
        return new Name(List.copyOf(parts), at);
    }

    /** A name that is given as a text, up to its closing parenthesis. */
    Name spelledName(Position at) {
        if (!sees(Token.Kind.STRING)) {
            throw new SqlException(
                    at,
                    "this name is only known when the statement runs; write it out, or build the statement for EXECUTE IMMEDIATE");
        }
        Cursor inner = new Cursor(string(), dialect, at);
        inner.depth = depth;
        Name name = inner.nested(inner::name);
        inner.expect(Token.Kind.END, "the end of the name");
        expect(")");
        return name;
    }

    /** Takes a pair of parentheses with all that is in it. */
    void skipParentheses() {
        expect("(");
        for (int open = 1; open > 0; ) {
            if (sees(Token.Kind.END)) {
                throw expected(")");
            }
            Token token = next();
            open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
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
        return parenthesized(() -> commas(this::anyIdentifier));
    }

    /** Every rule that can contain itself goes through here. */
    <T> T nested(Supplier<T> rule) {
        return nested(1, rule);
    }

    /** @param weight how many expressions' worth of stack the rule takes */
    <T> T nested(int weight, Supplier<T> rule) {
        depth += weight;
        if (depth > MAX_DEPTH) {
            throw new SqlException(
                    at(),
                    "this is nested more than " + MAX_DEPTH + " expressions or " + MAX_DEPTH / QUERY_WEIGHT
                            + " queries deep; split it into several statements or views");
        }
        T result = rule.get();
        depth -= weight;
        return result;
    }

    /** The source text from this token to the last one taken. */
    String textFrom(Token first) {
        return sql.substring(first.start(), Math.max(first.start(), previous().end()));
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

    /** It does not quote a text, which may be a password. */
    SqlException expected(String what) {
        Token found = peek();
        String text = sql.substring(found.start(), Math.min(found.end(), found.start() + 40));
        return new SqlException(
                found.at(),
                "expected " + what + ", but found "
                        + (found.kind() == Token.Kind.END
                                ? "the end"
                                : found.kind() == Token.Kind.STRING ? "a text in quotes" : text));
    }
}
