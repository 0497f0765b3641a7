package dev.snowmelt.sandbox.bigquery.sql;

import dev.snowmelt.sandbox.compile.Arithmetic;
import dev.snowmelt.sandbox.compile.TimeText;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** GoogleSQL's conversions. It makes few of them without being asked. */
final class GoogleCasts {
    /** Each converts to those after it. */
    static final List<Type.Kind> NUMBERS =
            List.of(Type.Kind.INT64, Type.Kind.NUMERIC, Type.Kind.BIGNUMERIC, Type.Kind.FLOAT);

    private GoogleCasts() {}

    static boolean coerces(Val value, Type type) {
        if (value.is(Type.Kind.NULL, type.kind()) || (value.is(Type.Kind.DATE) && type.is(Type.Kind.DATETIME))) {
            return true;
        }
        if (value.type().isNumber() && type.isNumber()) {
            return NUMBERS.indexOf(value.type().kind()) < NUMBERS.indexOf(type.kind())
                    || (value.literal() != null && !type.is(Type.Kind.INT64));
        }
        return value.literal() != null
                && value.is(Type.Kind.TEXT)
                && type.is(Type.Kind.DATE, Type.Kind.TIME, Type.Kind.DATETIME, Type.Kind.TIMESTAMP);
    }

    /** To a decimal, the result has the digits that the value needs. */
    static Val cast(Val value, Type type) {
        if (value.is(Type.Kind.NULL)) {
            // ERROR() has this type too, and must still be evaluated.
            return Val.as(type, "%s", value);
        }
        if (value.is(type.kind())) {
            return value;
        }
        Val result = switch (type.kind()) {
            case TEXT -> text(value);
            case INT64 ->
                value.type().isNumber() || value.is(Type.Kind.BOOL)
                        ? Val.as(type, value.is(Type.Kind.FLOAT) ? "round(%s)" : "%s", value)
                        : value.is(Type.Kind.TEXT) ? Val.as(type, "%s", value) : null;
            case NUMERIC, BIGNUMERIC -> decimal(value, type.kind());
            case FLOAT ->
                value.type().isExact()
                        ? new Val(Arithmetic.toFloat(value).sql(), type, value.literal(), null)
                        : value.is(Type.Kind.TEXT) ? Val.as(type, "%s", value) : null;
            case BOOL -> value.is(Type.Kind.TEXT, Type.Kind.INT64) ? Val.as(type, "%s", value) : null;
            case BYTES -> value.is(Type.Kind.TEXT) ? Val.of(type, "encode(%s)", value) : null;
            case DATE, TIME, DATETIME, TIMESTAMP -> time(value, type);
            case JSON ->
                value.literal() != null
                        ? Val.text(JsonText.canonical(value.literal(), false)).typed(type)
                        : null;
            default -> null;
        };
        if (result == null) {
            throw Failure.invalid(
                    "Invalid cast from " + GoogleTypes.shown(value.type()) + " to " + GoogleTypes.shown(type));
        }
        return result;
    }

    private static @Nullable Val decimal(Val value, Type.Kind kind) {
        int mostDigits = kind == Type.Kind.NUMERIC ? GoogleTypes.NUMERIC_SCALE : Type.MAX_DIGITS;
        Val exact = value;
        if (value.literal() != null && value.literal().strip().matches("[-+]?[\\d.]+([eE][-+]?\\d{1,2})?")) {
            BigDecimal number = new BigDecimal(value.literal().strip());
            exact = Arithmetic.literal(
                    kind, number.scale() > mostDigits ? number.setScale(mostDigits, RoundingMode.HALF_UP) : number);
        } else if (value.is(Type.Kind.TEXT, Type.Kind.FLOAT)) {
            if (kind == Type.Kind.BIGNUMERIC) {
                throw Failure.unsupported(
                        "a cast of a computed text or float to BIGNUMERIC, which may need more than 38 digits");
            }
            exact = Val.as(Type.decimal(kind, Type.MAX_DIGITS, mostDigits), "%s", value);
        } else if (!value.type().isExact()) {
            return null;
        }
        int scale = Math.min(exact.type().scale(), mostDigits);
        int digits = exact.type().integerDigits() + (scale < exact.type().scale() ? 1 : 0);
        return Val.as(
                Type.decimal(kind, Math.min(digits, kind == Type.Kind.NUMERIC ? 29 : Type.MAX_DIGITS) + scale, scale),
                "%s",
                exact);
    }

