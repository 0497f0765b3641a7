package dev.snowmelt.sql;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.sql.tree.Comment;
import dev.snowmelt.sql.tree.Position;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits SQL into tokens, and sets its comments aside. */
final class Lexer {
    private static final List<String> LONG_SYMBOLS = List.of("<=", ">=", "<>", "!=", "||", "::", "=>", "->", ":=");
    private static final List<String> SYMBOLS =
            IntStream.range(0, 128).mapToObj(Character::toString).toList();
    private static final Pattern STAGE = Pattern.compile("@(?:\"[^\"]*\"|[^\\s;,()\"])+");
    private static final Pattern STRING_START = Pattern.compile("(?i)(r|b|rb|br)?('''|\"\"\"|'|\")");
    private static final Pattern CODE =
            Pattern.compile("[xX](\\p{XDigit}{2})|u(\\p{XDigit}{4})|U(\\p{XDigit}{8})|([0-3][0-7]{2})");

    private final String sql;
    private final boolean snowflake;
    private int index;
    private int line;
    private int lineStart;
    private int nextBreak;
    private int lastEnd = Integer.MIN_VALUE;
    private final List<Comment> comments = new ArrayList<>();

    /** @param start where the text begins, if it lies inside another */
    Lexer(String sql, Dialect dialect, Position start) {
        line = start.line();
        lineStart = 1 - start.column();
        nextBreak = sql.indexOf('\n');
        this.sql = sql;
        snowflake = dialect == Dialect.SNOWFLAKE;
    }

    List<Comment> comments() {
        return comments;
    }

    List<Token> tokens() {
        List<Token> tokens = new ArrayList<>(sql.length() / 6 + 4);
        do {
            skipBlanks();
            tokens.add(next());
        } while (tokens.get(tokens.size() - 1).kind() != Token.Kind.END);
        return tokens;
    }

    private Token next() {
        int start = index;
        Position at = position();
        if (index == sql.length()) {
            return new Token(Token.Kind.END, "", "", at, start, start);
        }
        char first = sql.charAt(index);
        boolean mayQuote = snowflake ? "'\"$xX@".indexOf(first) >= 0 : "`@rRbB'\"".indexOf(first) >= 0;
        Map.Entry<Token.Kind, String> read = !mayQuote ? null : snowflake ? snowflakeQuoted(at) : googleQuoted(at);
        Token token = read == null ? plain(first, at) : new Token(read.getKey(), read.getValue(), "", at, start, index);
        lastEnd = index;
        return token;
    }

    private Map.@Nullable Entry<Token.Kind, String> snowflakeQuoted(Position at) {
        if (take("'")) {
            return Map.entry(Token.Kind.STRING, quoted("'", true, at));
        }
        if (take("\"")) {
            return Map.entry(Token.Kind.QUOTED, quoted("\"", false, at));
        }
        if (take("$$")) {
            return Map.entry(Token.Kind.STRING, upTo("$$", at));
        }
        if (take("x'") || take("X'")) {
            return Map.entry(Token.Kind.BYTES, upTo("'", at));
        }
        Matcher stage = sql.charAt(index) == '@' ? match(STAGE) : null;
        return stage == null ? null : Map.entry(Token.Kind.STAGE, stage.group());
    }

    private Map.@Nullable Entry<Token.Kind, String> googleQuoted(Position at) {
        if (take("`")) {
            return Map.entry(Token.Kind.QUOTED, quoted("`", true, at));
        }
        if (take("@@")) {
            return Map.entry(Token.Kind.VARIABLE, word());
        }
        Matcher start = "rRbB'\"".indexOf(sql.charAt(index)) < 0 ? null : match(STRING_START);
        if (start == null) {
            return null;
        }
        String prefix = requireNonNullElse(start.group(1), "").toLowerCase(Locale.ROOT);
        String text = prefix.contains("r") ? raw(start.group(2), at) : quoted(start.group(2), true, at);
        return prefix.contains("b")
                ? Map.entry(Token.Kind.BYTES, HexFormat.of().formatHex(text.getBytes(StandardCharsets.ISO_8859_1)))
                : Map.entry(Token.Kind.STRING, text);
    }

    private Token plain(char first, Position at) {
        int start = index;
        if (!isDigit(index) && isWordPart(first)) {
            String word = word();
            return new Token(Token.Kind.WORD, word, word.toUpperCase(Locale.ROOT), at, start, index);
        }
        if (isDigit(index) || (first == '.' && isDigit(index + 1))) {
            skipNumber();
            return new Token(Token.Kind.NUMBER, sql.substring(start, index), "", at, start, index);
        }
        String symbol = first < SYMBOLS.size() ? SYMBOLS.get(first) : String.valueOf(first);
        if ("<>!|:=-".indexOf(first) >= 0) {
            for (String longer : LONG_SYMBOLS) {
                symbol = sql.startsWith(longer, index) ? longer : symbol;
            }
        }
        index += symbol.length();
        return new Token(Token.Kind.SYMBOL, symbol, symbol, at, start, index);
    }

