package dev.snowmelt.operator.view;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.validator.routines.checkdigit.LuhnCheckDigit;

/** Hides personal data and secrets in a sample's values. Where it is in doubt, it hides. */
public final class Redactor {
    public static final String MASK = "[masked]";

    private static final int SHOWN_CHARACTERS = 120;

    /** Only the start of a value is shown, so no more of it is read than could belong to what begins there. */
    private static final int READ_CHARACTERS = 2_000;

    /** Words that give away a column, or a member of a document. No pattern finds a person's name in free text. */
    private static final Pattern TELLING_NAME = Pattern.compile(
            "(?i)(^|_)name$|(first|last|full|sur|user|given|family|middle|maiden|nick)_?name|e_?mail|phone|mobile|address|street"
                    + "|post_?code|postal|birth|passport|passw|secret|token|credential|salary|iban|(api|private|access)_?key"
                    + "|(tax|national)_?id|(card|account|licen[sc]e|security)_?(no|num)"
                    + "|(^|_)(ssn|dob|zip|cvv|cvc|pin|pwd|ip|tel|lat|lon|lng|latitude|longitude)($|_)");

    private static final Pattern MEMBER = Pattern.compile(
            "(\"?([\\w-]++)\"?\\s*+[:=]\\s*+)(\"(?:[^\"\\\\]++|\\\\.)*+\"?|[{\\[].*+|[^,;&}\\]\\n]++)", Pattern.DOTALL);

    private static final Map<Pattern, String> SHAPES = shapes();

    /** A date's or a time's digits, and a UUID's, would otherwise look like a phone number or a token. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d[T ]?)?(\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?Z?)?|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private Redactor() {}

    private static Map<Pattern, String> shapes() {
        Map<Pattern, String> shapes = new LinkedHashMap<>();
        BiConsumer<String, String> add = (label, regex) -> shapes.put(Pattern.compile(regex), "[" + label + "]");
        add.accept(
                "secret",
                "(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*|(?<=://)[^\\s/@]++(?=@)|(?i:\\b(?:bearer|basic) +[\\w.~+/=-]{8,})");
        add.accept("e-mail", "[^\\s@\"'<>(),;:\\[\\]]++@[\\p{L}\\p{N}.-]++");
        add.accept("IBAN", "\\b[A-Z]{2}\\d\\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\\b");
        add.accept(
                "secret",
                "\\b(?:AKIA|ASIA|AIza|gh[pousr]_|github_pat_|xox[a-z]-|[sr]k[-_]|whsec_|ya29\\.|eyJ)[\\w.-]{8,}+");
        add.accept("secret", "(?<![\\w+/-])(?=[\\w+/-]*?\\d)(?=[\\w+/-]*?[A-Za-z])[\\w+/-]{24,}+=*");
        add.accept(
                "IP address",
                "\\b\\d{1,3}(?:\\.\\d{1,3}){3}\\b|(?<![\\w:])(?=[\\p{XDigit}:]*(?:::|[a-fA-F]))\\p{XDigit}{0,4}(?::\\p{XDigit}{0,4}){2,7}(?![\\w:])");
        // Phones, cards and national ids: seven digits or more, unless they start a date.
        add.accept("number", "(?<![\\d-])(?!\\d{4}-\\d\\d-\\d\\d(?!\\d))\\+?\\(?\\d(?:[ ().-]{0,2}\\d){6,}+");
        return shapes;
    }

    public static boolean isTelling(String name) {
        return TELLING_NAME
                .matcher(name.replaceAll("(?<=[a-z])(?=[A-Z])|[^\\p{L}\\p{N}]+", "_"))
                .find();
    }

    /** In a column of numbers most values are ids and amounts, so only what could be a card's number is hidden. */
    public static String number(String value) {
        return value.matches("[2-6]\\d{12,18}") && LuhnCheckDigit.LUHN_CHECK_DIGIT.isValid(value) ? "[number]" : value;
    }

    public static String text(String value) {
        if (HARMLESS.matcher(value).matches()) {
            return value;
        }
        String text = withoutTellingMembers(value.substring(0, Math.min(value.length(), READ_CHARACTERS)));
        for (Map.Entry<Pattern, String> shape : SHAPES.entrySet()) {
            text = shape.getKey().matcher(text).replaceAll(shape.getValue());
        }
        return text.length() > SHOWN_CHARACTERS || value.length() > READ_CHARACTERS
                ? text.substring(0, Math.min(text.length(), SHOWN_CHARACTERS)) + "..."
                : text;
    }

    /** A telling member that holds a list or an object hides the rest of the value with it. */
    private static String withoutTellingMembers(String text) {
        StringBuilder shown = new StringBuilder();
        Matcher member = MEMBER.matcher(text);
        int from = 0;
        while (member.find(from)) {
            boolean telling = isTelling(member.group(2));
            shown.append(text, from, member.end(1)).append(telling ? MASK : "");
            from = telling ? member.end() : member.end(1);
        }
        return shown.append(text, from, text.length()).toString();
    }
}
