package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** LIKE and regular expressions. */
record Patterns(Work work) {
    private static final Pattern TOKEN =
            Pattern.compile("\\\\.|\\[\\^?\\]?(?:\\[:\\w+:\\]|\\\\.|[^\\]])*+\\]|\\(\\?|\\(", Pattern.DOTALL);

    /** A backslash is an ordinary character in Snowflake's LIKE, and the escape in BigQuery's. */
    Sql like(String operator, Sql value, Sql given, @Nullable Sql escape) {
        if (operator.equals("RLIKE")) {
            return matches(text(value), given, "");
        }
        Sql pattern = text(given);
        if (escape != null && (pattern.literal() == null || escape.literal() == null)) {
            return work.review(
                    "This ESCAPE needs a pattern that is written out.",
                    "Escape with a backslash, and drop the clause.");
        }
        Sql escaped = pattern.literal() == null
                ? Sql.atom("REPLACE(" + pattern + ", '\\\\', r'\\\\')", Type.TEXT)
                : Sql.text(escaped(pattern.literal(), escape == null ? "" : requireNonNull(escape.literal())));
        if (operator.equals("LIKE")) {
            return Sql.of(text(value).at(Sql.SUM) + " LIKE " + escaped, Type.BOOL, Sql.COMPARISON);
        }
        String lower = escaped.literal() != null && escaped.literal().chars().allMatch(next -> next < 128)
                ? Spelling.text(escaped.literal().toLowerCase(Locale.ROOT))
                : "LOWER(" + escaped + ")";
        return Sql.of("LOWER(" + text(value) + ") LIKE " + lower, Type.BOOL, Sql.COMPARISON);
    }

