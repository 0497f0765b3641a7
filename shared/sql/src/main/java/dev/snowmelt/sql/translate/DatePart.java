package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.tree.Expr;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Snowflake's date and time parts, with their other spellings. */
enum DatePart {
    YEAR("Y YY YYY YYYY YR YEARS YRS"),
    QUARTER("Q QTR QTRS QUARTERS"),
    MONTH("MM MON MONS MONTHS"),
    WEEK("W WK WEEKS WEEKOFYEAR WOY WY WEEKISO WEEK_ISO WEEKOFYEARISO WEEKOFYEAR_ISO"),
    DAY("D DD DAYS DAYOFMONTH"),
    HOUR("H HH HR HOURS HRS"),
    MINUTE("M MI MIN MINUTES MINS"),
    SECOND("S SEC SECONDS SECS"),
    MILLISECOND("MS MSEC MILLISECONDS"),
    MICROSECOND("US USEC MICROSECONDS"),
    NANOSECOND("NS NSEC NANOSEC NSECOND NANOSECONDS NANOSECS NSECONDS"),
    DAYOFWEEK("WEEKDAY DOW DW"),
    DAYOFWEEKISO("WEEKDAY_ISO DOW_ISO DW_ISO DAYOFWEEK_ISO"),
    DAYOFYEAR("YEARDAY DOY DY"),
    YEAROFWEEK("YEAROFWEEKISO"),
    EPOCH_SECOND("EPOCH EPOCH_SECONDS"),
    EPOCH_MILLISECOND("EPOCH_MILLISECONDS"),
    EPOCH_MICROSECOND("EPOCH_MICROSECONDS"),
    EPOCH_NANOSECOND("EPOCH_NANOSECONDS");

    private static final Map<String, DatePart> BY_NAME = Stream.of(values())
            .flatMap(part ->
                    Stream.of((part.name() + " " + part.others).split(" ", -1)).map(name -> Map.entry(name, part)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private final String others;

    DatePart(String others) {
        this.others = others;
    }

    static @Nullable DatePart named(String name) {
        return BY_NAME.get(name.toUpperCase(Locale.ROOT));
    }

    /** It can be written bare, or as a text. */
    static @Nullable DatePart of(Expr written) {
        return written instanceof Expr.Column column
                ? named(column.name().toString())
                : written instanceof Expr.Literal text ? named(text.text()) : null;
    }

    boolean isOfDays() {
        return compareTo(DAY) <= 0;
    }

    /** Whether BigQuery can add it, count it and cut to it. */
    boolean isUnit() {
        return compareTo(MICROSECOND) <= 0;
    }

    /** Snowflake's weeks start on Monday, unless WEEK_START says otherwise. */
    String boundary() {
        return this == WEEK ? "ISOWEEK" : name();
    }
}
