package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.tree.Expr;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Arithmetic, logic and comparisons of two values. */
record Operators(Work work) {
    /** A chain leans to the left, and is walked without recursion. */
    Sql binary(Expr.Binary last, Scope scope) {
        Deque<Expr.Binary> chain = new ArrayDeque<>(2);
        Expr first = last;
        for (; first instanceof Expr.Binary link; first = link.left()) {
            chain.push(link);
        }
        Sql value = first instanceof Expr.Interval interval
                        && chain.element().operator().equals("+")
                ? new Dates(work).addInterval(work.expressions.value(chain.pop().right(), scope), interval, false)
                : work.expressions.value(first, scope);
        for (Expr.Binary link : chain) {
            value = apply(value, link, scope);
            work.checkLength(value.text());
        }
        return value;
    }

    private Sql apply(Sql left, Expr.Binary binary, Scope scope) {
        String operator = binary.operator();
        if (operator.equals("AND") || operator.equals("OR")) {
            int binding = operator.equals("OR") ? Sql.OR : Sql.AND;
            String before = work.casts.coerce(left, Type.BOOL).at(binding);
            String after = work.expressions.condition(binary.right(), scope).at(binding + 1);
            return Sql.of(
                    before + (before.length() + after.length() > 100 ? "\n" : " ") + operator + " " + after,
                    Type.BOOL,
                    binding);
        }
        if (binary.right() instanceof Expr.Interval interval && (operator.equals("+") || operator.equals("-"))) {
            return new Dates(work).addInterval(left, interval, operator.equals("-"));
        }
        Sql right = work.expressions.value(binary.right(), scope);
        work.at = binary.at();
        return switch (operator) {
            case "||" -> concatenate(left, right);
            case "+", "-" -> sum(operator, left, right);
            case "*" -> product(number(left), number(right));
            case "/" -> quotient(number(left), number(right));
            case "%" -> FunctionTable.apply(work, "MOD", List.of(left, right));
            case "LIKE", "ILIKE", "RLIKE" -> new Patterns(work).like(operator, left, right, null);
            default -> compare(operator, left, right);
        };
    }

    Sql compare(String operator, Sql left, Sql right) {
        if (left.type().isJson() && right.type().isJson() && (operator.equals("=") || operator.equals("<>"))) {
            return Sql.of(
                    Casts.jsonText(left) + " " + operator + " " + Casts.jsonText(right), Type.BOOL, Sql.COMPARISON);
        }
        // BigQuery refuses a bare NULL on either side.
        if ((left.is(Type.Kind.NULL) || right.is(Type.Kind.NULL)) && !operator.startsWith("IS")) {
            return Sql.atom("CAST(NULL AS BOOL)", Type.BOOL);
        }
        List<Sql> sides = work.casts.comparable(List.of(left, right));
        return Sql.of(
                sides.get(0).at(Sql.SUM) + " " + operator + " " + sides.get(1).at(Sql.SUM), Type.BOOL, Sql.COMPARISON);
    }

    private Sql concatenate(Sql left, Sql right) {
        Type type = left.is(Type.Kind.BYTES) ? left.type() : Type.TEXT;
        if (left.is(Type.Kind.NULL) || right.is(Type.Kind.NULL)) {
            return work.casts.cast(Sql.NULL, type, false);
        }
        return Sql.of(
                work.casts.coerce(left, type).at(Sql.PRODUCT) + " || "
                        + work.casts.coerce(right, type).at(Sql.SIGN),
                type,
                Sql.PRODUCT);
    }

    /** Snowflake reads a text or a document as a number here. */
    Sql number(Sql value) {
        if (value.is(Type.Kind.NULL)) {
            return Sql.atom("CAST(NULL AS INT64)", Type.INT);
        }
        if (value.type().isJson() || value.is(Type.Kind.STRING)) {
            return Optional.ofNullable(value.literal())
                    .flatMap(Literals::number)
                    .orElseGet(() -> work.casts.cast(value, Type.FLOAT, false));
        }
        return value;
    }

