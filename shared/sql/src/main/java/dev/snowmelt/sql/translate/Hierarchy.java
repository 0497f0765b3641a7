package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.sql.tree.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CONNECT BY, as a recursive common table that carries the level, and each path or root that is asked for. */
final class Hierarchy {
    private static final String PARENT = "PRIOR_ROW";

    private final Work work;
    private final Scope scope;
    private final Relation.Hierarchy tree;
    private final Sources.From table;
    private final String alias;
    private final String name;
    private final List<String> hidden = new ArrayList<>(List.of("LEVEL"));
    private final List<String> atRoot = new ArrayList<>(List.of("1 AS LEVEL"));
    private final List<String> atChild = new ArrayList<>(List.of(PARENT + ".LEVEL + 1"));

    Hierarchy(Work work, Scope scope, Relation.Hierarchy tree) {
        this.work = work;
        this.scope = scope;
        this.tree = tree;
        Sources.From given = new Sources(work, new Scope(scope.outer)).single(tree.source());
        table = given.source().alias() != null
                ? given
                : Sources.aliased(given.text(), "NODE", given.source().shape());
        alias = requireNonNull(table.source().alias());
        name = work.fresh("HIERARCHY");
    }

    Sources.From from() {
        for (Scope around = scope; around != null; around = around.outer) {
            if (around.common != null
                    && !around.common.topmost()
                    && table.text().contains(Spelling.name(around.common.name()))) {
                work.review(
                        "BigQuery has recursion only in a statement's first WITH.",
                        "Move the common table that it reads there.");
            }
        }
        Shape shape = table.source().shape();
        return new Sources.From(
                name + " AS " + Spelling.name(alias),
                new Scope.Source(
                        alias,
                        new Shape(
                                Stream.concat(shape.columns().stream(), Stream.of(new Shape.Column("LEVEL", Type.INT)))
                                        .toList(),
                                shape.open()),
                        Map.of(),
                        hidden));
    }

    /** Null for any other function. */
    @Nullable
    Sql translate(Calls call) {
        if (call.name().equals("PRIOR") && call.size() == 1) {
            return work.expressions.value(call.argument(0), row(PARENT));
        }
        boolean path = call.name().equals("SYS_CONNECT_BY_PATH") && call.size() == 2;
        if (!path && !(call.name().equals("CONNECT_BY_ROOT") && call.size() == 1)) {
            return null;
        }
        Sql value = work.expressions.value(call.argument(0), row(alias));
        String step = path ? call.value(1) + ", " + work.casts.coerce(value, Type.TEXT) : "";
        String column = work.fresh(path ? "PATH" : "ROOT");
        hidden.add(column);
        atRoot.add((path ? "CONCAT(" + step + ")" : value) + " AS " + column);
        atChild.add(path ? "CONCAT(" + PARENT + "." + column + ", " + step + ")" : PARENT + "." + column);
        return Sql.atom(column, path ? Type.TEXT : value.type());
    }

    private Scope row(String qualifier) {
        Scope row = requireNonNull(scope.outer)
                .with(new Scope.Source(alias, table.source().shape()));
        row.qualifier = qualifier;
        return row;
    }

    void finish() {
        Scope child = row(alias);
        child.hierarchy = this;
        String all = "SELECT " + Spelling.name(alias) + ".*, ";
        String rows = all + String.join(", ", atRoot) + "\nFROM " + table.text()
                + (tree.start() == null ? "" : "\nWHERE " + work.expressions.conditions(tree.start(), row(alias)))
                + "\nUNION ALL\n" + all + String.join(", ", atChild) + "\nFROM " + table.text()
                + "\nJOIN " + name + " AS " + PARENT + "\n  ON " + work.expressions.conditions(tree.connect(), child);
        work.queries.hoist(name + " AS (" + Spelling.below(rows) + "\n)");
    }
}
