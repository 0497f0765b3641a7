package dev.snowmelt.sql.translate;

import java.util.ArrayList;
import java.util.List;

/** Conversions. A value whose type is not known gets a form that fails to compile where it would give something else. */
final class Casts {
    private final Work work;

    Casts(Work work) {
        this.work = work;
    }

    static Type common(List<Sql> values) {
        Type type = Type.NULL;
        for (Sql value : values) {
            type = type.with(value.type());
        }
        return type;
    }

    /** The results of a CASE or a COALESCE, in one type. Beside a document, the others become documents. */
    List<Sql> unify(List<Sql> values) {
        return convert(values, common(values));
    }

    /** BigQuery cannot compare JSON, so a document becomes what it is compared with. */
    List<Sql> comparable(List<Sql> values) {
        Type type = common(values);
        List<Sql> alike = convert(values, type.isJson() ? Type.TEXT : type);
        alike.replaceAll(Sql::plain);
        return alike;
    }

    private List<Sql> convert(List<Sql> values, Type type) {
        List<Sql> alike = new ArrayList<>(values.size());
        for (Sql value : values) {
            alike.add(
                    value.type().isNumber() && type.isNumber()
                            ? value
                            : coerce(value, value.type().isJson() && type.isExact() ? Type.NUMBER : type));
        }
        return alike;
    }

    /** The conversion that Snowflake makes without being asked. */
    Sql coerce(Sql value, Type type) {
        Type from = value.type();
        boolean needless = !from.isKnown()
                || !type.isKnown()
                || (from.kind() == type.kind()
                        && from.scale() <= type.scale()
                        && (from.scale() >= 0 || type.scale() < 0))
                || (from.isJson() && type.isJson())
                || (from.isNumber() && (type.is(Type.Kind.FLOAT64) || type.equals(Type.NUMBER)))
                || (from.is(Type.Kind.INT64) && type.isDecimal());
        return needless ? value : cast(value, type, false);
    }

    Sql cast(Sql value, Type type, boolean safe) {
        if (type.is(Type.Kind.GEOMETRY) || type.is(Type.Kind.OTHER) || value.is(Type.Kind.GEOMETRY)) {
            return work.review(
                    "BigQuery has no such type.",
                    "Use GEOGRAPHY for what lies on the globe, and JSON or BYTES for the rest.");
        }
        if (value.is(Type.Kind.NULL)) {
            return Sql.atom("CAST(NULL AS " + type.sql() + ")", type);
        }
        if (value.type().equals(type) || (type.isJson() && value.type().isJson() && !type.is(Type.Kind.ARRAY))) {
            return value;
        }
        return switch (type.kind()) {
            case STRING -> text(value);
            case INT64, NUMERIC, BIGNUMERIC, FLOAT64 -> number(value, type, safe);
            case BOOL -> truth(value, safe);
            case DATE, TIME, DATETIME, TIMESTAMP -> new Moments(work).cast(value, type, safe);
            case JSON, OBJECT ->
                value.literal() != null
                        ? Sql.atom("TO_JSON(" + value + ")", type)
                        : function("TO_VARIANT", value).as(type);
            case ARRAY -> function("TO_ARRAY", value);
            case BYTES -> function(safe ? "TRY_TO_BINARY" : "TO_BINARY", value);
            case GEOGRAPHY -> function(safe ? "TRY_TO_GEOGRAPHY" : "TO_GEOGRAPHY", value);
            case VECTOR ->
                Sql.atom(
                        "ARRAY(SELECT FLOAT64(_e) FROM UNNEST(JSON_QUERY_ARRAY(" + value
                                + ")) AS _e WITH OFFSET AS _i ORDER BY _i)",
                        type);
            default -> value;
        };
    }

    private Sql function(String name, Sql value) {
        return FunctionTable.apply(work, name, List.of(value));
    }

    /** Equal documents have equal texts. */
    static String jsonText(Sql value) {
        return "IF(" + value.at(Sql.SUM) + " IS NULL, NULL, TO_JSON_STRING(" + value + "))";
    }

