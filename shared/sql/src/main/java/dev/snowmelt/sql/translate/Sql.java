package dev.snowmelt.sql.translate;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A translated expression.
 *
 * @param binding how tightly its outermost operator binds, in GoogleSQL
 * @param literal the value of a number or a text that was written as such
 */
record Sql(String text, Type type, int binding, @Nullable String literal) {
    static final int OR = 1;
    static final int AND = 2;
    static final int NOT = 3;
    static final int COMPARISON = 4;
    static final int SUM = 5;
    static final int PRODUCT = 6;
    static final int SIGN = 7;
    static final int ATOM = 8;

    static final Sql NULL = atom("NULL", Type.NULL);

    static Sql atom(String text, Type type) {
        return new Sql(text, type, ATOM, null);
    }

    static Sql of(String text, Type type, int binding) {
        return new Sql(text, type, binding, null);
    }

    static Sql text(String value) {
        return new Sql(Spelling.text(value), Type.TEXT, ATOM, value);
    }

    /** GoogleSQL would read a number with a point as a float. */
    static Sql number(BigDecimal value) {
        int scale = Math.max(0, value.stripTrailingZeros().scale());
        if (scale > 37 || value.precision() - value.scale() > 38) {
            return of(Double.toString(value.doubleValue()), Type.FLOAT, SIGN);
        }
        String digits = value.toPlainString();
        if (value.scale() <= 0 && value.toBigInteger().bitLength() < Long.SIZE) {
            return new Sql(digits, Type.INT, value.signum() < 0 ? SIGN : ATOM, digits);
        }
        Type type = new Type(
                scale > 9 || value.precision() - value.scale() > 29 ? Type.Kind.BIGNUMERIC : Type.Kind.NUMERIC,
                scale,
                null);
        return new Sql(type.sql() + " '" + digits + "'", type, ATOM, digits);
    }

    /** As the operand of an operator that takes only what binds this tightly. */
    String at(int needed) {
        return binding >= needed ? text : "(" + text + ")";
    }

    /** Where BigQuery gives a literal the type of what it meets, a short decimal needs none of its own. */
    Sql plain() {
        return literal != null && type.is(Type.Kind.NUMERIC) && literal.length() < 16 && literal.contains(".")
                ? new Sql(literal, type, SIGN, literal)
                : this;
    }

    Sql as(Type other) {
        return new Sql(text, other, binding, null);
    }

    boolean is(Type.Kind kind) {
        return type.is(kind);
    }

    /** The value of a literal that is a small whole number. */
    @Nullable
    Integer whole() {
        return literal != null && type.is(Type.Kind.INT64) && literal.length() < 10 ? Integer.valueOf(literal) : null;
    }

    /** Whether writing it twice would give two values. */
    boolean isRandom() {
        return text.contains("RAND()") || text.contains("GENERATE_UUID()");
    }

    @Override
    public String toString() {
        return text;
    }
}
