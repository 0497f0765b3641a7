package dev.snowmelt.sql.tree;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An expression. */
public sealed interface Expr {
    Position at();

    enum LiteralKind {
        NULL,
        BOOLEAN,
        NUMBER,
        STRING,
        /** Its text is in hex. */
        BYTES
    }

    record Literal(LiteralKind kind, String text, Position at) implements Expr {}

    record Column(Name name) implements Expr {
        @Override
        public Position at() {
            return name.at();
        }
    }

    record Star(@Nullable String table, List<String> except, Position at) implements Expr {}

    /** A star with REPLACE, RENAME or ILIKE. */
    record Reshaped(
            Star star,
            List<Query.Item> replaced,
            Map<String, String> renamed,
            @Nullable String like) implements Expr {
        @Override
        public Position at() {
            return star.at();
        }
    }

    /** A comparison or a LIKE with ANY or ALL of a {@link Tuple} or a {@link Subquery}. */
    record Quantified(
            String operator,
            boolean all,
            Expr value,
            Expr others,
            @Nullable Expr escape,
            Position at) implements Expr {}

    /** GoogleSQL's {@code @@row_count} without its sigil, or Snowflake's {@code :X}, {@code $X} or {@code ?} with it. */
    record Variable(String name, Position at) implements Expr {}

    /** NOT, -, IS NULL, IS TRUE or IS FALSE. A negated test is the test inside a NOT. */
    record Unary(String operator, Expr operand, Position at) implements Expr {}

    record Binary(String operator, Expr left, Expr right, Position at) implements Expr {}

    record Between(Expr value, Expr low, Expr high, Position at) implements Expr {}

    record InList(Expr value, List<Expr> items, Position at) implements Expr {}

    record InQuery(Expr value, Query query, Position at) implements Expr {}

    record When(Expr condition, Expr result) {}

    record Case(
            @Nullable Expr operand,
            List<When> whens,
            @Nullable Expr otherwise,
            Position at) implements Expr {}

    /** Also a typed literal. A safe cast gives NULL where the other fails. */
    record Cast(Expr value, TypeName type, boolean safe, Position at) implements Expr {}

    /** @param frame the window frame as written, in upper case, or empty */
    record Window(List<Expr> partitionBy, List<Query.Order> orderBy, String frame) {}

    /** @param modifier IGNORE NULLS, FROM LAST, or empty */
    record Call(
            Name function,
            List<Expr> arguments,
            boolean distinct,
            List<Query.Order> orderBy,
            @Nullable Window over,
            String modifier)
            implements Expr {
        @Override
        public Position at() {
            return function.at();
        }
    }

    /** {@code name => value} */
    record Named(String name, Expr value, Position at) implements Expr {}

    record Lambda(String parameter, @Nullable TypeName type, Expr body, Position at) implements Expr {}

    enum SubqueryKind {
        SCALAR,
        EXISTS,
        ARRAY
    }

    record Subquery(SubqueryKind kind, Query query, Position at) implements Expr {}

    record Array(List<Expr> elements, Position at) implements Expr {}

    /** One step into a document or an array: {@code v:key}, {@code v.key} or {@code v[index]}. */
    record Step(Expr value, Expr key, Position at) implements Expr {}

    record Interval(Expr amount, @Nullable String unit, Position at) implements Expr {}

    record Tuple(List<Expr> items, Position at) implements Expr {}

    /** Nested options, as in {@code FILE_FORMAT = (TYPE = PARQUET)}. */
    record Options(Map<String, Expr> values, Position at) implements Expr {}
}
