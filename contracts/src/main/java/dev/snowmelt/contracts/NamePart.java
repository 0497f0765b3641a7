package dev.snowmelt.contracts;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One part of a dotted name. */
public record NamePart(String text, boolean quoted) {
    private static final Pattern PART = Pattern.compile("\\G(?:\"((?:[^\"]++|\"\")++)\"|([^.\"]+))(\\.|\\z)");

    public static List<NamePart> split(String name) {
        List<NamePart> parts = new ArrayList<>();
        Matcher part = PART.matcher(name);
        while (part.find()) {
            boolean quoted = part.group(1) != null;
            parts.add(new NamePart(quoted ? part.group(1).replace("\"\"", "\"") : part.group(2), quoted));
            if (part.group(3).isEmpty()) {
                return parts;
            }
        }
        throw new IllegalArgumentException(
                "'" + name + "' is not a name: separate its parts with dots, and double-quote a part that has a dot");
    }

    /** Quotes a part only where it could not be read back otherwise. */
    public static String spell(String part) {
        return !part.isEmpty() && part.indexOf('.') < 0 && part.indexOf('"') < 0 && part.indexOf('*') < 0
                ? part
                : '"' + part.replace("\"", "\"\"") + '"';
    }

    public boolean isWildcard() {
        return !quoted && text.contains("*");
    }

    /** A quoted part matches exactly. Any other ignores case, and its stars stand for any text. */
    public boolean matches(String name) {
        if (quoted) {
            return text.equals(name);
        }
        if (text.equals("*") || !isWildcard()) {
            return isWildcard() || text.equalsIgnoreCase(name);
        }
        String regex = Stream.of(text.split("\\*+", -1)).map(Pattern::quote).collect(joining(".*"));
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                .matcher(name)
                .matches();
    }

    /** The name that Snowflake would resolve this part to. */
    public String resolved() {
        return quoted ? text : text.toUpperCase(Locale.ROOT);
    }
}
