package dev.snowmelt.sandbox.bigquery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sandbox.compile.Compiler;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Scope;
import dev.snowmelt.sandbox.compile.Writer;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Store;
import dev.snowmelt.sql.tree.Expr;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A read of a partitioned table leaves out the partitions that a test of the bare column against constants rules out. */
record Pruning(Store store, Compiler compiler, Set<String> variables) {
    /** The share of the table's rows that are in the other partitions. */
    double share(Project.BigTable table, Heap heap, @Nullable Expr where) {
        Project.Partitioning by = table.partitioning();
        List<Expr> tests = by == null || where == null
                ? List.of()
                : conjuncts(where).filter(test -> prunes(test, by.column())).toList();
        if (by == null || tests.isEmpty() || store.count(heap) == 0) {
            return 1;
        }
        String physical = Writer.columnOf(heap, by.column(), Scope.root(true)).physical();
        String kept = tests.stream()
                .map(test -> compiler.condition(
                        test,
                        compiler.rules()
                                .rootScope()
                                .inner(List.of(new Scope.Source(aliasIn(test), Rel.columnsOf(heap))))))
                .collect(joining(" AND "));
        String rows = store.duck()
                .rows(
                        "SELECT coalesce(sum(n), 0) FROM (SELECT count(*) AS n FROM %s WHERE %s GROUP BY date_trunc('%s', %s) HAVING bool_or(%s))"
                                .formatted(
                                        heap.table(),
                                        Store.visibleAt(store.version(heap).number()),
                                        by.grain(),
                                        physical,
                                        kept))
                .get(0)
                .get(0);
        return Double.parseDouble(requireNonNull(rows)) / (double) store.count(heap);
    }

    private static Stream<Expr> conjuncts(Expr test) {
        return test instanceof Expr.Binary both && both.operator().equals("AND")
                ? Stream.concat(conjuncts(both.left()), conjuncts(both.right()))
                : Stream.of(test);
    }

    private boolean prunes(Expr test, String column) {
        if (test instanceof Expr.Binary binary) {
            return binary.operator().equals("OR")
                    ? prunes(binary.left(), column) && prunes(binary.right(), column)
                    : binary.operator().matches("[<>]?=|<|>")
                            && is(binary.left(), column)
                            && isConstant(binary.right());
        }
        return test instanceof Expr.Between range
                ? is(range.value(), column) && isConstant(range.low()) && isConstant(range.high())
                : test instanceof Expr.Unary unary && unary.operator().equals("IS NULL") && is(unary.operand(), column);
    }

    private static boolean is(Expr value, String column) {
        return value instanceof Expr.Column named && named.name().last().equalsIgnoreCase(column);
    }

    private boolean isConstant(Expr value) {
        return value instanceof Expr.Literal
                || (value instanceof Expr.Cast cast && isConstant(cast.value()))
                || (value instanceof Expr.Column named
                        && variables.contains(named.name().toString()));
    }

    /** A test that prunes starts with its column. */
    private static @Nullable String aliasIn(Expr test) {
        if (test instanceof Expr.Column column) {
            List<String> parts = column.name().parts();
            return parts.size() > 1 ? parts.get(parts.size() - 2) : null;
        }
        return aliasIn(
                test instanceof Expr.Binary binary
                        ? binary.left()
                        : test instanceof Expr.Between range ? range.value() : ((Expr.Unary) test).operand());
    }
}
