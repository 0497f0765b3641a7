package dev.snowmelt.bigquery;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.config.Intake;
import java.time.Month;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The SQL that turns a file's cell into a column's value, exactly or with an error. Text takes two steps, so that no
 * long expression is repeated: it is respelled, and then checked and cast.
 *
 * @param column numbers the errors
 * @param semicolons the file is from where 1.234 usually means a thousand and more
 */
record Cells(int column, String type, Intake.Spelling spelling, boolean semicolons) {
    private static final Set<String> EXACT = Set.of("INT64", "NUMERIC", "BIGNUMERIC");
    private static final String WITH_POINT =
            "^[-+]?((\\d+|[1-9]\\d{0,2}(,\\d{3})+)(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?$";
    private static final String WITH_COMMA = "^[-+]?((\\d+|[1-9]\\d{0,2}(\\.\\d{3})+)(,\\d*)?|,\\d+)([eE][-+]?\\d+)?$";
    private static final String DATE = "\\d{4}-\\d\\d?-\\d\\d?";
    private static final String CLOCK = "\\d\\d?:\\d\\d:\\d\\d(\\.\\d{1,6})?";

    /** Whether a Parquet column of this type can be had exactly. */
    boolean takes(String staged) {
        return staged.equals(type)
                || (staged.equals("STRING") && takesText())
                || (EXACT.contains(staged) && (EXACT.contains(type) || type.equals("FLOAT64") || type.equals("STRING")))
                || (staged.equals("BYTES") && type.equals("STRING"))
                || (staged.equals("TIMESTAMP") && type.equals("DATETIME"));
    }

    /** Bytes could be in hex or in base64. */
    boolean takesText() {
        return EXACT.contains(type) || type.matches("STRING|FLOAT64|BOOL|DATE|TIME|DATETIME|TIMESTAMP|JSON");
    }

    String converted(String value, String staged) {
        String cast = "CAST(" + value + " AS " + type + ")";
        if (staged.equals(type)) {
            return value;
        }
        return EXACT.contains(staged) && EXACT.contains(type)
                ? "IF(%1$s <> %2$s, %3$s, %1$s)".formatted(cast, value, Flaw.DIGITS.error(column))
                : cast;
    }

    /** @param plainText it is a CSV cell, where NULL has spellings */
    String respelled(String text, boolean plainText) {
        String nulls = Stream.of(
                        Stream.ofNullable(spelling.nullText()),
                        Stream.of("\\N").filter(any -> plainText),
                        Stream.of("", "NA", "N/A", "NULL", "null", "#N/A")
                                .filter(any -> !type.equals("STRING") && (plainText || !type.equals("JSON"))))
                .flatMap(each -> each)
                .map(Backtick::text)
                .collect(joining(", "));
        String value = type.equals("STRING") ? text : "TRIM(" + text + ")";
        return "CASE WHEN " + text + " IS NULL" + (nulls.isEmpty() ? "" : " OR " + value + " IN (" + nulls + ")")
                + " THEN NULL "
                + switch (type) {
                    case "INT64", "NUMERIC", "BIGNUMERIC", "FLOAT64" -> number(value);
                    case "DATE", "DATETIME", "TIMESTAMP", "TIME" -> time(value);
                    default ->
                        "WHEN STRPOS(%1$s, CHR(65533)) > 0 AND %2$s THEN %3$s ELSE %1$s"
                                .formatted(value, plainText ? "TRUE" : "FALSE", Flaw.ENCODING.error(column));
                }
                + " END";
    }

    String parsed(String text) {
        return switch (type) {
            case "INT64" -> checked(replace(text, "\\.0*$", ""), "[-+]?\\d+", Flaw.DIGITS);
            case "NUMERIC" -> checked(text, "[-+]?\\d*(\\.\\d{0,9}0*)?", Flaw.DIGITS);
            case "BIGNUMERIC" -> checked(text, "[-+]?\\d*(\\.\\d{0,38}0*)?", Flaw.DIGITS);
            case "DATE" -> checked(replace(text, " 0?0:00:00(\\.0+)?$", ""), DATE, Flaw.TIME);
            case "TIME" -> checked(text, CLOCK, Flaw.TIME);
            case "DATETIME" -> checked(text, DATE + "( " + CLOCK + ")?", Flaw.TIME);
            case "TIMESTAMP" -> checked(text, DATE + "( " + CLOCK + "([-+]\\d\\d(:\\d\\d)?)?)?", Flaw.TIME);
            case "BOOL" ->
                "CASE WHEN LOWER(%1$s) IN ('true', 't', 'yes', 'y', '1') THEN TRUE WHEN LOWER(%1$s) IN ('false', 'f', 'no', 'n', '0') THEN FALSE WHEN %1$s IS NOT NULL THEN %2$s END"
                        .formatted(text, Flaw.BOOLEAN.error(column));
            case "JSON" -> "PARSE_JSON(" + text + ")";
            default -> "CAST(" + text + " AS " + type + ")";
        };
    }

