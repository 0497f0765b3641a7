package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.sql.tree.Expr;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions that take a date part. */
record Dates(Work work) {
    private static final Pattern AMOUNT = Pattern.compile("\\s*([-+]?\\d{1,9})\\s*([A-Za-z]*)\\s*");

    /** Null for any other function. */
    @Nullable
    Sql translate(Calls call) {
        return switch (call.name() + "/" + call.size()) {
            case "DATEADD/3", "TIMEADD/3", "TIMESTAMPADD/3" ->
                by(call, 0, part -> add(call.value(2), call.value(1), part));
            case "DATEDIFF/3", "TIMEDIFF/3", "TIMESTAMPDIFF/3" ->
                by(call, 0, part -> difference(call.value(1), call.value(2), part));
            case "DATE_TRUNC/2" -> by(call, 0, part -> truncate(call.value(1), part));
            case "DATE_PART/2" -> by(call, 0, part -> extract(call.value(1), part));
            case "LAST_DAY/2" ->
                by(
                        call,
                        1,
                        part -> part.isOfDays() && part != DatePart.DAY
                                ? Sql.atom(
                                        "LAST_DAY(" + cast(call.value(0), Type.DATE) + ", " + boundary(part) + ")",
                                        Type.DATE)
                                : unfit());
            case "TRUNC/2" ->
                call.argument(1) instanceof Expr.Literal text && DatePart.of(text) != null
                        ? by(call, 1, part -> truncate(call.value(0), part))
                        : null;
            case "TIME_SLICE/3", "TIME_SLICE/4" -> by(call, 2, part -> slice(call, part));
            case "YEAR/1",
                    "QUARTER/1",
                    "MONTH/1",
                    "WEEK/1",
                    "WEEKOFYEAR/1",
                    "WEEKISO/1",
                    "DAY/1",
                    "DAYOFMONTH/1",
                    "DAYOFWEEK/1",
                    "DAYOFWEEKISO/1",
                    "DAYOFYEAR/1",
                    "YEAROFWEEK/1",
                    "YEAROFWEEKISO/1",
                    "HOUR/1",
                    "MINUTE/1",
                    "SECOND/1" -> extract(call.value(0), requireNonNull(DatePart.named(call.name())));
            case "CONVERT_TIMEZONE/2" -> inZone(call.value(0), call.value(1));
            default -> null;
        };
    }

    private Sql by(Calls call, int place, Function<DatePart, Sql> translate) {
        DatePart part = DatePart.of(call.argument(place));
        return part == null ? unfit() : translate.apply(part);
    }

    private Sql unfit() {
        return work.review(
                "BigQuery does not have this date part here.", "Use one from year down to microsecond, written out.");
    }

    private String boundary(DatePart part) {
        if (part == DatePart.WEEK) {
            assumeWeeks();
        }
        return part.boundary();
    }

    private void assumeWeeks() {
        work.assume(
                "Weeks are taken to be Snowflake's default ones, which start on Monday.",
                "Check that WEEK_START and WEEK_OF_YEAR_POLICY are 0.");
    }

    private Sql cast(Sql value, Type type) {
        return work.casts.cast(value, type, false);
    }

    /** A text or a document is read as a timestamp without a zone. */
    private Sql dated(Sql value) {
        return value.is(Type.Kind.STRING) || value.type().isJson() || value.is(Type.Kind.NULL)
                ? cast(value, Type.DATETIME)
                : value;
    }

    Sql addInterval(Sql value, Expr.Interval interval, boolean subtract) {
        Sql sum = value;
        for (String piece : (interval.amount() instanceof Expr.Literal text ? text.text() : "").split(",", -1)) {
            Matcher amount = AMOUNT.matcher(piece);
            DatePart part = !amount.matches()
                    ? null
                    : DatePart.named(
                            amount.group(2).isEmpty()
                                    ? requireNonNullElse(interval.unit(), "SECOND")
                                    : amount.group(2));
            if (part == null) {
                return unfit();
            }
            sum = add(sum, Sql.number(BigDecimal.valueOf(Long.parseLong(amount.group(1)) * (subtract ? -1 : 1))), part);
        }
        return sum;
    }

    private Sql add(Sql given, Sql amount, DatePart part) {
        if (!part.isUnit()) {
            return unfit();
        }
        Sql value = dated(given);
        String interval = "INTERVAL " + work.casts.coerce(amount, Type.INT) + " " + part;
        if (value.is(Type.Kind.TIMESTAMP) && part.isOfDays()) {
            // These are days of the calendar, which are not all 24 hours long.
            return Sql.atom(
                    "TIMESTAMP(DATETIME_ADD(" + cast(value, Type.DATETIME) + ", " + interval + ")"
                            + new Moments(work).zone(value.type()) + ")",
                    value.type());
        }
        if (!value.type().isKnown()) {
            // Each keeps a value's own type, but that hours make a DATETIME of a DATE.
            return part.isOfDays() || part.compareTo(DatePart.SECOND) > 0
                    ? Sql.atom(
                            (part.isOfDays() ? "DATE_ADD(" : "DATETIME_ADD(") + value + ", " + interval + ")",
                            Type.UNKNOWN)
                    : Sql.of(value.at(Sql.SUM) + " + " + interval, Type.UNKNOWN, Sql.SUM);
        }
        Sql start = value.is(Type.Kind.DATE) && !part.isOfDays() ? cast(value, Type.DATETIME) : value;
        return ofItsType(start, "_ADD(" + start + ", " + interval + ")");
    }

    private Sql ofItsType(Sql value, String rest) {
        return value.type().isDated() || value.is(Type.Kind.TIME)
                ? Sql.atom(value.type().sql() + rest, value.type())
                : work.review("This is no date or time.", "Cast it to one.");
    }