    private void skipNumber() {
        skipDigits();
        if (take(".")) {
            skipDigits();
        }
        int signed = sql.startsWith("-", index + 1) || sql.startsWith("+", index + 1) ? 2 : 1;
        if (sql.regionMatches(true, index, "e", 0, 1) && isDigit(index + signed)) {
            index += signed;
            skipDigits();
        }
    }

    private void skipDigits() {
        while (isDigit(index)) {
            index++;
        }
    }

    private boolean isDigit(int place) {
        return place < sql.length() && sql.charAt(place) >= '0' && sql.charAt(place) <= '9';
    }

    private boolean isWordPart(char next) {
        return ((next | 0x20) >= 'a' && (next | 0x20) <= 'z')
                || next == '_'
                || (snowflake && next == '$')
                || (next >= '0' && next <= '9')
                || (next > 127 && Character.isLetterOrDigit(next));
    }

    private String word() {
        int end = index;
        while (end < sql.length() && isWordPart(sql.charAt(end))) {
            end++;
        }
        String word = sql.substring(index, end);
        index = end;
        return word;
    }

    private String quoted(String quote, boolean escapes, Position at) {
        int end = sql.indexOf(quote, index);
        String whole = end < 0 ? "\\" : sql.substring(index, end);
        if (whole.indexOf('\\') < 0 && !sql.startsWith(quote, end + quote.length())) {
            index = end + quote.length();
            return whole;
        }
        StringBuilder text = new StringBuilder();
        while (index < sql.length()) {
            if (take(quote)) {
                if (!snowflake || !take(quote)) {
                    return text.toString();
                }
                text.append(quote);
            } else if (escapes && index + 1 < sql.length() && take("\\")) {
                text.appendCodePoint(escape(at));
            } else {
                text.append(sql.charAt(index++));
            }
        }
        throw unclosed(quote, at);
    }

    private int escape(Position at) {
        Matcher code = match(CODE);
        if (code != null) {
            long point = code.group(4) != null
                    ? Long.parseLong(code.group(4), 8)
                    : Long.parseLong(code.group().substring(1), 16);
            if (point > Character.MAX_CODE_POINT) {
                throw new SqlException(at, "this text has an escape that is no character");
            }
            return (int) point;
        }
        char escaped = sql.charAt(index++);
        int known = "nrtbf0".indexOf(escaped);
        return known < 0 ? escaped : "\n\r\t\b\f\0".charAt(known);
    }

    /** A backslash stays in a raw string, but still keeps a quote from ending it. */
    private String raw(String quote, Position at) {
        int start = index;
        while (index < sql.length()) {
            if (take(quote)) {
                return sql.substring(start, index - quote.length());
            }
            index += sql.charAt(index) == '\\' ? 2 : 1;
        }
        throw unclosed(quote, at);
    }

    private String upTo(String closer, Position at) {
        int end = sql.indexOf(closer, index);
        if (end < 0) {
            throw unclosed(closer, at);
        }
        String text = sql.substring(index, end);
        index = end + closer.length();
        return text;
    }

    private static SqlException unclosed(String closer, Position at) {
        return new SqlException(at, "what starts here is never closed; add " + closer);
    }

    private void skipBlanks() {
        while (index < sql.length()) {
            char next = sql.charAt(index);
            if (next <= ' ' || (next > 127 && (Character.isSpaceChar(next) || next == '\uFEFF'))) {
                index++;
            } else if ((next != '-' && next != '/' && next != '#') || !comment()) {
                return;
            }
        }
    }

    private boolean comment() {
        Position at = position();
        int start = index;
        if (take("--") || take(snowflake ? "//" : "#")) {
            int from = index;
            while (index < sql.length() && sql.charAt(index) != '\n' && sql.charAt(index) != '\r') {
                index++;
            }
            comments.add(new Comment(at.line(), lastEnd > lineStart, "--" + sql.substring(from, index)));
        } else if (take("/*")) {
            comments.add(new Comment(at.line(), lastEnd > lineStart, "/*" + upTo("*/", at) + "*/"));
        }
        return index > start;
    }

    private boolean take(String text) {
        boolean found = sql.startsWith(text, index);
        index += found ? text.length() : 0;
        return found;
    }

    private @Nullable Matcher match(Pattern pattern) {
        Matcher matcher = pattern.matcher(sql).region(index, sql.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        index = matcher.end();
        return matcher;
    }

    private Position position() {
        while (nextBreak >= 0 && nextBreak < index) {
            line++;
            lineStart = nextBreak + 1;
            nextBreak = sql.indexOf('\n', lineStart);
        }
        return new Position(line, index - lineStart + 1);
    }
}
