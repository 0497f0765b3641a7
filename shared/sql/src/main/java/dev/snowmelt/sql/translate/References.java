package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.sql.tree.Name;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Resolves a column's name as Snowflake does, and spells it so that BigQuery finds the same. */
record References(Work work) {
    Sql resolve(Name name, Scope scope) {
        List<String> parts = name.parts();
        String column = name.last();
        if (parts.size() == 1) {
            return column.startsWith("$")
                    ? byPlace(column, scope.sources.isEmpty() ? null : scope.sources.get(0))
                    : bare(column, scope);
        }
        String table = parts.get(parts.size() - 2);
        Scope.Source source = scope.source(table);
        if (source == null) {
            Sql row = work.variables.find(table);
            return column.equals("NEXTVAL")
                    ? work.review(
                            "BigQuery has no sequences.",
                            "Use GENERATE_UUID(), or ROW_NUMBER() above the table's largest key.")
                    : Sql.atom(
                            (row == null ? Spelling.name(table) : row.text()) + "." + work.column(column),
                            Type.UNKNOWN);
        }
        scope.columns.add(column);
        return column.startsWith("$")
                ? byPlace(column, source)
                : of(source, column, requireNonNullElse(scope.qualifier, table));
    }

    private Sql bare(String column, Scope start) {
        Sql parameter = work.variables.parameter(column);
        if (parameter != null) {
            return parameter;
        }
        boolean tabled = false;
        for (Scope scope = start; scope != null; scope = scope.outer) {
            Scope.Source source = scope.having(column);
            Scope.Alias alias = scope.aliases.get(column);
            if (alias != null && meansAlias(alias, scope, source != null || scope.columns.contains(column))) {
                return aliased(column, alias, scope);
            }
            if (source != null || scope.isOpen()) {
                scope.columns.add(column);
                return column(column, source, scope);
            }
            tabled |= !scope.sources.isEmpty();
        }
        Sql variable = tabled ? null : work.variables.find(column);
        return variable != null ? variable : Sql.atom(work.column(column), Type.UNKNOWN);
    }

    private static boolean meansAlias(Scope.Alias alias, Scope scope, boolean isColumn) {
        if (scope.inAggregate && (alias.aggregated() || isColumn)) {
            return false;
        }
        return !isColumn
                || scope.clause == Scope.Clause.ORDER
                || (scope.clause == Scope.Clause.LATE && alias.aggregated());
    }

    private Sql aliased(String name, Scope.Alias alias, Scope scope) {
        if (scope.clause != Scope.Clause.EARLY) {
            return Sql.atom(work.column(name), alias.value().type());
        }
        if (alias.value().isRandom()) {
            return work.review(
                    name + " is random, and BigQuery cannot use an alias here.", "Compute it in a subquery.");
        }
        if (scope.isOpen()) {
            work.assume(
                    name + " is taken to be the alias. Snowflake would prefer a column of that name.",
                    "Give a catalog to be sure.");
        }
        work.aggregates += alias.aggregated() ? 1 : 0;
        return alias.value().as(alias.value().type());
    }

    /** BigQuery prefers both an alias and a table of that name to a bare column. */
    private Sql column(String name, Scope.@Nullable Source known, Scope scope) {
        boolean shadowed = scope.shadowing.contains(name.toUpperCase(Locale.ROOT))
                || scope.source(name) != null
                || scope.source(name.toUpperCase(Locale.ROOT)) != null;
        if (!shadowed && scope.qualifier == null) {
            return known == null ? Sql.atom(work.column(name), Type.UNKNOWN) : of(known, name, null);
        }
        List<Scope.Source> open =
                scope.sources.stream().filter(source -> source.shape().open()).toList();
        Scope.Source source = known != null ? known : open.size() == 1 ? open.get(0) : null;
        if (source == null || source.alias() == null) {
            if (scope.clause != Scope.Clause.EARLY) {
                work.review(
                        name + " is both a column and an alias, and BigQuery would take the alias.",
                        "Put its table's alias before it.");
            }
            return known == null ? Sql.atom(work.column(name), Type.UNKNOWN) : of(known, name, null);
        }
        return of(source, name, scope.qualifier != null ? scope.qualifier : source.alias());
    }

    Sql of(Scope.Source source, String column, @Nullable String qualifier) {
        Sql computed = source.computed().get(column);
        if (computed != null && computed.is(Type.Kind.OTHER)) {
            return work.review(
                    "The column " + column + " of a table function has no counterpart.",
                    "Use a key of the table before it.");
        }
        return computed != null
                ? computed
                : Sql.atom(
                        qualifier == null ? work.column(column) : Spelling.name(qualifier) + "." + work.column(column),
                        requireNonNullElse(source.shape().typeOf(column), Type.UNKNOWN));
    }

    private Sql byPlace(String column, Scope.@Nullable Source source) {
        int place = column.matches("\\$\\d{1,5}") ? Integer.parseInt(column.substring(1)) - 1 : -1;
        if (source == null
                || source.shape().open()
                || place < 0
                || place >= source.shape().columns().size()) {
            return work.review(
                    "The column that " + column + " stands for is not known.", "Name it, or give a catalog.");
        }
        return of(source, source.shape().columns().get(place).name(), source.alias());
    }
}
