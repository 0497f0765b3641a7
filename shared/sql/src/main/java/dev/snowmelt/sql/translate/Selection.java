package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One SELECT. Snowflake lets each clause use the aliases before it, and BigQuery only the last three. */
final class Selection {
    private final Work work;
    private final Query.Select select;
    private final Scope scope;
    private final List<Output> outputs = new ArrayList<>();
    /** The places of the outputs that have an aggregate or a window, and of those that are grouped by. */
    private final Set<Integer> aggregated = new HashSet<>();

    private final Set<Integer> keys = new HashSet<>();
    /** What is grouped by, but which BigQuery would not recognize inside an output. */
    private final List<String> disguised = new ArrayList<>();

    private boolean open;

    /** @param column null for a star whose columns are not spelled out */
    private record Output(
            String mark, Sql value, Shape.@Nullable Column column, List<Shape.Column> starred, String written) {}

    Selection(Work work, Query.Select select, Scope outer) {
        this.work = work;
        this.select = select;
        scope = new Scope(outer);
    }

    Queries.Rows translate(List<Query.Order> order, Queries.Wanted wanted) {
        Position start = work.at;
        String from = select.from() == null ? "" : new Sources(work, scope).clause(select.from());
        boolean late =
                !select.groupBy().isEmpty() || select.having() != null || select.qualify() != null || !order.isEmpty();
        scope.shadowing = late ? shadowing() : Set.of();
        boolean byPlace = !wanted.names().isEmpty() || !wanted.shape().open();
        select.items().forEach(item -> item(item, byPlace));
        String rest = clauses(!from.isEmpty(), order);
        if (scope.hierarchy != null) {
            scope.hierarchy.finish();
        }
        for (int place = 0; !disguised.isEmpty() && place < outputs.size(); place++) {
            Output output = outputs.get(place);
            if (!aggregated.contains(place)
                    && !keys.contains(place)
                    && output.column() != null
                    && disguised.stream().anyMatch(output.value().text()::contains)) {
                outputs.set(
                        place,
                        new Output(
                                output.mark(),
                                Sql.atom(
                                        "ANY_VALUE(" + output.value() + ")",
                                        output.value().type()),
                                output.column(),
                                List.of(),
                                output.written()));
            }
        }
        // A new name would take an alias from the clauses that use it.
        boolean renames =
                !wanted.names().isEmpty() && !open && !late && wanted.names().size() == outputs.size();
        List<String> items = new ArrayList<>(outputs.size());
        List<Shape.Column> columns = new ArrayList<>(outputs.size());
        for (Output output : outputs) {
            items.add(output.mark() + spell(output, items.size(), wanted, renames, columns));
        }
        String head = work.mark(start) + (select.distinct() && !hasJson() ? "SELECT DISTINCT" : "SELECT");
        String text = head
                + (items.size() == 1 ? Spelling.clause(items) : Spelling.below(String.join(",\n", items)))
                + from
                + rest;
        Shape shape = new Shape(columns, open);
        if (wanted.names().isEmpty() || renames) {
            return new Queries.Rows(text, shape);
        }
        // A union takes its names from its first operand.
        return new Queries.Rows(
                "(SELECT "
                        + wanted.names().stream()
                                .map(name -> "NULL AS " + work.column(name))
                                .collect(joining(", ")) + " LIMIT 0)\nUNION ALL (" + Spelling.below(text) + "\n)",
                shape.renamed(wanted.names()));
    }

    private Set<String> shadowing() {
        Set<String> names = new HashSet<>();
        for (Query.Item item : select.items()) {
            if (item.alias() != null
                    && !(item.value() instanceof Expr.Column column
                            && column.name().last().equals(item.alias()))) {
                names.add(item.alias().toUpperCase(Locale.ROOT));
            }
        }
        return names;
    }

    private void item(Query.Item item, boolean byPlace) {
        String mark = work.mark(Expressions.start(item.value()));
        if (item.value() instanceof Expr.Star || item.value() instanceof Expr.Reshaped) {
            for (Stars.Part part : new Stars(work, scope).expand(item.value(), byPlace)) {
                open |= part.open();
                outputs.add(new Output(
                        mark, part.value(), part.single() ? part.columns().get(0) : null, part.columns(), ""));
            }
            return;
        }
        int aggregates = work.aggregates;
        Sql value = work.expressions.value(item.value(), scope);
        String name = item.alias() != null
                ? item.alias()
                : item.value() instanceof Expr.Column column
                                && !column.name().last().startsWith("$")
                        ? column.name().last()
                        : "";
        outputs.add(new Output(mark, value, new Shape.Column(name, value.type()), List.of(), item.text()));
        if (work.aggregates > aggregates) {
            aggregated.add(outputs.size() - 1);
        }
        if (item.alias() != null) {
            scope.aliases.putIfAbsent(name, new Scope.Alias(value, work.aggregates > aggregates));
        }
    }

