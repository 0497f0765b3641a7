package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The aggregates and window functions that BigQuery has only in another shape. */
record Ordered(Work work, Expr.Call call, Scope scope) {
    /** Null for any other call. */
    @Nullable
    Sql translate() {
        String name = call.function().toString();
        Expr.Window over = call.over();
        if (name.matches("PERCENTILE_(CONT|DISC)")
                && call.arguments().size() == 1
                && call.orderBy().size() == 1
                && !call.orderBy().get(0).descending()) {
            return rewritten(
                    name,
                    List.of(call.orderBy().get(0).value(), call.arguments().get(0)),
                    "",
                    over);
        }
        boolean adjacent = call.arguments().size() == 1
                || (call.arguments().size() == 2
                        && call.arguments().get(1) instanceof Expr.Literal offset
                        && offset.text().equals("1"));
        if (name.matches("LAG|LEAD") && call.modifier().equals("IGNORE NULLS") && over != null && adjacent) {
            boolean back = name.equals("LAG");
            return rewritten(
                    back ? "LAST_VALUE" : "FIRST_VALUE",
                    call.arguments().subList(0, 1),
                    call.modifier(),
                    new Expr.Window(
                            over.partitionBy(),
                            over.orderBy(),
                            back
                                    ? "ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING"
                                    : "ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING"));
        }
        // The order of a whole partition's values can be the window's own.
        if (name.matches("LISTAGG|ARRAY_AGG")
                && over != null
                && over.orderBy().isEmpty()
                && !call.orderBy().isEmpty()
                && !call.distinct()) {
            return rewritten(
                    name,
                    call.arguments(),
                    "",
                    new Expr.Window(
                            over.partitionBy(),
                            call.orderBy(),
                            "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"));
        }
        return null;
    }

    private Sql rewritten(String function, List<Expr> arguments, String modifier, Expr.@Nullable Window over) {
        return new Calls(
                        work,
                        new Expr.Call(
                                new Name(List.of(function), call.at()), arguments, false, List.of(), over, modifier),
                        scope)
                .translate();
    }
}
