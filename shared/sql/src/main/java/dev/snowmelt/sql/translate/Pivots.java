package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** PIVOT and UNPIVOT, whose columns BigQuery names and orders in another way. */
record Pivots(Work work, Scope scope) {
    Sources.From pivot(Sources.From from, Relation.Pivot pivot) {
        Scope inner = requireNonNull(scope.outer).with(from.source());
        Sql aggregate = work.expressions.value(pivot.aggregate().value(), inner);
        Sql column = work.expressions.value(pivot.column(), inner);
        String alias = pivot.alias().name();
        if (pivot.values().isEmpty()) {
            return Sources.failed(
                    work.review(
                            "BigQuery must be told a PIVOT's values.",
                            "List them, or build the query for EXECUTE IMMEDIATE."),
                    alias);
        }
        List<String> given = pivot.alias().columns();
        int kept = given.size() - pivot.values().size();
        List<Shape.Column> others = from.source().shape().columns().stream()
                .filter(other -> !inner.columns.contains(other.name()))
                .toList();
        if (kept > 0 && (from.source().shape().open() || others.size() != kept)) {
            work.assume(
                    "The columns before the pivoted ones are taken to have these names already.", "Give a catalog.");
        }
        List<Shape.Column> columns = new ArrayList<>(others);
        List<String> values = new ArrayList<>();
        for (Query.Item value : pivot.values()) {
            // Snowflake names the column by the value as it is written, with its quotes.
            String name =
                    kept >= 0 ? given.get(kept + values.size()) : value.alias() != null ? value.alias() : value.text();
            values.add(work.casts
                            .coerce(work.expressions.value(value.value(), inner), column.type())
                            .plain() + " AS " + work.column(name));
            columns.add(new Shape.Column(name, aggregate.type()));
        }
        Shape shape = new Shape(columns, from.source().shape().open());
        // BigQuery takes only a bare aggregate here.
        Sql bare = aggregate;
        if (!aggregate.text().matches("(?s)(SUM|COUNT|MIN|MAX|AVG|ANY_VALUE)\\(.*")
                && pivot.aggregate().value() instanceof Expr.Call call
                && call.arguments().size() == 1) {
            new Operators(work).assumeDigits();
            bare = call.function().last().equals("AVG")
                    ? Sql.atom(
                            "AVG("
                                    + new Operators(work)
                                            .number(work.expressions.value(
                                                    call.arguments().get(0), inner)) + ")",
                            Type.NUMBER)
                    : work.review(
                            "BigQuery cannot pivot this aggregate.", "Write one aggregate over IFF for each value.");
        }
        String text = from.text() + "\nPIVOT (" + bare + " FOR " + column + " IN (" + Spelling.list(values) + "))";
        boolean renames = kept > 0
                && !shape.open()
                && others.size() == kept
                && !shape.names().equals(given);
        if (pivot.otherwise() == null && !renames) {
            return Sources.aliased(text, alias, shape);
        }
        Sql otherwise = pivot.otherwise() == null ? Sql.NULL : work.expressions.value(pivot.otherwise(), inner);
        Stream<String> first = renames
                ? IntStream.range(0, kept)
                        .mapToObj(
                                place -> work.column(others.get(place).name()) + " AS " + work.column(given.get(place)))
                : Stream.of(columns.stream()
                        .skip(others.size())
                        .map(each -> work.column(each.name()))
                        .collect(joining(", ", "* EXCEPT (", ")")));
        Stream<String> pivoted = columns.stream()
                .skip(others.size())
                .map(each -> work.column(each.name()))
                .map(name -> pivot.otherwise() == null ? name : "IFNULL(" + name + ", " + otherwise + ") AS " + name);
        return Sources.aliased(
                Spelling.nested(
                        "SELECT" + Spelling.clause(Stream.concat(first, pivoted).toList()) + "\nFROM " + text),
                alias,
                renames ? shape.renamed(given) : shape);
    }

    Sources.From unpivot(Sources.From from, Relation.Unpivot unpivot) {
        Scope inner = requireNonNull(scope.outer).with(from.source());
        List<Sql> values = unpivot.columns().stream()
                .map(item -> work.expressions.value(item.value(), inner))
                .toList();
        List<String> listed = IntStream.range(0, values.size())
                .mapToObj(place -> values.get(place) + " AS "
                        + Spelling.text(requireNonNullElse(
                                unpivot.columns().get(place).alias(),
                                unpivot.columns().get(place).text())))
                .toList();
        List<Shape.Column> columns = new ArrayList<>(from.source().shape().columns());
        columns.removeIf(column -> inner.columns.contains(column.name()));
        columns.addAll(List.of(
                new Shape.Column(unpivot.name(), Type.TEXT), new Shape.Column(unpivot.value(), Casts.common(values))));
        if (!unpivot.alias().columns().isEmpty()) {
            work.review("The columns of an UNPIVOT cannot be renamed here.", "Rename them in the select list.");
        }
        String value = work.column(unpivot.value());
        // The name comes before the value in Snowflake.
        return Sources.aliased(
                Spelling.nested("SELECT * EXCEPT (" + value + "), " + value + "\nFROM " + from.text() + "\nUNPIVOT "
                        + (unpivot.keepsNulls() ? "INCLUDE NULLS (" : "(") + value + " FOR "
                        + work.column(unpivot.name()) + " IN (" + Spelling.list(listed) + "))"),
                unpivot.alias().name(),
                new Shape(columns, from.source().shape().open()));
    }
}