    private String spell(Output output, int place, Queries.Wanted wanted, boolean renames, List<Shape.Column> columns) {
        Shape.Column column = output.column();
        if (column == null) {
            columns.addAll(output.starred());
            return output.value().text();
        }
        Sql value = open
                ? output.value()
                : work.casts.coerce(output.value(), wanted.shape().typeAt(place));
        String name = renames ? wanted.names().get(place) : column.name();
        if (name.isEmpty() && wanted.named() && wanted.names().isEmpty()) {
            String words = output.written()
                    .toUpperCase(Locale.ROOT)
                    .replaceAll("[^A-Z0-9]+", " ")
                    .strip()
                    .replace(' ', '_');
            name = (words.matches("[A-Z].{0,59}") ? words : "COLUMN") + "_" + (place + 1);
            work.assume(
                    "A column that was named after its expression has got a name that BigQuery can have.",
                    "Give it an alias.");
        }
        // A zone that was read from a column cannot be named outside this query.
        String zone = value.type().zone();
        columns.add(new Shape.Column(name, zone != null && !zone.startsWith("'") ? Type.zoned("") : value.type()));
        if (name.isEmpty()) {
            return value.text();
        }
        String spelled = work.column(name);
        String text = value.text();
        return text.equals(spelled)
                        || (text.endsWith("." + spelled)
                                && Spelling.isPlain(text.substring(0, text.length() - spelled.length() - 1)))
                ? text
                : text + " AS " + spelled;
    }

    private String clauses(boolean hasFrom, List<Query.Order> order) {
        StringBuilder text = new StringBuilder();
        if (!hasFrom
                && (select.where() != null
                        || !select.groupBy().isEmpty()
                        || select.having() != null
                        || select.qualify() != null
                        || work.aggregates > 0)) {
            text.append(needsRow() ? "\nFROM (SELECT 1)" : "");
        }
        if (select.where() != null) {
            // No aggregate can be meant here.
            Map<String, Scope.Alias> all = new HashMap<>(scope.aliases);
            scope.aliases.values().removeIf(Scope.Alias::aggregated);
            text.append("\nWHERE ").append(work.expressions.conditions(select.where(), scope));
            scope.aliases.putAll(all);
        }
        if (select.groupByAll() && hasJson() && outputs.stream().allMatch(output -> output.column() != null)) {
            List<String> all = IntStream.range(0, outputs.size())
                    .filter(place -> !aggregated.contains(place))
                    .mapToObj(place -> grouped(outputs.get(place).value(), place, true))
                    .toList();
            text.append(all.isEmpty() ? "" : "\nGROUP BY" + Spelling.clause(all));
        } else if (select.groupByAll()) {
            text.append("\nGROUP BY ALL");
        } else if (!select.groupBy().isEmpty()) {
            text.append('\n')
                    .append(work.mark(select.groupBy().get(0).at()))
                    .append("GROUP BY")
                    .append(Spelling.clause(select.groupBy().stream()
                            .map(key -> groupKey(key, true))
                            .toList()));
        }
        scope.clause = Scope.Clause.LATE;
        if (select.having() != null) {
            text.append("\nHAVING ").append(work.expressions.conditions(select.having(), scope));
        }
        if (select.qualify() != null) {
            text.append("\nQUALIFY ").append(work.expressions.conditions(select.qualify(), scope));
        }
        if (select.distinct() && hasJson()) {
            text.append(distinctDocuments());
        }
        scope.clause = Scope.Clause.ORDER;
        if (!order.isEmpty()) {
            text.append('\n')
                    .append(work.mark(order.get(0).value().at()))
                    .append("ORDER BY")
                    .append(Spelling.clause(order.stream().map(this::orderKey).toList()));
        }
        return text.toString();
    }

    /** Without a FROM, BigQuery takes no other clause and no aggregate. */
    private boolean needsRow() {
        return select.where() != null
                || !select.groupBy().isEmpty()
                || select.having() != null
                || select.qualify() != null
                || scope.aliases.values().stream().anyMatch(Scope.Alias::aggregated)
                || outputs.stream()
                        .anyMatch(output -> output.value().text().matches("(?s)(?!\\().*(COUNT\\(|OVER \\().*"));
    }