    /** Snowflake counts the boundaries between the two. So does DATETIME_DIFF, while TIMESTAMP_DIFF counts whole units. */
    private Sql difference(Sql from, Sql to, DatePart part) {
        if (!part.isUnit()) {
            return part == DatePart.NANOSECOND
                    ? Sql.of(difference(from, to, DatePart.MICROSECOND) + " * 1000", Type.INT, Sql.PRODUCT)
                    : unfit();
        }
        if (from.is(Type.Kind.TIME) || to.is(Type.Kind.TIME)) {
            return Sql.atom(
                    "TIME_DIFF(" + cast(to, Type.TIME) + ", " + cast(from, Type.TIME) + ", " + part + ")", Type.INT);
        }
        Type type = part.isOfDays() ? Type.DATE : Type.DATETIME;
        UnaryOperator<Sql> local =
                value -> !part.isOfDays() && (from.is(Type.Kind.TIMESTAMP) || to.is(Type.Kind.TIMESTAMP))
                        ? Sql.atom("DATETIME(" + cast(value, Type.TIMESTAMP) + ", 'UTC')", type)
                        : cast(value, type);
        return Sql.atom(
                type.sql() + "_DIFF(" + local.apply(to) + ", " + local.apply(from) + ", " + boundary(part) + ")",
                Type.INT);
    }

    private Sql truncate(Sql given, DatePart part) {
        Sql value = dated(given);
        if (!part.isUnit()) {
            return unfit();
        }
        if (value.is(Type.Kind.DATE) && !part.isOfDays()) {
            return cast(value, Type.DATETIME);
        }
        String rest = "_TRUNC(" + value + ", " + boundary(part)
                + (value.is(Type.Kind.TIMESTAMP) ? new Moments(work).zone(value.type()) : "") + ")";
        return value.type().isKnown()
                ? ofItsType(value, rest)
                : Sql.atom((part.isOfDays() ? "DATE" : "DATETIME") + rest, Type.UNKNOWN);
    }

    private Sql extract(Sql given, DatePart part) {
        Sql value = dated(given);
        if (part.name().startsWith("EPOCH")) {
            String instant = value.is(Type.Kind.TIMESTAMP)
                    ? value.text()
                    : "TIMESTAMP(" + value + (value.type().isKnown() ? ", 'UTC')" : ")");
            if (!value.type().isKnown()) {
                work.assumeZone();
            }
            return part == DatePart.EPOCH_NANOSECOND
                    ? Sql.of("UNIX_MICROS(" + instant + ") * 1000", Type.INT, Sql.PRODUCT)
                    : Sql.atom(
                            "UNIX_"
                                    + (part == DatePart.EPOCH_SECOND
                                            ? "SECONDS("
                                            : part == DatePart.EPOCH_MILLISECOND ? "MILLIS(" : "MICROS(")
                                    + instant + ")",
                            Type.INT);
        }
        String from = " FROM "
                + (value.is(Type.Kind.TIMESTAMP) || (value.is(Type.Kind.DATE) && part.isUnit() && !part.isOfDays())
                        ? cast(value, Type.DATETIME)
                        : value)
                + ")";
        if (part == DatePart.DAYOFWEEK || part == DatePart.YEAROFWEEK) {
            assumeWeeks();
        }
        return switch (part) {
            case DAYOFWEEK -> Sql.of("EXTRACT(DAYOFWEEK" + from + " - 1", Type.INT, Sql.SUM);
            case DAYOFWEEKISO -> Sql.of("MOD(EXTRACT(DAYOFWEEK" + from + " + 5, 7) + 1", Type.INT, Sql.SUM);
            case NANOSECOND -> Sql.of("EXTRACT(MICROSECOND" + from + " * 1000", Type.INT, Sql.PRODUCT);
            case YEAROFWEEK -> Sql.atom("EXTRACT(ISOYEAR" + from, Type.INT);
            default -> Sql.atom("EXTRACT(" + boundary(part) + from, Type.INT);
        };
    }

    /** Slices are counted from 1970, and weeks from the Monday before it. */
    private Sql slice(Calls call, DatePart part) {
        Sql value = dated(call.value(0));
        Sql length = call.value(1);
        if (!part.isUnit()) {
            return unfit();
        }
        if (!value.type().isKnown() && part.isOfDays()) {
            work.assume("The slices are taken to be of a timestamp, and are DATETIMEs.", "Give a catalog.");
        }
        Type type = value.is(Type.Kind.DATE) ? Type.DATE : Type.DATETIME;
        String origin = type.sql() + (part == DatePart.WEEK ? " '1969-12-29'" : " '1970-01-01'");
        boolean end = call.size() == 4 && "END".equalsIgnoreCase(call.value(3).literal());
        return Sql.atom(
                "%1$s_ADD(%2$s, INTERVAL CAST(FLOOR(%1$s_DIFF(%3$s, %2$s, %4$s) / %5$s)%7$s AS INT64) * %5$s %6$s)"
                        .formatted(
                                type.sql(),
                                origin,
                                cast(value, type),
                                boundary(part),
                                length.at(Sql.SIGN),
                                part,
                                end ? " + 1" : ""),
                type);
    }

    /** The instant stays. Its zone goes with its type, and is used where a local field is read. */
    private Sql inZone(Sql zone, Sql value) {
        if (zone.literal() == null) {
            work.assume(
                    "The zone is applied only where this same query reads the value's date or time.",
                    "Cast it to TIMESTAMP_NTZ to keep the local time.");
        }
        return cast(value, Type.TIMESTAMP).as(Type.zoned(zone.text()));
    }
}