    private Sql sum(String operator, Sql first, Sql second) {
        if (operator.equals("-") && second.is(Type.Kind.DATE)) {
            return Sql.atom("DATE_DIFF(" + work.casts.coerce(first, Type.DATE) + ", " + second + ", DAY)", Type.INT);
        }
        Sql left = number(first);
        Sql right = number(second);
        Type type = left.type().with(right.type());
        if (left.is(Type.Kind.DATE) || right.is(Type.Kind.DATE)) {
            type = Type.DATE;
            left = left.type().isNumber() ? work.casts.coerce(left, Type.INT) : left;
            right = right.type().isNumber() ? work.casts.coerce(right, Type.INT) : right;
        } else if (!left.type().isKnown() || !right.type().isKnown()) {
            type = Type.UNKNOWN;
        }
        if (operator.equals("-") && !right.type().isKnown() && left.is(Type.Kind.DATE)) {
            work.assume(
                    "What is taken from this date is taken to be a number of days.",
                    "Give a catalog, or write DATEDIFF.");
        }
        return Sql.of(left.at(Sql.SUM) + " " + operator + " " + right.at(Sql.PRODUCT), type, Sql.SUM);
    }

    private Sql product(Sql left, Sql right) {
        Type a = left.type();
        Type b = right.type();
        Type type = a.with(b);
        if (!a.isExact() || !b.isExact() || type.is(Type.Kind.INT64)) {
            return Sql.of(
                    left.at(Sql.PRODUCT) + " * " + right.at(Sql.SIGN),
                    type.isKnown() ? type : Type.NUMBER,
                    Sql.PRODUCT);
        }
        int scale = Math.min(a.scale() + b.scale(), Math.max(12, Math.max(a.scale(), b.scale())));
        // A NUMERIC would round at nine digits.
        return a.scale() + b.scale() <= 9
                ? Sql.of(
                        left.at(Sql.PRODUCT) + " * " + right.at(Sql.SIGN),
                        new Type(type.kind(), scale, null),
                        Sql.PRODUCT)
                : rounded(wide(left) + " * " + right.at(Sql.SIGN), scale);
    }

    /** Snowflake rounds a quotient of two NUMBERs to six more digits than the dividend has, and to twelve at most. */
    Sql quotient(Sql left, Sql right) {
        if (left.type().isExact() && right.type().isExact()) {
            return rounded(wide(left) + " / " + right.at(Sql.SIGN), quotientScale(left.type()));
        }
        boolean real = left.is(Type.Kind.FLOAT64) || right.is(Type.Kind.FLOAT64);
        if (!real) {
            assumeDigits();
        }
        return Sql.of(left.at(Sql.PRODUCT) + " / " + right.at(Sql.SIGN), real ? Type.FLOAT : Type.NUMBER, Sql.PRODUCT);
    }

    void assumeDigits() {
        work.assume(
                "A quotient or an average of NUMBERs has six more decimals in Snowflake, and keeps all its digits here.",
                "Give a catalog, and it is rounded as Snowflake does.");
    }

    static int quotientScale(Type dividend) {
        return Math.max(dividend.scale(), Math.min(dividend.scale() + 6, 12));
    }

    static String wide(Sql value) {
        return value.is(Type.Kind.BIGNUMERIC)
                ? value.at(Sql.PRODUCT)
                : value.literal() != null
                        ? "BIGNUMERIC '" + value.literal() + "'"
                        : "CAST(" + value + " AS BIGNUMERIC)";
    }

    static Sql rounded(String wide, int scale) {
        String text = "ROUND(" + wide + ", " + scale + ")";
        return Sql.atom(scale > 9 ? text : "CAST(" + text + " AS NUMERIC)", Type.decimal(scale));
    }
}
