package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Relation;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** ASOF JOIN. Each right row learns the time of the next, and so matches the left rows that lie between the two. */
record AsOfJoins(Work work, Scope scope) {
    String join(String left, Sources.From right, Relation.AsOfJoin join) {
        String alias = right.source().alias();
        String next = work.fresh("ASOF_NEXT");
        Scope own = requireNonNull(scope.outer).with(right.source());
        scope.sources.add(new Scope.Source(alias, right.source().shape(), Map.of(), List.of(next)));
        scope.merges |= !join.join().using().isEmpty();
        Expr on = join.join().on();
        List<Expr> keys = on == null
                ? List.of()
                : Expressions.conjuncts(on).stream()
                        .flatMap(test -> Stream.ofNullable(rightSide(test, alias)))
                        .toList();
        if (alias == null
                || !(join.match() instanceof Expr.Binary match)
                || !match.operator().matches("[<>]=?")
                || !join.join().using().isEmpty()
                || (on != null && keys.size() != Expressions.conjuncts(on).size())) {
            return left + "\nLEFT JOIN " + right.text() + " ON "
                    + work.review(
                            "This ASOF JOIN cannot be taken apart.",
                            "Give the right table an alias, and write each key as left.a = right.b under ON.");
        }
        Sql time = work.expressions.value(match.right(), own);
        Sql moment = work.expressions.value(match.left(), scope);
        String partition =
                keys.isEmpty() ? "" : "PARTITION BY " + Expressions.list(work.expressions.values(keys, own)) + " ";
        String rows = "SELECT *, LEAD(%1$s) OVER (%2$sORDER BY %1$s%3$s) AS %4$s\nFROM %5$s\nWHERE %6$s IS NOT NULL"
                .formatted(
                        time,
                        partition,
                        match.operator().startsWith("<") ? " DESC" : "",
                        next,
                        right.text(),
                        time.at(Sql.SUM));
        Sql later = Sql.atom(Spelling.name(alias) + "." + next, time.type());
        return left + "\nLEFT JOIN " + Spelling.nested(rows) + " AS " + Spelling.name(alias) + "\n  ON "
                + (on == null ? "" : work.expressions.conditions(on, scope) + "\n  AND ")
                + work.expressions.value(match, scope)
                + "\n  AND (" + later + " IS NULL OR NOT "
                + new Operators(work).compare(match.operator(), moment, later) + ")";
    }

    private static @Nullable Expr rightSide(Expr test, @Nullable String alias) {
        return test instanceof Expr.Binary equality && equality.operator().equals("=")
                ? Stream.of(equality.right(), equality.left())
                        .filter(side -> side instanceof Expr.Column column
                                && column.name().parts().size() > 1
                                && column.name()
                                        .parts()
                                        .get(column.name().parts().size() - 2)
                                        .equals(alias))
                        .findFirst()
                        .orElse(null)
                : null;
    }
}