    private static String escaped(String pattern, String escape) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < pattern.length(); i++) {
            boolean quoted = escape.length() == 1 && pattern.charAt(i) == escape.charAt(0) && i + 1 < pattern.length();
            char next = pattern.charAt(quoted ? ++i : i);
            text.append(next == '\\' || (quoted && (next == '%' || next == '_')) ? "\\" : "")
                    .append(next);
        }
        return text.toString();
    }

    /** Null for any other function. */
    @Nullable
    Sql translate(Calls call) {
        int size = call.size();
        if (size < 2) {
            return null;
        }
        return switch (call.name()) {
            case "LIKE", "ILIKE" -> like(call.name(), call.value(0), call.value(1), size > 2 ? call.value(2) : null);
            case "RLIKE", "REGEXP_LIKE" -> matches(text(call.value(0)), call.value(1), flags(call, 2));
            case "REGEXP_SUBSTR" ->
                Sql.atom(
                        "REGEXP_EXTRACT(" + text(call.value(0)) + ", " + extracting(call, 4, 5) + rest(call, 2, 4)
                                + ")",
                        Type.TEXT);
            case "REGEXP_INSTR" ->
                Sql.atom(
                        "REGEXP_INSTR(" + text(call.value(0)) + ", " + extracting(call, 5, 6) + rest(call, 2, 5) + ")",
                        Type.INT);
            case "REGEXP_SUBSTR_ALL", "REGEXP_EXTRACT_ALL" ->
                isAt(call, 3, 1)
                        ? Sql.atom(
                                "TO_JSON(REGEXP_EXTRACT_ALL(" + from(call, 2) + ", " + extracting(call, 4, 5) + "))",
                                Type.of(Type.Kind.ARRAY))
                        : unfit();
            case "REGEXP_COUNT" ->
                Sql.atom(
                        "ARRAY_LENGTH(REGEXP_EXTRACT_ALL(" + from(call, 2) + ", "
                                + grouped(call.value(1), flags(call, 3), 0) + "))",
                        Type.INT);
            case "REGEXP_REPLACE" -> replace(call);
            default -> null;
        };
    }

    private Sql replace(Calls call) {
        String flags = flags(call, 5);
        Sql pattern = text(call.value(1));
        Sql replacement = call.size() > 2 ? text(call.value(2)) : Sql.text("");
        if (isAt(call, 3, 1)
                && call.size() > 4
                && isAt(call, 4, 1)
                && pattern.literal() != null
                && replacement.literal() != null
                && !replacement.literal().contains("\\")) {
            return Sql.atom(
                    "REGEXP_REPLACE(" + text(call.value(0)) + ", " + framed(pattern, flags, "\\A((?s:.*?))(?:", ")")
                            + ", " + Spelling.text("\\1" + replacement.literal()) + ")",
                    Type.TEXT);
        }
        if (!isAt(call, 4, 0)) {
            return unfit();
        }
        String replaced =
                "REGEXP_REPLACE(" + from(call, 3) + ", " + framed(pattern, flags, "", "") + ", " + replacement + ")";
        return Sql.atom(
                isAt(call, 3, 1)
                        ? replaced
                        : "CONCAT(LEFT(" + text(call.value(0)) + ", "
                                + call.value(3).at(Sql.SUM) + " - 1), " + replaced + ")",
                Type.TEXT);
    }

    private Sql unfit() {
        return work.review(
                "BigQuery's regular expressions cannot do this, or its parameters are not written out.",
                "Rewrite it with REGEXP_EXTRACT_ALL, or as a JavaScript function.");
    }

    /** Snowflake's must match the whole text. */
    private Sql matches(Sql value, Sql pattern, String flags) {
        return Sql.atom(
                "REGEXP_CONTAINS(" + value + ", " + framed(text(pattern), flags, "\\A(?:", ")\\z") + ")", Type.BOOL);
    }

    /** Snowflake gives the whole match unless it is asked for a group. BigQuery gives the one group that it allows. */
    private String extracting(Calls call, int flagsAt, int groupAt) {
        String flags = flags(call, flagsAt);
        Integer group =
                call.size() > groupAt ? call.value(groupAt).whole() : Integer.valueOf(flags.contains("e") ? 1 : 0);
        return group == null ? unfit().text() : grouped(call.value(1), flags, group);
    }

    private String grouped(Sql pattern, String flags, int wanted) {
        if (pattern.literal() == null) {
            return unfit().text();
        }
        AtomicInteger groups = new AtomicInteger();
        String one = TOKEN.matcher(pattern.literal())
                .replaceAll(token -> token.group().equals("(") && groups.incrementAndGet() != wanted ? "(?:" : "$0");
        return framed(Sql.text(one), flags, "", "");
    }

    private String framed(Sql pattern, String flags, String before, String after) {
        String modes = (flags.lastIndexOf('i') > flags.lastIndexOf('c') ? "i" : "")
                + (flags.contains("m") ? "m" : "")
                + (flags.contains("s") ? "s" : "");
        String start = (modes.isEmpty() ? "" : "(?" + modes + ")") + before;
        if (pattern.literal() != null) {
            return Spelling.text(start + pattern.literal() + after);
        }
        return start.isEmpty()
                ? pattern.text()
                : "CONCAT(" + Spelling.text(start) + ", " + pattern + ", " + Spelling.text(after) + ")";
    }

    private String flags(Calls call, int place) {
        String flags = call.size() > place ? call.value(place).literal() : "";
        if (flags == null) {
            unfit();
        }
        return requireNonNullElse(flags, "");
    }

    /** Whether an argument is left out, or has this value. */
    private static boolean isAt(Calls call, int place, int value) {
        return call.size() <= place
                || Integer.valueOf(value).equals(call.value(place).whole());
    }

    private String from(Calls call, int positionAt) {
        Sql subject = text(call.value(0));
        return isAt(call, positionAt, 1) ? subject.text() : "SUBSTR(" + subject + ", " + call.value(positionAt) + ")";
    }

    private static String rest(Calls call, int from, int to) {
        return IntStream.range(from, Math.min(to, call.size()))
                .mapToObj(place -> ", " + call.value(place))
                .collect(joining());
    }

    private Sql text(Sql value) {
        return value.is(Type.Kind.NULL)
                ? work.casts.cast(value, Type.TEXT, false)
                : work.casts.coerce(value, Type.TEXT);
    }
}