    private boolean hasJson() {
        return outputs.stream()
                .anyMatch(output -> output.value().type().isJson()
                        || output.starred().stream()
                                .anyMatch(column -> column.type().isJson()));
    }

    /** BigQuery has no DISTINCT of JSON, so one row is kept of those whose texts are equal. */
    private String distinctDocuments() {
        if (select.qualify() != null
                || !aggregated.isEmpty()
                || !select.groupBy().isEmpty()
                || select.groupByAll()
                || open) {
            work.review("BigQuery has no DISTINCT of JSON.", "Cast it to the type that it holds.");
            return "";
        }
        List<Sql> values = new ArrayList<>();
        Scope.Clause clause = scope.clause;
        scope.clause = Scope.Clause.EARLY;
        for (Query.Item item : select.items()) {
            if (item.value() instanceof Expr.Star || item.value() instanceof Expr.Reshaped) {
                new Stars(work, scope).expand(item.value(), true).forEach(part -> values.add(part.value()));
            } else {
                values.add(work.expressions.value(item.value(), scope));
            }
        }
        scope.clause = clause;
        return "\nQUALIFY ROW_NUMBER() OVER (" + Windows.partition(values) + ") = 1";
    }

    /** @param plain it is in no ROLLUP, CUBE or set, and so has its value in every row of the result */
    private String groupKey(Expr key, boolean plain) {
        if (key instanceof Expr.Call call && call.function().toString().matches("ROLLUP|CUBE|GROUPING SETS")) {
            return call.function() + " ("
                    + call.arguments().stream()
                            .map(each -> groupKey(each, false))
                            .collect(joining(", ")) + ")";
        }
        if (key instanceof Expr.Tuple tuple) {
            return tuple.items().stream().map(each -> groupKey(each, false)).collect(joining(", ", "(", ")"));
        }
        String name = key instanceof Expr.Column column && column.name().parts().size() == 1
                ? column.name().last()
                : "";
        Scope.Alias alias =
                scope.having(name) == null && !scope.columns.contains(name) ? scope.aliases.get(name) : null;
        Sql given = alias != null ? alias.value() : work.expressions.value(key, scope);
        Output numbered = alias == null ? outputAt(given) : null;
        Sql value = numbered == null ? given : numbered.value();
        int place = numbered != null ? requireNonNull(given.whole()) - 1 : placeOf(value);
        String text = grouped(value, place, plain);
        return value.type().isJson()
                ? text
                : alias != null
                        ? work.column(name)
                        : key instanceof Expr.Column && value.literal() == null ? value.text() : text;
    }

    /** @param place of the output that it is, or -1 */
    private String grouped(Sql value, int place, boolean plain) {
        if (value.type().isJson() && !plain) {
            return work.review("BigQuery cannot group by JSON.", "Cast it to the type that it holds.")
                    .text();
        }
        if (plain && (value.type().isJson() || value.text().contains("("))) {
            disguised.add(value.text());
        }
        if (value.type().isJson()) {
            return Casts.jsonText(value);
        }
        keys.add(place);
        return place < 0 ? value.text() : Integer.toString(place + 1);
    }

    private String orderKey(Query.Order key) {
        Sql value = work.expressions.value(key.value(), scope);
        Output numbered = outputAt(value);
        int place = numbered != null ? requireNonNull(value.whole()) - 1 : placeOf(value);
        if (place >= 0 && outputs.get(place).value().type().isJson()) {
            Output output = outputs.get(place);
            String name = requireNonNull(output.column()).name();
            return new Windows(work, scope)
                    .key(name.isEmpty() ? output.value() : Sql.atom(work.column(name), Type.JSON), key);
        }
        return new Windows(work, scope)
                .key(
                        key.value() instanceof Expr.Column || place < 0
                                ? value
                                : Sql.atom(Integer.toString(place + 1), value.type()),
                        key);
    }

    private @Nullable Output outputAt(Sql key) {
        Integer place = key.whole();
        return place == null
                        || outputs.stream().limit(Math.max(place, 0)).anyMatch(output -> output.column() == null)
                        || place < 1
                        || place > outputs.size()
                ? null
                : outputs.get(place - 1);
    }

    /** BigQuery does not always see that an expression is one of the outputs. */
    private int placeOf(Sql value) {
        for (int place = 0;
                value.whole() == null
                        && place < outputs.size()
                        && outputs.get(place).column() != null;
                place++) {
            if (outputs.get(place).value().text().equals(value.text())) {
                return place;
            }
        }
        return -1;
    }
}
