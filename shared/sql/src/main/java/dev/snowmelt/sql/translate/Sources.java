package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Relation;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Translates a FROM clause, and brings its columns into the scope. */
record Sources(Work work, Scope scope) {
    /** What stands after FROM or JOIN. */
    record From(String text, Scope.Source source) {}

    String clause(Relation relation) {
        Position start = work.at;
        String text = joins(relation);
        return "\n" + work.mark(firstTable(relation).orElse(start)) + "FROM " + text;
    }

    private static Optional<Position> firstTable(Relation relation) {
        Relation first = relation;
        while (first instanceof Relation.Join join) {
            first = join.left();
        }
        return first instanceof Relation.Table table ? Optional.of(table.name().at()) : Optional.empty();
    }

    String joins(Relation relation) {
        work.enter();
        String text;
        if (relation instanceof Relation.Join join) {
            text = join(join, false);
        } else if (relation instanceof Relation.Natural natural) {
            text = join(natural.join(), true);
        } else if (relation instanceof Relation.AsOfJoin join) {
            text = new AsOfJoins(work, scope)
                    .join(joins(join.join().left()), single(join.join().right()), join);
        } else if (relation instanceof Relation.Nested nested) {
            text = "(" + Spelling.below(joins(nested.joins())) + "\n)";
        } else {
            From from = single(relation);
            scope.sources.add(from.source());
            text = from.text();
        }
        work.leave(text);
        return text;
    }

    private String join(Relation.Join join, boolean natural) {
        String left = joins(join.left());
        int before = scope.sources.size();
        String right = joins(join.right());
        String mark = firstTable(join.right()).map(work::mark).orElse("");
        List<String> using = natural ? shared(before) : join.using();
        scope.merges |= !using.isEmpty();
        boolean outer =
                join.right() instanceof Relation.Generated generated && TableFunctions.keepsEmpty(generated.call());
        boolean lateral = join.right() instanceof Relation.Generated || join.right() instanceof Relation.Lateral;
        if (lateral && join.kind().equals("LEFT") && join.right() instanceof Relation.Generated && !outer) {
            work.assume(
                    "Rows that have no element are kept, as a LEFT JOIN says. Snowflake may drop them without OUTER => TRUE.",
                    "Check the result with --verify.");
        }
        String kind = outer
                ? "LEFT"
                : join.on() == null
                                && using.isEmpty()
                                && (join.kind().equals("INNER") || join.kind().equals("CROSS"))
                        ? "CROSS"
                        : join.kind();
        String condition = join.on() != null
                ? "\n  ON " + work.expressions.conditions(join.on(), scope)
                : !using.isEmpty()
                        ? using.stream().map(work::column).collect(joining(", ", " USING (", ")"))
                        : kind.equals("CROSS") || lateral ? "" : " ON TRUE";
        return left + "\n" + mark + (kind.equals("INNER") ? "JOIN " : kind + " JOIN ") + right + condition;
    }

    private List<String> shared(int before) {
        if (scope.isOpen()) {
            work.review("The columns that this NATURAL JOIN shares are not known.", "Give a catalog, or write USING.");
        }
        List<Scope.Source> right = scope.sources.subList(before, scope.sources.size());
        return scope.sources.subList(0, before).stream()
                .flatMap(source -> source.shape().names().stream())
                .filter(name -> right.stream().anyMatch(source -> source.shape().typeOf(name) != null))
                .distinct()
                .toList();
    }

    From single(Relation relation) {
        if (relation instanceof Relation.Table table) {
            return table(table);
        } else if (relation instanceof Relation.Derived derived) {
            Queries.Rows rows = work.queries.query(
                    derived.query(),
                    requireNonNull(scope.outer),
                    Queries.Wanted.called(derived.alias().columns()));
            return aliased(Spelling.nested(rows.text()), derived.alias().name(), rows.shape());
        } else if (relation instanceof Relation.Lateral lateral) {
            Queries.Rows rows = work.queries.query(
                    lateral.rows().query(),
                    scope,
                    Queries.Wanted.called(lateral.rows().alias().columns()));
            return aliased(
                    "UNNEST(ARRAY(SELECT AS STRUCT * FROM " + Spelling.nested(rows.text()) + "))",
                    lateral.rows().alias().name(),
                    rows.shape());
        } else if (relation instanceof Relation.Generated generated) {
            return new TableFunctions(work, scope).translate(generated);
        } else if (relation instanceof Relation.Pivot pivot) {
            return new Pivots(work, scope).pivot(inner(pivot.source()), pivot);
        } else if (relation instanceof Relation.Unpivot unpivot) {
            return new Pivots(work, scope).unpivot(inner(unpivot.source()), unpivot);
        } else if (relation instanceof Relation.Sample sample) {
            return sample(inner(sample.source()), sample);
        } else if (relation instanceof Relation.Hierarchy tree && !(tree.source() instanceof Relation.Join)) {
            scope.hierarchy = new Hierarchy(work, scope, tree);
            return scope.hierarchy.from();
        }
        return opaque(relation);
    }

