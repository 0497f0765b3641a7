package dev.snowmelt.sandbox.compile;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.snowmelt.sandbox.store.Duck;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Ledger;
import dev.snowmelt.sandbox.store.Store;
import dev.snowmelt.sandbox.store.Type;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A compiled query: a DuckDB SELECT whose columns are named k0, k1 and so on. */
public record Rel(String sql, List<Field> fields) {
    /** @param hidden left out of a star, as a stream's metadata of a DML target's row id would be */
    public record Field(String name, Type type, boolean hidden) {}

    public record Output(String name, Val value, boolean hidden) {
        public Output(String name, Val value) {
            this(name, value, false);
        }
    }

    /** @param rest everything from FROM on */
    public static Rel select(List<Output> outputs, String rest) {
        return new Rel(
                "SELECT " + list(outputs) + " " + rest,
                outputs.stream()
                        .map(output -> new Field(output.name(), output.value().type(), output.hidden()))
                        .toList());
    }

    static String list(List<Output> outputs) {
        return IntStream.range(0, outputs.size())
                .mapToObj(i -> outputs.get(i).value().sql() + " AS k" + i)
                .collect(joining(", "));
    }

    /** A heap's columns. Decimals are cast, since the storage may have been widened for a later writer. */
    public static List<Output> columnsOf(Heap heap) {
        return heap.columns().stream()
                .map(column -> new Output(
                        column.name(),
                        new Val(
                                column.physical()
                                        + (column.type().isExact()
                                                ? "::" + column.type().physical()
                                                : ""),
                                column.type())))
                .toList();
    }

    public static Rel scan(Heap heap, long version) {
        return select(columnsOf(heap), "FROM " + heap.table() + " WHERE " + Store.visibleAt(version));
    }

    /** Rows that the catalog gives, as text. Each column is one literal, since DuckDB is slow to plan thousands. */
    public static Rel ofTexts(List<String> names, List<List<@Nullable String>> rows) {
        String columns = IntStream.range(0, names.size())
                .mapToObj(i -> {
                    ArrayNode texts = Ledger.JSON.createArrayNode();
                    rows.forEach(row -> texts.add(row.get(i)));
                    return "unnest(from_json(" + Duck.text(texts.toString()) + ", '[\"VARCHAR\"]')) AS col" + i;
                })
                .collect(joining(", "));
        return select(
                IntStream.range(0, names.size())
                        .mapToObj(i -> new Output(names.get(i), new Val("col" + i, Type.TEXT)))
                        .toList(),
                "FROM (SELECT " + columns + ")");
    }

    /** Its columns as seen from a query that has it under this alias. */
    public List<Output> columns(String alias) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> new Output(
                        fields.get(i).name(),
                        new Val(alias + ".k" + i, fields.get(i).type()),
                        fields.get(i).hidden()))
                .toList();
    }

    /** The same rows with each column passed through a function. */
    public Rel map(UnaryOperator<Output> change) {
        return select(columns("m").stream().map(change).toList(), "FROM (" + sql + ") AS m");
    }

    public Rel renamed(List<String> names) {
        if (names.size() > fields.size()) {
            throw Failure.invalid("There are " + names.size() + " names for " + fields.size() + " columns.");
        }
        return new Rel(
                sql,
                IntStream.range(0, fields.size())
                        .mapToObj(i -> i < names.size()
                                ? new Field(names.get(i), fields.get(i).type(), false)
                                : fields.get(i))
                        .toList());
    }
}