    static @Nullable Val text(Val value) {
        return switch (value.type().kind()) {
            case NUMERIC, BIGNUMERIC -> Arithmetic.trimmedText(value);
            // Fifteen digits if they are enough, else seventeen; zero and NaN have no sign.
            case FLOAT ->
                Val.of(
                        Type.TEXT,
                        "CASE WHEN isnan(%1$s) THEN 'nan' WHEN printf('%%.15g', %1$s)::DOUBLE = %1$s THEN printf('%%.15g', %1$s + 0.0) ELSE printf('%%.17g', %1$s) END",
                        value);
            case BYTES -> Val.of(Type.TEXT, "decode(%s)", value);
            case TIME, DATETIME, TIMESTAMP ->
                Val.of(
                        Type.TEXT,
                        "regexp_replace(strftime(%s, '%s%%H:%%M:%%S.%%f'), '([.]000)?000$', '') || '%s'",
                        wallClock(value),
                        value.is(Type.Kind.TIME) ? "" : "%Y-%m-%d ",
                        value.is(Type.Kind.TIMESTAMP) ? "+00" : "");
            case INT64, BOOL, DATE, TEXT, NULL -> Val.as(Type.TEXT, "%s", value);
            default -> null;
        };
    }

    static String wallClock(Val value) {
        if (!value.is(Type.Kind.DATE, Type.Kind.TIME, Type.Kind.DATETIME, Type.Kind.TIMESTAMP)) {
            throw Failure.invalid(
                    "No matching signature for a date or time function of " + GoogleTypes.shown(value.type()));
        }
        return value.is(Type.Kind.TIME) ? "make_timestamp(" + value.sql() + " // 1000)" : value.sql() + "::TIMESTAMP";
    }

    static Val fromWallClock(String sql, Type type) {
        return type.is(Type.Kind.TIME)
                ? Val.of(type, "epoch_us((%s)::TIME) * 1000", sql)
                : Val.as(
                        type,
                        "CASE WHEN %1$s NOT BETWEEN TIMESTAMP '0001-01-01' AND TIMESTAMP '9999-12-31 23:59:59.999999' THEN error('Out of range') ELSE %1$s END",
                        sql);
    }

    private static @Nullable Val time(Val value, Type type) {
        if (!value.is(Type.Kind.TEXT)) {
            return value.is(Type.Kind.DATE, Type.Kind.DATETIME, Type.Kind.TIMESTAMP)
                    ? type.is(Type.Kind.TIME) ? fromWallClock(wallClock(value), type) : Val.as(type, "%s", value)
                    : null;
        }
        if (value.literal() == null) {
            // Finer digits are an error, not rounded away.
            String checked = Val.sql(
                    "CASE WHEN regexp_matches(%1$s, '[.][0-9]{7}') THEN error('Invalid time string') ELSE %1$s END",
                    value);
            return fromWallClock(
                    "(" + checked + ")::"
                            + (type.is(Type.Kind.TIME)
                                    ? "TIME"
                                    : type.is(Type.Kind.TIMESTAMP) ? "TIMESTAMPTZ::TIMESTAMP" : "TIMESTAMP"),
                    type);
        }
        TimeText read = type.is(Type.Kind.TIME) ? TimeText.time(value.literal()) : TimeText.stamp(value.literal());
        if (read.fractionDigits() > 6
                || (read.zone() != null && !type.is(Type.Kind.TIMESTAMP))
                || (read.hasTime() && type.is(Type.Kind.DATE))) {
            throw Failure.invalid(
                    "Could not cast literal \"" + value.literal() + "\" to type " + GoogleTypes.shown(type));
        }
        return fromWallClock("make_timestamp(" + TimeText.micros(read.in(ZoneOffset.UTC)) + "::BIGINT)", type);
    }
}
