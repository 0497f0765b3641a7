package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.tree.Ddl;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** @param open it may have other columns too */
record Shape(List<Column> columns, boolean open) {
    static final Shape OPEN = new Shape(List.of(), true);

    /** @param name empty for one that has none */
    record Column(String name, Type type) {}

    static Shape of(List<Ddl.ColumnDef> definitions) {
        return new Shape(
                definitions.stream()
                        .map(column -> new Column(column.name(), Type.of(column.type())))
                        .toList(),
                definitions.isEmpty());
    }

    @Nullable
    Type typeOf(String name) {
        for (Column column : columns) {
            if (column.name().equals(name)) {
                return column.type();
            }
        }
        return null;
    }

    /** Nothing is known by its place while there may be other columns. */
    Type typeAt(int place) {
        return open || place >= columns.size()
                ? Type.UNKNOWN
                : columns.get(place).type();
    }

    List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    Shape renamed(List<String> names) {
        return new Shape(
                IntStream.range(0, names.size())
                        .mapToObj(i -> new Column(names.get(i), typeAt(i)))
                        .toList(),
                false);
    }
}
