package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlException;
import dev.snowmelt.sql.SqlParser;
import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The tables, streams and functions that are known. A name matches one that ends in the same parts. */
public final class Catalog {
    private final @Nullable Catalog below;
    private final Map<String, List<Entry>> entries = new HashMap<>();
    private Function<List<String>, Map<String, String>> account = name -> Map.of();

    sealed interface Thing {}

    record Table(Shape shape, boolean temporary) implements Thing {}

    record Stream(Name table, Shape shape) implements Thing {}

    /** @param shape of a table function's rows */
    record Routine(List<Type> parameters, Type returns, Shape shape) implements Thing {}

    private record Entry(List<String> name, Thing thing) {}

    public Catalog() {
        below = null;
    }

    /** What is defined in the new one does not reach this one. */
    Catalog(Catalog below) {
        this.below = below;
    }

    /** @param columns gives a table's columns with their Snowflake types, in order; none if there is no such table */
    public void askFor(Function<List<String>, Map<String, String>> columns) {
        account = columns;
    }

    /** Takes in the tables, streams and functions that a script creates. Call it before any translation. */
    public void learn(String sql) {
        try {
            SqlParser.lenient(sql, Position.START).steps().forEach(step -> learn(step.command()));
        } catch (SqlException e) {
            // Translating that script tells of it.
        }
    }

    private synchronized void learn(Command command) {
        if (command instanceof Ddl.CreateTable table
                && !table.header().modifiers().contains("TEMP")
                && !table.columns().isEmpty()) {
            add(table.header().name(), new Table(Shape.of(table.columns()), false));
        } else if (command instanceof Ddl.CreateFunction function
                && function.language().matches("SQL|JAVASCRIPT")) {
            add(function.header().name(), routine(function));
        } else if (command instanceof Ddl.CreateStream stream) {
            add(stream.header().name(), new Stream(stream.table(), Shape.OPEN));
        }
    }

    static Routine routine(Ddl.CreateFunction function) {
        return new Routine(
                function.parameters().stream()
                        .map(parameter -> Type.of(parameter.type()))
                        .toList(),
                Type.of(function.returns()),
                Shape.of(function.table()));
    }

    /** Two files can define one name in two ways, and neither is then believed. */
    private void add(Name name, Thing thing) {
        List<Entry> same = entries.computeIfAbsent(key(name, thing instanceof Routine), key -> new ArrayList<>(1));
        Entry entry = new Entry(name.parts(), thing);
        if (same.size() < 100 && !same.contains(entry)) {
            same.add(entry);
        }
    }

    void define(Name name, Thing thing) {
        entries.getOrDefault(key(name, thing instanceof Routine), new ArrayList<>())
                .removeIf(entry -> Name.endAlike(entry.name(), name.parts()));
        add(name, thing);
    }

    @Nullable
    Thing table(Name name) {
        List<Thing> found = find(name, false);
        return found.isEmpty() ? fromAccount(name) : found.size() == 1 ? found.get(0) : null;
    }

    /** Several are overloads, or the same function in several schemas. */
    List<Thing> routines(Name name) {
        return find(name, true);
    }

    private List<Thing> find(Name name, boolean routine) {
        List<Entry> named = entries.isEmpty() ? null : entries.get(key(name, routine));
        List<Thing> found = named == null
                ? List.of()
                : named.stream()
                        .filter(entry -> Name.endAlike(entry.name(), name.parts()))
                        .map(Entry::thing)
                        .distinct()
                        .toList();
        return found.isEmpty() && below != null ? below.find(name, routine) : found;
    }

    private @Nullable Thing fromAccount(Name name) {
        if (below != null) {
            return below.fromAccount(name);
        }
        Map<String, String> columns = account.apply(name.parts());
        return columns.isEmpty()
                ? null
                : new Table(
                        new Shape(
                                columns.entrySet().stream()
                                        .map(column -> new Shape.Column(
                                                column.getKey(),
                                                Type.of(SqlParser.type(
                                                        column.getValue().replaceFirst(" COLLATE .*", ""),
                                                        Dialect.SNOWFLAKE))))
                                        .toList(),
                                false),
                        false);
    }

    private static String key(Name name, boolean routine) {
        return routine ? name.last() + "()" : name.last();
    }
}