    private From inner(Relation relation) {
        work.enter();
        From from = single(relation);
        work.leave(from.text());
        return from;
    }

    private From opaque(Relation relation) {
        if (!(relation instanceof Relation.Opaque opaque)) {
            return failed(work.review("This needs a single table here.", "Put the joins into a common table."), null);
        }
        if (opaque.source() != null) {
            inner(opaque.source());
        }
        work.at = opaque.at();
        return failed(
                switch (opaque.what()) {
                    case "STAGE" ->
                        work.review(
                                "BigQuery has no stages.",
                                "Read the files through an external table or an object table.");
                    case "CHANGES" ->
                        work.review(
                                "BigQuery's change history has other columns and limits.",
                                "See its CHANGES and APPENDS table functions.");
                    default ->
                        work.review(
                                "MATCH_RECOGNIZE is not translated.",
                                "Port it to BigQuery's own, which has one row for each match.");
                },
                opaque.alias().name());
    }

    static From failed(Sql error, @Nullable String alias) {
        return aliased("(SELECT " + error + ")", alias, Shape.OPEN);
    }

    static From aliased(String text, @Nullable String alias, Shape shape) {
        return new From(alias == null ? text : text + " AS " + Spelling.name(alias), new Scope.Source(alias, shape));
    }

    From table(Relation.Table table) {
        Name name = table.name();
        String alias = table.alias().name();
        Scope.Common common = name.parts().size() == 1 ? scope.common(name.last()) : null;
        String text;
        Shape shape;
        if (common != null) {
            text = Spelling.name(name.last());
            shape = common.shape();
        } else {
            work.reads.add(name);
            if (name.parts().size() == 1) {
                work.queries.noteRead(name.last());
            }
            text = work.object(name);
            Catalog.Thing known = work.catalog.table(name);
            shape = known instanceof Catalog.Table stored
                    ? stored.shape()
                    : known instanceof Catalog.Stream stream ? stream.shape() : Shape.OPEN;
        }
        // Columns are qualified by the table's name in Snowflake, which it may not have in BigQuery.
        String needed = alias != null || ("." + text).endsWith("." + Spelling.name(name.last())) ? alias : name.last();
        return new From(
                text + (needed == null ? "" : " AS " + Spelling.name(needed)) + asOf(table.asOf()),
                new Scope.Source(requireNonNullElse(alias, name.last()), shape));
    }

    String asOf(Relation.@Nullable AsOf asOf) {
        if (asOf == null) {
            return "";
        }
        Sql value = work.expressions.value(asOf.value(), new Scope(null));
        String instant = switch (asOf.kind()) {
            case "OFFSET" ->
                "TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL " + work.casts.coerce(value, Type.INT) + " SECOND)";
            case "TIMESTAMP" -> work.casts.cast(value, Type.TIMESTAMP, false).text();
            case "BEFORE TIMESTAMP" ->
                "TIMESTAMP_SUB(" + work.casts.cast(value, Type.TIMESTAMP, false) + ", INTERVAL 1 MICROSECOND)";
            default ->
                work.review(
                                "BigQuery travels in time only by a timestamp.",
                                "Give the time of that statement or stream.")
                        .text();
        };
        work.assume(
                "BigQuery keeps at most seven days of history, from when the table was copied.",
                "Take a table snapshot for what must last.");
        return " FOR SYSTEM_TIME AS OF " + instant;
    }

    /** BigQuery's own TABLESAMPLE takes whole blocks, and so all of a small table. */
    private From sample(From from, Relation.Sample sample) {
        Sql size = work.expressions.value(sample.size(), scope);
        if (sample.seeded() || (sample.rows() && size.whole() == null)) {
            work.review(
                    "BigQuery cannot repeat a sample, or take a computed number of rows.",
                    "Filter on FARM_FINGERPRINT of a key.");
        }
        return aliased(
                Spelling.nested("SELECT *\nFROM " + from.text()
                        + (sample.rows()
                                ? "\nORDER BY RAND()\nLIMIT " + requireNonNullElse(size.whole(), 0)
                                : "\nWHERE RAND() * 100 < " + size.plain().at(Sql.SUM))),
                from.source().alias(),
                from.source().shape());
    }
}
