package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.tree.Dml;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Query;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** INSERT, UPDATE, DELETE, TRUNCATE and MERGE. */
final class Writes {
    private final Work work;
    private final Scope scope = new Scope(new Scope(null));
    private final Dml dml;
    private final Sources.From target;

    Writes(Work work, Dml dml) {
        this.work = work;
        this.dml = dml;
        boolean read = work.reads.contains(dml.target().name());
        target = new Sources(work, scope).table(dml.target());
        if (!read) {
            work.reads.remove(dml.target().name());
        }
        work.writes.add(dml.target().name());
    }

    String translate() {
        if (dml instanceof Dml.Insert insert) {
            return insert(insert);
        } else if (dml instanceof Dml.Merge merge) {
            return merge(merge);
        }
        scope.sources.add(target.source());
        if (dml instanceof Dml.Update update) {
            String from = update.from() == null ? "" : new Sources(work, scope).clause(update.from());
            return "UPDATE " + target.text() + "\nSET" + assignments(update.set()) + from + where(update.where());
        } else if (dml instanceof Dml.Delete delete) {
            String head = "DELETE FROM " + target.text();
            return delete.using() == null
                    ? head + where(delete.where())
                    : head + "\nWHERE EXISTS "
                            + Spelling.nested("SELECT 1" + new Sources(work, scope).clause(delete.using())
                                    + where(delete.where()));
        }
        return "TRUNCATE TABLE " + target.text();
    }

    private String where(@Nullable Expr condition) {
        return "\nWHERE " + (condition == null ? "TRUE" : work.expressions.conditions(condition, scope));
    }

    private Shape shapeOf(List<String> columns) {
        return columns.isEmpty()
                ? target.source().shape()
                : new Shape(
                        columns.stream()
                                .map(name -> new Shape.Column(name, typeOf(name)))
                                .toList(),
                        false);
    }

    private Type typeOf(String column) {
        return requireNonNullElse(target.source().shape().typeOf(column), Type.UNKNOWN);
    }

    private String columns(List<String> names) {
        return names.isEmpty()
                ? ""
                : " (" + Spelling.list(names.stream().map(work::column).toList()) + ")";
    }

    /** An overwrite is one MERGE, so that it is atomic and can read the rows that it replaces. */
    private String insert(Dml.Insert insert) {
        Shape shape = shapeOf(insert.columns());
        String head = "INSERT INTO " + target.text() + columns(insert.columns());
        if (!insert.overwrite() && insert.rows().body() instanceof Query.Values values) {
            List<List<Sql>> rows = work.queries.cells(values, scope, shape);
            List<String> texts = IntStream.range(0, rows.size())
                    .mapToObj(row ->
                            work.mark(Expressions.start(values.rows().get(row).get(0)))
                                    + rows.get(row).stream()
                                            .map(value -> value.plain().text())
                                            .collect(joining(", ", "(", ")")))
                    .toList();
            return head + "\nVALUES"
                    + (texts.size() == 1 ? " " + texts.get(0) : Spelling.below(String.join(",\n", texts)));
        }
        String rows = work.queries
                .query(insert.rows(), scope, new Queries.Wanted(List.of(), shape, insert.overwrite()))
                .text();
        return insert.overwrite()
                ? "MERGE INTO " + target.text() + "\nUSING " + Spelling.nested(rows)
                        + "\nON FALSE\nWHEN NOT MATCHED BY SOURCE THEN DELETE\nWHEN NOT MATCHED THEN INSERT"
                        + columns(insert.columns()) + " ROW"
                : head + "\n"
                        + (rows.startsWith("(") && insert.columns().isEmpty()
                                ? "SELECT * FROM " + Spelling.nested(rows)
                                : rows);
    }

    private String assignments(List<Dml.Assignment> set) {
        return Spelling.clause(set.stream()
                .map(each -> work.mark(Expressions.start(each.value())) + work.column(each.column()) + " = "
                        + stored(each.value(), typeOf(each.column()), scope))
                .toList());
    }

    private Sql stored(Expr value, Type type, Scope visible) {
        return value instanceof Expr.Column column && column.name().parts().equals(List.of("DEFAULT"))
                ? Sql.atom("DEFAULT", type)
                : work.casts
                        .coerce(work.expressions.value(value, visible), type)
                        .plain();
    }

    private String merge(Dml.Merge merge) {
        Sources.From source = new Sources(work, scope).single(merge.source());
        scope.sources.addAll(List.of(target.source(), source.source()));
        Scope unmatched = requireNonNull(scope.outer).with(source.source());
        StringBuilder text = new StringBuilder("MERGE INTO " + target.text() + "\nUSING " + source.text() + "\nON "
                + work.expressions.conditions(merge.on(), scope));
        for (Dml.MergeCase when : merge.cases()) {
            boolean inserts = when.effect() == Dml.Effect.INSERT;
            text.append(inserts ? "\nWHEN NOT MATCHED" : "\nWHEN MATCHED")
                    .append(
                            when.condition() == null
                                    ? ""
                                    : " AND "
                                            + work.expressions
                                                    .condition(when.condition(), inserts ? unmatched : scope)
                                                    .at(Sql.AND))
                    .append(" THEN")
                    .append(Spelling.below(
                            inserts
                                    ? inserted(when.set(), unmatched)
                                    : when.effect() == Dml.Effect.DELETE
                                            ? "DELETE"
                                            : "UPDATE SET" + assignments(when.set())));
        }
        return text.toString();
    }

    private String inserted(List<Dml.Assignment> set, Scope visible) {
        List<String> names = set.stream()
                .map(Dml.Assignment::column)
                .filter(name -> !name.isEmpty())
                .toList();
        Shape shape = shapeOf(names);
        return "INSERT" + columns(names) + "\nVALUES ("
                + Expressions.list(IntStream.range(0, set.size())
                        .mapToObj(place -> stored(set.get(place).value(), shape.typeAt(place), visible))
                        .toList())
                + ")";
    }
}