    static String plain(Sql value, String type, boolean safe) {
        return (safe ? "SAFE_CAST(" : "CAST(") + value + " AS " + type + ")";
    }

    private Sql text(Sql value) {
        Type from = value.type();
        if (!from.isKnown() || from.equals(Type.NUMBER)) {
            work.assume(
                    "As text, a timestamp or a decimal's trailing zeros would be spelled otherwise in BigQuery.",
                    "Give a catalog, or a format.");
        }
        return Sql.atom(
                switch (from.kind()) {
                    // JSON_VALUE alone would make NULL of an array or an object.
                    case JSON -> "COALESCE(JSON_VALUE(" + value + "), NULLIF(TO_JSON_STRING(" + value + "), 'null'))";
                    case ARRAY, OBJECT -> "NULLIF(TO_JSON_STRING(" + value + "), 'null')";
                    case NUMERIC, BIGNUMERIC ->
                        from.scale() > 0
                                ? "FORMAT('%." + from.scale() + "f', " + value + ")"
                                : plain(value, "STRING", false);
                    case FLOAT64 -> "FORMAT('%.10g', " + value + ")";
                    case BYTES -> "UPPER(TO_HEX(" + value + "))";
                    case TIME -> "FORMAT_TIME('%H:%M:%S', " + value + ")";
                    case DATETIME -> "FORMAT_DATETIME('%E4Y-%m-%d %H:%M:%E3S', " + value + ")";
                    case TIMESTAMP ->
                        "REPLACE(FORMAT_TIMESTAMP('%E4Y-%m-%d %H:%M:%E3S %z', " + value + new Moments(work).zone(from)
                                + "), '+0000', 'Z')";
                    case GEOGRAPHY -> "ST_ASGEOJSON(" + value + ")";
                    default -> plain(value, "STRING", false);
                },
                Type.TEXT);
    }

    private Sql number(Sql given, Type type, boolean safe) {

        Sql value = given.type().isJson()
                ? Sql.atom("JSON_VALUE(" + given + ")", Type.TEXT)
                : given.is(Type.Kind.BOOL)
                        ? Sql.atom(plain(given, "INT64", false), Type.INT)
                        : given.is(Type.Kind.STRING) && given.literal() != null
                                ? Literals.number(given.literal()).orElse(given)
                                : given;
        if (value.type().equals(type)
                || (value.literal() != null && value.type().isNumber() && type.equals(Type.NUMBER))) {
            return value;
        }
        if (type.is(Type.Kind.FLOAT64)) {
            return Sql.atom(plain(value.plain(), "FLOAT64", safe), type);
        }
        if (type.is(Type.Kind.INT64)) {
            // A text can have a fraction, which Snowflake rounds. Only a text can be given to TRY_CAST.
            return Sql.atom(
                    plain(
                            value.is(Type.Kind.STRING) || safe
                                    ? Sql.atom(plain(value, "BIGNUMERIC", safe), type)
                                    : value,
                            "INT64",
                            safe),
                    type);
        }
        if (type.scale() < 0 || (value.type().isExact() && value.type().scale() <= type.scale())) {
            return value.is(type.kind()) ? value.as(type) : Sql.atom(plain(value, type.sql(), safe), type);
        }
        return Sql.atom(
                "ROUND(" + (value.is(type.kind()) && value.type().isExact() ? value : plain(value, type.sql(), safe))
                        + ", " + type.scale() + ")",
                type);
    }

    private Sql truth(Sql value, boolean safe) {
        if (value.type().isNumber()) {
            return Sql.of(value.at(Sql.SUM) + " <> 0", Type.BOOL, Sql.COMPARISON);
        }
        if (!value.type().isKnown() && !safe) {
            return Sql.atom(plain(value, "BOOL", false), Type.BOOL);
        }
        return function(
                safe ? "TRY_TO_BOOLEAN" : "TO_BOOLEAN",
                value.type().isJson() ? Sql.atom("JSON_VALUE(" + value + ")", Type.TEXT) : value.as(Type.TEXT));
    }
}
