package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.tree.TypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a value's type, as BigQuery will have it. Tables are taken to have the types that Snowmelt gives them.
 *
 * @param scale of a decimal; -1 for a number of which no more is known, not even that it is no float
 * @param zone of a TIMESTAMP: GoogleSQL that names it, null for the session's, or empty for an offset that BigQuery has lost
 */
record Type(Kind kind, int scale, @Nullable String zone) {
    enum Kind {
        UNKNOWN,
        NULL,
        BOOL,
        INT64,
        NUMERIC,
        BIGNUMERIC,
        FLOAT64,
        STRING,
        BYTES,
        DATE,
        TIME,
        DATETIME,
        TIMESTAMP,
        JSON,
        ARRAY,
        OBJECT,
        GEOGRAPHY,
        GEOMETRY,
        VECTOR,
        OTHER
    }

    static final Type UNKNOWN = of(Kind.UNKNOWN);
    static final Type NULL = of(Kind.NULL);
    static final Type BOOL = of(Kind.BOOL);
    static final Type INT = of(Kind.INT64);
    static final Type NUMBER = new Type(Kind.NUMERIC, -1, null);
    static final Type FLOAT = of(Kind.FLOAT64);
    static final Type TEXT = of(Kind.STRING);
    static final Type DATE = of(Kind.DATE);
    static final Type TIME = of(Kind.TIME);
    static final Type DATETIME = of(Kind.DATETIME);
    static final Type TIMESTAMP = of(Kind.TIMESTAMP);
    static final Type JSON = of(Kind.JSON);

    static Type of(Kind kind) {
        return new Type(kind, 0, null);
    }

    static Type decimal(int scale) {
        return new Type(scale > 9 ? Kind.BIGNUMERIC : Kind.NUMERIC, scale, null);
    }

    static Type zoned(String zone) {
        return new Type(Kind.TIMESTAMP, 0, zone);
    }

    static Type number(int precision, int scale) {
        return scale == 0 ? INT : precision - scale > 29 ? new Type(Kind.BIGNUMERIC, scale, null) : decimal(scale);
    }

    static Type of(TypeName name) {
        List<Integer> sizes = name.sizes();
        return switch (name.name()) {
            case "NUMBER", "NUMERIC", "DECIMAL", "DEC" -> sizes.size() < 2 ? INT : number(sizes.get(0), sizes.get(1));
            case "INT", "INTEGER", "BIGINT", "SMALLINT", "TINYINT", "BYTEINT" -> INT;
            case "FLOAT", "FLOAT4", "FLOAT8", "DOUBLE", "REAL" -> FLOAT;
            case "VARCHAR",
                    "STRING",
                    "TEXT",
                    "CHAR",
                    "CHARACTER",
                    "NCHAR",
                    "NVARCHAR",
                    "NVARCHAR2",
                    "VARCHAR2",
                    "UUID" -> TEXT;
            case "BOOLEAN", "BOOL" -> BOOL;
            case "BINARY", "VARBINARY" -> of(Kind.BYTES);
            case "TIMESTAMP", "TIMESTAMP_NTZ", "TIMESTAMPNTZ", "DATETIME" -> DATETIME;
            case "TIMESTAMP_LTZ", "TIMESTAMPLTZ" -> TIMESTAMP;
            case "TIMESTAMP_TZ", "TIMESTAMPTZ" -> zoned("");
            case "VARIANT" -> JSON;
            case "MAP" -> of(Kind.OBJECT);
            case "DATE", "TIME", "ARRAY", "OBJECT", "GEOGRAPHY", "GEOMETRY", "VECTOR" -> of(Kind.valueOf(name.name()));
            case "", "TABLE" -> UNKNOWN;
            default -> of(Kind.OTHER);
        };
    }

    boolean is(Kind other) {
        return kind == other;
    }

    boolean isKnown() {
        return kind != Kind.UNKNOWN && kind != Kind.NULL;
    }

    boolean isNumber() {
        return isDecimal() || kind == Kind.INT64 || kind == Kind.FLOAT64;
    }

    boolean isDecimal() {
        return kind == Kind.NUMERIC || kind == Kind.BIGNUMERIC;
    }

    /** A NUMBER whose scale is known. */
    boolean isExact() {
        return kind == Kind.INT64 || (isDecimal() && scale >= 0);
    }

    boolean isJson() {
        return kind == Kind.JSON || kind == Kind.ARRAY || kind == Kind.OBJECT;
    }

    boolean isDated() {
        return kind == Kind.DATE || kind == Kind.DATETIME || kind == Kind.TIMESTAMP;
    }

    /** The type that two values are brought to when they meet. */
    Type with(Type other) {
        if (equals(other) || other.is(Kind.NULL)) {
            return this;
        }
        if (is(Kind.NULL)) {
            return other;
        }
        if (!isKnown() || !other.isKnown()) {
            Type known = isKnown() ? this : other;
            return known.isNumber() ? NUMBER : known.is(Kind.BOOL) ? BOOL : known.isJson() ? JSON : UNKNOWN;
        }
        if (isNumber() && other.isNumber()) {
            return is(Kind.FLOAT64) || other.is(Kind.FLOAT64)
                    ? FLOAT
                    : isExact() && other.isExact()
                            ? new Type(
                                    kind.compareTo(other.kind) > 0 ? kind : other.kind,
                                    Math.max(scale, other.scale),
                                    null)
                            : NUMBER;
        }
        if ((is(Kind.BOOL) && other.isNumber()) || (isNumber() && other.is(Kind.BOOL))) {
            return BOOL;
        }
        if (isJson() || other.isJson()) {
            return isJson() && other.isJson() ? JSON : isJson() ? other : this;
        }
        if (is(Kind.STRING) || other.is(Kind.STRING)) {
            Type rest = is(Kind.STRING) ? other : this;
            return rest.isNumber() && !rest.is(Kind.FLOAT64) ? NUMBER : rest;
        }
        return kind == other.kind
                ? of(kind)
                : isDated() && other.isDated() ? of(kind.compareTo(other.kind) > 0 ? kind : other.kind) : UNKNOWN;
    }

    String sql() {
        return isJson()
                ? "JSON"
                : is(Kind.VECTOR)
                        ? "ARRAY<FLOAT64>"
                        : is(Kind.GEOMETRY) || is(Kind.OTHER) ? "BYTES" : isKnown() ? kind.name() : "STRING";
    }
}
