package dev.snowmelt.sql.translate;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** TO_CHAR, TO_DATE, TO_NUMBER and their kin, with their format models. */
record Formats(Work work) {
    private static final Pattern ELEMENT = Pattern.compile(
            "\"[^\"]*\"|YYYY|UUUU|YY|MMMM|MON|MM|DD|DY|HH24|HH12|HH|MI|SS\\.FF\\d?|SS|FF\\d?|AM|PM|TZH:TZM|TZHTZM|TZH|TZM|.",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Map<String, String> CODES = Stream.of(
                    "YYYY %E4Y,UUUU %G,YY %y,MMMM %B,MON %b,MM %m,DD %d,DY %a,HH24 %H,HH %H,HH12 %I,MI %M,SS %S,AM %p,PM %p,TZH:TZM %Ez,TZHTZM %z,% %%"
                            .split(",", -1))
            .collect(Collectors.toUnmodifiableMap(pair -> pair.split(" ", -1)[0], pair -> pair.split(" ", -1)[1]));
    private static final Pattern NUMBER_MODEL = Pattern.compile("(?i)(FM)?\\$?[09][09,]*(\\.[09]+)?");

    /** Null for any other function. */
    @Nullable
    Sql translate(Calls call) {
        boolean safe = call.name().startsWith("TRY_");
        if (call.size() == 0) {
            return null;
        }
        return switch (safe ? call.name().substring(4) : call.name()) {
            case "TO_CHAR", "TO_VARCHAR" ->
                call.size() == 1
                        ? work.casts.cast(call.value(0), Type.TEXT, false)
                        : format(call.value(0), call.value(1));
            case "TO_DATE", "DATE" -> moment(call, Type.DATE, safe);
            case "TO_TIME", "TIME" -> moment(call, Type.TIME, safe);
            case "TO_TIMESTAMP", "TO_TIMESTAMP_NTZ" -> moment(call, Type.DATETIME, safe);
            case "TO_TIMESTAMP_LTZ" -> moment(call, Type.TIMESTAMP, safe);
            case "TO_TIMESTAMP_TZ" -> moment(call, Type.zoned(""), safe);
            case "TO_NUMBER", "TO_NUMERIC", "TO_DECIMAL" -> number(call, safe);
            case "TO_DOUBLE" ->
                work.casts.cast(
                        call.size() == 1 ? call.value(0) : digits(call.value(0), call.value(1)), Type.FLOAT, safe);
            default -> null;
        };
    }

    private Sql unfit() {
        return work.review(
                "This format is not written out, or has an element that BigQuery lacks.",
                "Use FORMAT, FORMAT_DATETIME or PARSE_DATETIME by hand.");
    }

    private Sql format(Sql value, Sql model) {
        String text = model.literal();
        if (text == null) {
            return unfit();
        }
        if (value.is(Type.Kind.BYTES)) {
            return FunctionTable.apply(work, "TO_CHAR", List.of(value, model));
        }
        if (NUMBER_MODEL.matcher(text).matches()) {
            return number(new Operators(work).number(value), text.toUpperCase(Locale.ROOT));
        }
        String codes = value.type().isNumber() ? null : codes(text, false);
        if (codes == null || !codes.contains("%")) {
            return unfit();
        }
        if (value.is(Type.Kind.TIMESTAMP)
                || (codes.matches(".*%E?z.*") && !value.type().isKnown())) {
            return Sql.atom(
                    "FORMAT_TIMESTAMP(" + Spelling.text(codes) + ", " + value + new Moments(work).zone(value.type())
                            + ")",
                    Type.TEXT);
        }
        // FORMAT_DATE would leave the codes of a time as they are.
        Type type = value.is(Type.Kind.TIME) ? Type.TIME : Type.DATETIME;
        return Sql.atom(
                "FORMAT_" + type.sql() + "(" + Spelling.text(codes) + ", " + work.casts.cast(value, type, false) + ")",
                Type.TEXT);
    }

    /** The two models agree on zeros. For a 9 after the point Snowflake writes a space where BigQuery writes a zero. */
    private Sql number(Sql value, String model) {
        if (model.matches(".*\\..*9")) {
            work.assume(
                    "Snowflake writes trailing zeros under a 9 as spaces, and BigQuery as zeros.",
                    "Write 0 in the format after its point.");
        }
        return Sql.atom("CAST(" + value + " AS STRING FORMAT " + Spelling.text(model) + ")", Type.TEXT);
    }

    /** Null if an element has no code. Other letters stand for themselves. */
    private static @Nullable String codes(String model, boolean parsing) {
        StringBuilder codes = new StringBuilder();
        for (Matcher found = ELEMENT.matcher(model); found.find(); ) {
            String element = found.group().toUpperCase(Locale.ROOT);
            if (element.startsWith("SS.")) {
                codes.append(parsing ? "%E*S" : "%E" + (element.length() > 5 ? element.substring(5) : "9") + "S");
            } else if (element.startsWith("FF") || element.matches("TZ[HM]")) {
                return null;
            } else if (element.length() > 1 && element.startsWith("\"")) {
                codes.append(
                        found.group().substring(1, found.group().length() - 1).replace("%", "%%"));
            } else {
                codes.append(CODES.getOrDefault(element, found.group()));
            }
        }
        return codes.toString();
    }

    private Sql moment(Calls call, Type type, boolean safe) {
        Sql value = call.value(0);
        Sql second = call.size() > 1 ? call.value(1) : null;
        if (second == null || "AUTO".equalsIgnoreCase(second.literal())) {
            return work.casts.cast(value, type, safe);
        }
        Integer scale = second.whole();
        if (scale != null && scale >= 0 && scale <= 9) {
            return new Moments(work).fromEpoch(new Operators(work).number(value), scale, type);
        }
        String codes = second.literal() == null ? null : codes(second.literal(), true);
        if (codes == null) {
            return unfit();
        }
        if (codes.contains("%y")) {
            work.assume("The year 69 is 2069 in Snowflake, and 1969 in BigQuery.", "Use four digits.");
        }
        // Without a zone of its own, the type takes the text's local time.
        boolean dropsOffset = !type.is(Type.Kind.TIMESTAMP) && codes.matches(".*%E?z");
        Type parsed = type.is(Type.Kind.DATE) && codes.matches(".*%[HIM].*") ? Type.DATETIME : type;
        Sql text = work.casts.coerce(value, Type.TEXT);
        Sql result = Sql.atom(
                (safe ? "SAFE.PARSE_" : "PARSE_") + parsed.sql() + "("
                        + Spelling.text(dropsOffset ? codes.replaceFirst(" ?%E?z$", "") : codes) + ", "
                        + (dropsOffset ? "REGEXP_REPLACE(" + text + ", r' ?(Z|[-+]\\d\\d:?\\d\\d)$', '')" : text) + ")",
                parsed);
        return work.casts.cast(result, type, false);
    }

    private Sql number(Calls call, boolean safe) {
        boolean modelled = call.size() > 1 && call.value(1).is(Type.Kind.STRING);
        int first = modelled ? 2 : 1;
        Integer precision = call.size() > first ? call.value(first).whole() : Integer.valueOf(38);
        Integer scale = call.size() > first + 1 ? call.value(first + 1).whole() : Integer.valueOf(0);
        return precision == null || scale == null || scale < 0
                ? unfit()
                : work.casts.cast(
                        modelled ? digits(call.value(0), call.value(1)) : call.value(0),
                        Type.number(precision, scale),
                        safe);
    }

    private Sql digits(Sql text, Sql model) {
        return model.literal() != null && NUMBER_MODEL.matcher(model.literal()).matches()
                ? Sql.atom("TRANSLATE(" + work.casts.coerce(text, Type.TEXT) + ", '$,', '')", Type.TEXT)
                : unfit();
    }
}
