package dev.snowmelt.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a FROM clause reads. */
public sealed interface Relation {
    record Alias(@Nullable String name, List<String> columns) {}

    /** {@code AT(TIMESTAMP => ...)}, {@code AT(STREAM => ...)} or {@code FOR SYSTEM_TIME AS OF ...} */
    record AsOf(String kind, Expr value) {}

    record Table(Name name, @Nullable AsOf asOf, Alias alias) implements Relation {}

    record Derived(Query query, Alias alias) implements Relation {}

    /** {@code TABLE(f(...))}, {@code LATERAL f(...)} or {@code UNNEST(...) WITH OFFSET}. */
    record Generated(Expr.Call call, Alias alias, @Nullable String offset) implements Relation {}

    record Lateral(Derived rows) implements Relation {}

    /** Joins in parentheses. */
    record Nested(Relation joins) implements Relation {}

    record Natural(Join join) implements Relation {}

    record AsOfJoin(Join join, Expr match) implements Relation {}

    /** @param values empty where they are ANY, or come from a query */
    record Pivot(
            Relation source,
            Query.Item aggregate,
            Expr column,
            List<Query.Item> values,
            @Nullable Expr otherwise,
            Alias alias)
            implements Relation {}

    record Unpivot(
            Relation source, boolean keepsNulls, String value, String name, List<Query.Item> columns, Alias alias)
            implements Relation {}

    /** @param size a number of rows, or else a percentage */
    record Sample(Relation source, Expr size, boolean rows, boolean seeded) implements Relation {}

    /** A FROM clause with its START WITH and CONNECT BY. */
    record Hierarchy(Relation source, @Nullable Expr start, Expr connect) implements Relation {}

    /** A stage, MATCH_RECOGNIZE or CHANGES, whose details are passed over. */
    record Opaque(String what, @Nullable Relation source, Alias alias, Position at) implements Relation {}

    /** @param kind INNER, LEFT, RIGHT, FULL or CROSS, which a comma also is */
    record Join(
            String kind,
            Relation left,
            Relation right,
            @Nullable Expr on,
            List<String> using) implements Relation {}
}
