package dev.snowmelt.sql.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a name can mean in one SELECT or DML statement. */
final class Scope {
    /** Which of an alias and a column of one name is meant differs by clause, and between the warehouses. */
    enum Clause {
        /** BigQuery sees no alias here, so its expression takes its place. */
        EARLY,
        /** HAVING and QUALIFY. */
        LATE,
        ORDER
    }

    /**
     * @param computed columns that BigQuery does not have under their names
     * @param hidden columns of ours, which a star leaves out
     */
    record Source(@Nullable String alias, Shape shape, Map<String, Sql> computed, List<String> hidden) {
        Source(@Nullable String alias, Shape shape) {
            this(alias, shape, Map.of(), List.of());
        }
    }

    record Alias(Sql value, boolean aggregated) {}

    record Common(String name, Shape shape, boolean topmost) {}

    final @Nullable Scope outer;
    final List<Source> sources = new ArrayList<>(2);
    final Map<String, Alias> aliases = new HashMap<>();

    /** Names that were read as columns before any alias had them, and so are columns. */
    final Set<String> columns = new HashSet<>();

    /** The aliases for which BigQuery would take a bare column of that name. */
    Set<String> shadowing = Set.of();

    Clause clause = Clause.EARLY;
    boolean inAggregate;

    /** A join with USING shows its shared columns once, and first. */
    boolean merges;

    /** Every bare column gets this qualifier. */
    @Nullable
    String qualifier;

    /** The row number of a generator. */
    @Nullable
    String sequence;

    @Nullable
    Common common;

    @Nullable
    Hierarchy hierarchy;

    Scope(@Nullable Scope outer) {
        this.outer = outer;
    }

    Scope with(Source source) {
        Scope inner = new Scope(this);
        inner.sources.add(source);
        return inner;
    }

    Scope with(Common table) {
        Scope inner = new Scope(this);
        inner.common = table;
        return inner;
    }

    @Nullable
    Common common(String name) {
        for (Scope scope = this; scope != null; scope = scope.outer) {
            if (scope.common != null && scope.common.name().equals(name)) {
                return scope.common;
            }
        }
        return null;
    }

    @Nullable
    Source source(String alias) {
        for (Scope scope = this; scope != null; scope = scope.outer) {
            for (Source source : scope.sources) {
                if (alias.equals(source.alias())) {
                    return source;
                }
            }
        }
        return null;
    }

    @Nullable
    Source having(String column) {
        for (Source source : sources) {
            if (source.computed().containsKey(column) || source.shape().typeOf(column) != null) {
                return source;
            }
        }
        return null;
    }

    boolean isOpen() {
        for (Source source : sources) {
            if (source.shape().open()) {
                return true;
            }
        }
        return false;
    }
}
