package dev.snowmelt.sandbox.compile;

import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Exact arithmetic on decimals, which DuckDB would divide as doubles and multiply in too few digits. */
public final class Arithmetic {
    private Arithmetic() {}

    public static Val literal(Type.Kind kind, BigDecimal value) {
        BigDecimal plain = value.setScale(Math.max(value.stripTrailingZeros().scale(), 0), RoundingMode.UNNECESSARY);
        if (plain.precision() > Type.MAX_DIGITS) {
            throw Failure.unsupported("numbers of more than 38 digits");
        }
        Type type = Type.decimal(kind, plain.precision(), plain.scale());
        return new Val("'" + plain.toPlainString() + "'::" + type.physical(), type, plain.toPlainString(), null);
    }

    /** Through text where DuckDB's own conversion could miss the nearest double. */
    public static Val toFloat(Val value) {
        return Val.as(
                Type.FLOAT, value.type().scale() > 0 && value.type().precision() > 15 ? "%s::VARCHAR" : "%s", value);
    }

    public static Val onFloats(String operator, Val left, Val right) {
        return operator.equals("/") || operator.equals("%")
                ? Val.of(Type.FLOAT, "%s %s %s", left, operator, nonZero(right))
                : Val.of(Type.FLOAT, "%s %s %s", left, operator, right);
    }

    /** For +, -, * and %. */
    public static Val onDecimals(String operator, Val left, Val right, Type.Kind kind) {
        Type a = left.type();
        Type b = right.type();
        if (operator.equals("*")) {
            Type product = Type.decimal(kind, a.precision() + b.precision(), a.scale() + b.scale());
            int width = product.precision() > 18 ? Type.MAX_DIGITS : 18;
            return Val.as(
                    product,
                    "%s::DECIMAL(%s,%s) * %s::DECIMAL(%s,%s)",
                    left,
                    width,
                    a.scale(),
                    right,
                    width,
                    b.scale());
        }
        Type both = Type.decimal(kind, a.precision(), a.scale()).covering(b);
        Type result = operator.equals("%") ? both : Type.decimal(kind, both.precision() + 1, both.scale());
        Val second = Val.as(result, "%s", right);
        return Val.as(
                result,
                "%s %s %s",
                Val.as(result, "%s", left),
                operator,
                operator.equals("%") ? nonZero(second) : second);
    }

    /** Rounds half away from zero, as both warehouses do. */
    public static Val divide(Val left, Val right, Type.Kind kind, int scale) {
        String dividend = unscaled(left) + " * "
                + powerOfTen(scale + right.type().scale() - left.type().scale());
        String divisor = unscaled(nonZero(right));
        String quotient = "sign(%1$s) * sign(%2$s) * ((abs(%1$s) * 2 + abs(%2$s)) // (abs(%2$s) * 2))"
                .formatted(dividend, divisor);
        Type type =
                Type.decimal(kind, left.type().integerDigits() + right.type().scale() + scale, scale);
        return Val.as(
                type,
                "(%s)::DECIMAL(38,0) * '%s'::DECIMAL(38,%s)",
                quotient,
                BigDecimal.ONE.movePointLeft(scale).toPlainString(),
                scale);
    }

    /** The text of a decimal, without the zeros that pad it to its scale. */
    public static Val trimmedText(Val value) {
        // Trimming costs several times what printing does, so only the texts that need it are trimmed.
        return Val.of(
                Type.TEXT,
                value.type().scale() == 0
                        ? "%s"
                        : "CASE WHEN suffix(%1$s, '0') THEN rtrim(rtrim(%1$s, '0'), '.') ELSE %1$s END",
                paddedText(value));
    }

    /** DuckDB leaves out the zero before the point when the type has no integer digit. */
    public static Val paddedText(Val value) {
        Type type = value.type();
        return type.integerDigits() == 0
                ? Val.of(Type.TEXT, "regexp_replace(%s::VARCHAR, '^(-?)[.]', '\\10.')", value)
                : Val.of(Type.TEXT, "%s::VARCHAR", value);
    }

    private static String unscaled(Val value) {
        return value.type().scale() == 0
                ? value.sql() + "::HUGEINT"
                : "replace(" + value.sql() + "::VARCHAR, '.', '')::HUGEINT";
    }

    private static String powerOfTen(int exponent) {
        return "1" + "0".repeat(exponent) + "::HUGEINT";
    }

    public static Val nonZero(Val divisor) {
        boolean known = divisor.literal() != null && divisor.literal().matches(".*[1-9].*");
        return known
                ? divisor
                : Val.of(divisor.type(), "CASE WHEN %1$s = 0 THEN error('Division by zero') ELSE %1$s END", divisor);
    }
}
