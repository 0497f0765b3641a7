package dev.snowmelt.sql.translate;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Conversions to dates and times. */
record Moments(Work work) {
    /** Snowflake drops a text's offset on the way to a timestamp without a zone, and BigQuery refuses it. */
    private static final String OFFSET = "r' ?(Z|[-+]\\d\\d:?\\d\\d)$'";

    /** The argument that names a TIMESTAMP's zone, with its comma. */
    String zone(Type type) {
        if ("".equals(type.zone())) {
            work.review(
                    "This needs a TIMESTAMP_TZ's own offset, which BigQuery's TIMESTAMP does not keep.",
                    "Convert it to a named zone first, or add the column's _OFFSET_MINUTES.");
        } else if (type.zone() == null) {
            work.assumeZone();
        }
        return type.zone() == null || type.zone().isEmpty() ? "" : ", " + type.zone();
    }

    Sql cast(Sql given, Type type, boolean safe) {
        Sql value = given.type().isJson() ? Sql.atom("JSON_VALUE(" + given + ")", Type.TEXT) : given;
        if (value.is(type.kind())) {
            return value.as(type.zone() == null ? type : value.type());
        }
        String literal = value.literal();
        if (value.is(Type.Kind.STRING) && literal != null) {
            Sql read = Literals.moment(literal, type)
                    .or(() -> epoch(literal, type))
                    .orElse(null);
            if (read != null) {
                if (read.is(Type.Kind.TIMESTAMP) && !read.text().matches(".*[-+]\\d\\d:\\d\\d'")) {
                    work.assumeZone();
                }
                return read;
            }
            return safe
                    ? Sql.atom("CAST(NULL AS " + type.sql() + ")", type)
                    : work.review(
                            "This text is in none of the usual forms of a date or a time, or is finer than a microsecond.",
                            "Write it in ISO form, or give its format.");
        }
        if (value.type().isNumber()) {
            return fromEpoch(value, 0, type);
        }
        if (value.is(Type.Kind.STRING) || safe) {
            return parse(value, type, safe);
        }
        if (value.is(Type.Kind.TIMESTAMP)) {
            String zone = zone(value.type());
            return Sql.atom(
                    value.text().equals("CURRENT_TIMESTAMP()") && zone.isEmpty()
                            ? "CURRENT_" + type.sql() + "()"
                            : type.sql() + "(" + value + zone + ")",
                    type);
        }
        if (value.is(Type.Kind.DATE) && type.is(Type.Kind.DATETIME)) {
            return Sql.atom("DATETIME(" + value + ")", type);
        }
        if (type.is(Type.Kind.TIMESTAMP)) {
            work.assumeZone();
        }
        return Sql.atom(
                Casts.plain(value, type.sql(), false),
                type.is(Type.Kind.TIMESTAMP) && value.type().isKnown() ? Type.TIMESTAMP : type);
    }

    /** Snowflake tells a text's unit by its size. */
    private Optional<Sql> epoch(String text, Type type) {
        if (!text.matches("-?\\d{1,17}")) {
            return Optional.empty();
        }
        long number = Long.parseLong(text);
        return Optional.of(fromEpoch(
                Sql.number(BigDecimal.valueOf(number)),
                number < 31_536_000_000L ? 0 : number < 31_536_000_000_000L ? 3 : 6,
                type));
    }

    Sql fromEpoch(Sql number, int scale, Type type) {
        String instant = number.is(Type.Kind.INT64) && scale % 3 == 0 && scale < 9
                ? "TIMESTAMP_" + List.of("SECONDS", "MILLIS", "MICROS").get(scale / 3) + "(" + number + ")"
                : "TIMESTAMP_MICROS(CAST(FLOOR(" + Operators.wide(number) + " * BIGNUMERIC '1e" + (6 - scale)
                        + "') AS INT64))";
        return type.is(Type.Kind.TIMESTAMP)
                ? Sql.atom(instant, Type.TIMESTAMP)
                : Sql.atom(type.sql() + "(" + instant + ", 'UTC')", type);
    }

    private Sql parse(Sql text, Type type, boolean safe) {
        if (safe && type.is(Type.Kind.DATE)) {
            return Sql.atom(
                    "COALESCE(SAFE_CAST(LEFT(%1$s, 10) AS DATE), SAFE.PARSE_DATE('%%m/%%d/%%Y', %1$s), SAFE.PARSE_DATE('%%d-%%b-%%Y', %1$s))"
                            .formatted(text),
                    type);
        }
        work.assume(
                "These texts are taken to be in ISO form. Snowflake also reads others, which would "
                        + (safe ? "give NULL" : "fail") + " here.",
                "Give their format.");
        String iso = switch (type.kind()) {
            case DATE -> "LEFT(" + text + ", 10)";
            case DATETIME -> "REGEXP_REPLACE(" + text + ", " + OFFSET + ", '')";
            case TIMESTAMP -> "REGEXP_REPLACE(" + text + ", r' ?([-+]\\d\\d):?(\\d\\d)$', r'\\1:\\2')";
            default -> text.text();
        };
        return Sql.atom(Casts.plain(Sql.atom(iso, Type.TEXT), type.sql(), safe), type);
    }
}
