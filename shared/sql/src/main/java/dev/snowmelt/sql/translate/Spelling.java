package dev.snowmelt.sql.translate;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** How names, texts and nested clauses are written in GoogleSQL. */
final class Spelling {
    private static final int LINE = 100;
    private static final Set<String> RESERVED = Set.of("""
            ALL AND ANY ARRAY AS ASC ASSERT_ROWS_MODIFIED AT BETWEEN BY CASE CAST COLLATE CONTAINS CREATE CROSS CUBE CURRENT DEFAULT \
            DEFINE DESC DISTINCT ELSE END ENUM ESCAPE EXCEPT EXCLUDE EXISTS EXTRACT FALSE FETCH FOLLOWING FOR FROM FULL GRAPH_TABLE \
            GROUP GROUPING GROUPS HASH HAVING IF IGNORE IN INNER INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT LIKE LIMIT LOOKUP \
            MATCH_RECOGNIZE MERGE NATURAL NEW NO NOT NULL NULLS OF ON OR ORDER OUTER OVER PARTITION PRECEDING PROTO QUALIFY RANGE \
            RECURSIVE RESPECT RIGHT ROLLUP ROWS SELECT SET SOME STRUCT TABLESAMPLE THEN TO TREAT TRUE UNBOUNDED UNION UNNEST USING \
            WHEN WHERE WINDOW WITH WITHIN""".split(" ", -1));

    private Spelling() {}

    static boolean isPlain(String name) {
        for (int i = 0; i < name.length(); i++) {
            char next = name.charAt(i);
            if (!((next >= 'A' && next <= 'Z')
                    || next == '_'
                    || (next >= 'a' && next <= 'z')
                    || (i > 0 && next >= '0' && next <= '9'))) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    static String name(String name) {
        return isPlain(name) && !RESERVED.contains(name.toUpperCase(Locale.ROOT)) ? name : quoted(name, '`');
    }

    static String text(String value) {
        boolean raw = value.indexOf('\\') >= 0
                && !value.endsWith("\\")
                && value.chars().noneMatch(next -> next == '\'' || next < ' ');
        return raw ? "r'" + value + "'" : quoted(value, '\'');
    }

    private static String quoted(String value, char quote) {
        StringBuilder text = new StringBuilder(value.length() + 2).append(quote);
        int done = 0;
        for (int i = 0; i < value.length(); i++) {
            char next = value.charAt(i);
            if (next == quote || next == '\\' || next < ' ') {
                text.append(value, done, i)
                        .append('\\')
                        .append(
                                next == '\n'
                                        ? "n"
                                        : next == '\t'
                                                ? "t"
                                                : next == '\r'
                                                        ? "r"
                                                        : next < ' '
                                                                ? "x"
                                                                        + HexFormat.of()
                                                                                .toHexDigits((byte) next)
                                                                : String.valueOf(next));
                done = i + 1;
            }
        }
        return text.append(value, done, value.length()).append(quote).toString();
    }

    /** On a line of its own, and one step in. */
    static String below(String text) {
        return "\n  " + text.replace("\n", "\n  ");
    }

    static String hanging(String text) {
        return text.replace("\n", "\n  ");
    }

    /** A query in parentheses. Texts hold no line break, so a short one can be put on one line. */
    static String nested(String query) {
        return query.length() < LINE / 2 && !query.contains("\n ")
                ? "(" + query.replace('\n', ' ') + ")"
                : "(" + below(query) + "\n)";
    }

    /** What stands between two parentheses. */
    static String list(List<String> items) {
        String line = String.join(", ", items);
        return line.length() <= LINE || items.size() == 1 ? line : below(String.join(",\n", items)) + "\n";
    }

    /** What follows a clause's keyword. */
    static String clause(List<String> items) {
        String line = String.join(", ", items);
        return line.length() <= LINE && line.indexOf('\n') < 0 ? " " + line : below(String.join(",\n", items));
    }
}
