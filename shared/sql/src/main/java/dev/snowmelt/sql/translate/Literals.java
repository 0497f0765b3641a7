package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads literals as Snowflake does without a format, and writes them as BigQuery needs them. */
final class Literals {
    private static final String MONTHS = "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC";
    private static final Pattern NUMBER =
            Pattern.compile("\\s*[-+]?(\\d{1,400}\\.?\\d{0,400}|\\.\\d{1,400})([eE][-+]?\\d{1,3})?\\s*");
    private static final Pattern MOMENT = Pattern.compile(
            "\\s*(?:(?<y>\\d{4})-(?<m>\\d\\d?)-(?<d>\\d\\d?)|(?<m2>\\d\\d?)/(?<d2>\\d\\d?)/(?<y2>\\d{4})|(?<d3>\\d\\d?)-(?<name>[A-Z]{3})-(?<y3>\\d{4}))?"
                    + "[ T]?(?:(?<h>\\d\\d?)(?::(?<min>\\d\\d?)(?::(?<s>\\d\\d?)(?<f>\\.\\d{0,9})?)?)?)? ?(?<half>[AP]M)? ?(?<zone>Z|[-+]\\d\\d(?::?\\d\\d)?)?\\s*",
            Pattern.CASE_INSENSITIVE);

    private Literals() {}

    static Optional<Sql> number(String text) {
        if (text.length() < 10 && !text.isEmpty() && text.chars().allMatch(next -> next >= '0' && next <= '9')) {
            String digits = text.charAt(0) == '0' ? Integer.toString(Integer.parseInt(text)) : text;
            return Optional.of(new Sql(digits, Type.INT, Sql.ATOM, digits));
        }
        return NUMBER.matcher(text).matches()
                ? Optional.of(new BigDecimal(text.strip()))
                        .filter(value -> Double.isFinite(value.doubleValue()))
                        .map(Sql::number)
                : Optional.empty();
    }

    /** Empty if it is in none of the usual forms, or has digits below a microsecond. */
    static Optional<Sql> moment(String text, Type type) {
        Matcher form = MOMENT.matcher(text);
        if (!form.matches()) {
            return Optional.empty();
        }
        try {
            String day = day(form);
            String time = time(form);
            String zone = form.group("zone") == null
                    ? null
                    : ZoneOffset.of(form.group("zone").toUpperCase(Locale.ROOT))
                            .toString()
                            .replace("Z", "+00:00");
            if (time == null || (type.is(Type.Kind.TIME) ? form.group("min") == null : day == null)) {
                return Optional.empty();
            }
            return Optional.of(
                    switch (type.kind()) {
                        case DATE -> Sql.atom("DATE '" + day + "'", type);
                        case TIME -> Sql.atom("TIME '" + time + "'", type);
                        case DATETIME -> Sql.atom("DATETIME '" + day + " " + time + "'", type);
                        default ->
                            Sql.atom(
                                    "TIMESTAMP '" + day + " " + time + requireNonNullElse(zone, "") + "'",
                                    zone == null || type.zone() == null
                                            ? Type.TIMESTAMP
                                            : Type.zoned("'" + zone + "'"));
                    });
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private static @Nullable String day(Matcher form) {
        if (form.group("name") != null) {
            int month = MONTHS.indexOf(form.group("name").toUpperCase(Locale.ROOT));
            return LocalDate.of(whole(form, "y3"), month % 3 == 0 ? month / 3 + 1 : 0, whole(form, "d3"))
                    .toString();
        }
        String which = form.group("y") != null ? "" : "2";
        return form.group("y" + which) == null
                ? null
                : LocalDate.of(whole(form, "y" + which), whole(form, "m" + which), whole(form, "d" + which))
                        .toString();
    }

    private static @Nullable String time(Matcher form) {
        String half = form.group("half");
        int hour = half == null ? whole(form, "h") : whole(form, "h") % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
        String fraction = requireNonNullElse(form.group("f"), "").replaceFirst("\\.?0*$", "");
        return fraction.length() > 7
                ? null
                : DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.of(hour, whole(form, "min"), whole(form, "s")))
                        + fraction;
    }

    private static int whole(Matcher form, String group) {
        return form.group(group) == null ? 0 : Integer.parseInt(form.group(group));
    }
}