    private String number(String text) {
        Boolean comma = spelling.decimalComma();
        return Stream.of(
                        !type.equals("FLOAT64") ? "" : when(text, "(?i)^[-+]?(nan|inf|infinity)$", text),
                        comma != null
                                ? ""
                                : when(
                                        text,
                                        "^[-+]?[1-9]\\d{0,2}[," + (semicolons ? "." : "") + "]\\d{3}$",
                                        Flaw.DECIMAL_MARK.error(column)),
                        Boolean.TRUE.equals(comma) ? "" : when(text, WITH_POINT, "REPLACE(" + text + ", ',', '')"),
                        Boolean.FALSE.equals(comma)
                                ? ""
                                : when(text, WITH_COMMA, "REPLACE(REPLACE(" + text + ", '.', ''), ',', '.')"),
                        when(
                                text,
                                "^[-+]?[1-9]\\d{0,2}(\\pZ\\d{3})+([.,]\\d*)?$",
                                "REPLACE(" + replace(text, "\\pZ", "") + ", ',', '.')"),
                        "ELSE " + Flaw.NUMBER.error(column))
                .collect(joining());
    }

    /** A date with points has its day first wherever it is written. */
    private String time(String text) {
        Boolean dayFirst = spelling.dayFirst();
        String date = replace(
                withoutMonthName(text),
                "^(\\d\\d?)[-/.](\\d\\d?)[-/.](\\d{4})",
                Boolean.FALSE.equals(dayFirst) ? "\\3-\\1-\\2" : "\\3-\\2-\\1");
        date = replace(date, "^(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)(?:T| +|$)", "\\1-\\2-\\3 ");
        String clock = replace(
                replace("RTRIM(" + date + ")", "(^| )(\\d\\d?:\\d\\d)($|[ Z+-])", "\\1\\2:00\\3"),
                "(\\.\\d{6})0+",
                "\\1");
        String zoned = replace(
                replace(clock, " ?(Z|UTC)$", "+00"), "(:\\d\\d(?:\\.\\d+)?) ?([-+]\\d\\d):?(\\d\\d)$", "\\1\\2:\\3");
        return (dayFirst == null ? when(text, "^\\d\\d?[-/]\\d\\d?[-/]\\d{4}", Flaw.DATE_ORDER.error(column)) : "")
                + "ELSE " + zoned;
    }

    /** In English, before or after the day. */
    private static String withoutMonthName(String text) {
        String date = replace(
                replace(text, "^(\\d\\d?)\\.?[ -]([A-Za-z]{3,9})\\.?[ ,-]+(\\d{4})", "\\3-\\2-\\1"),
                "^([A-Za-z]{3,9})\\.? (\\d\\d?),? (\\d{4})",
                "\\3-\\1-\\2");
        String number = Stream.of(Month.values())
                .map(month -> when(
                        text,
                        "(?i)\\b%s(%s)?\\b"
                                .formatted(
                                        month.name().substring(0, 3),
                                        month.name().substring(3)),
                        "'-" + month.getValue() + "-'"))
                .collect(joining("", "CASE ", "ELSE '-?-' END"));
        return "IF(%s, REGEXP_REPLACE(%s, '-[A-Za-z]{3,9}-', %s), %s)"
                .formatted(matches(text, "^.{0,4}[A-Za-z]{3}"), date, number, text);
    }

    private String checked(String text, String pattern, Flaw otherwise) {
        return "CAST(IF(NOT %s, %s, %s) AS %s)"
                .formatted(matches(text, "^(" + pattern + ")$"), otherwise.error(column), text, type);
    }

    private static String when(String text, String pattern, String then) {
        return "WHEN " + matches(text, pattern) + " THEN " + then + " ";
    }

    private static String matches(String text, String pattern) {
        return "REGEXP_CONTAINS(" + text + ", " + Backtick.text(pattern) + ")";
    }

    private static String replace(String text, String pattern, String by) {
        return "REGEXP_REPLACE(" + text + ", " + Backtick.text(pattern) + ", " + Backtick.text(by) + ")";
    }
}
