package dev.snowmelt.sandbox.compile;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compiles queries and FROM clauses. */
final class Queries {
    private final Compiler compiler;

    /** A FROM clause, and the columns that it brings into scope. */
    record From(String sql, List<Scope.Source> sources) {}

    Queries(Compiler compiler) {
        this.compiler = compiler;
    }

    Rel query(Query query, Scope outer) {
        Scope scope = outer;
        for (Query.Cte cte : query.with()) {
            scope = scope.withTable(cte.name(), query(cte.query(), scope).renamed(cte.columns()));
        }
        String limit = (query.limit() == null
                        ? ""
                        : " LIMIT " + compiler.value(query.limit()).sql() + "::BIGINT")
                + (query.offset() == null
                        ? ""
                        : " OFFSET " + compiler.value(query.offset()).sql() + "::BIGINT");
        if (query.body() instanceof Query.Select select) {
            return select(select, query.orderBy(), limit, scope);
        }
        Rel rows = body(query.body(), scope);
        if (query.orderBy().isEmpty() && limit.isEmpty()) {
            return rows;
        }
        String alias = compiler.alias();
        List<Rel.Output> columns = rows.columns(alias);
        Scope inner = scope.inner(List.of(new Scope.Source(null, columns)));
        return Rel.select(
                columns,
                "FROM (" + rows.sql() + ") AS " + alias
                        + compiler.orderBy(query.orderBy(), key -> byOutput(key, columns, inner)) + limit);
    }

    private Rel body(Query.Body body, Scope scope) {
        if (body instanceof Query.Select select) {
            return select(select, List.of(), "", scope);
        } else if (body instanceof Query.Nested nested) {
            return query(nested.query(), scope);
        } else if (body instanceof Query.Values values) {
            return values(unifyColumns(values.rows().stream()
                    .map(row -> row.stream()
                            .map(cell -> compiler.value(cell, scope))
                            .toList())
                    .toList()));
        }
        Query.SetOperation operation = (Query.SetOperation) body;
        if (operation.operator().endsWith("BY NAME")) {
            throw Failure.unsupported(operation.operator());
        }
        List<Rel> operands = operation.operands().stream()
                .map(operand -> body(operand, scope))
                .toList();
        String alias = compiler.alias();
        List<List<Val>> columns = unifyColumns(operands.stream()
                .map(rows -> rows.columns(alias).stream().map(Rel.Output::value).toList())
                .toList());
        List<Rel> unified = IntStream.range(0, operands.size())
                .mapToObj(i -> Rel.select(
                        named(operands.get(0), columns.get(i)),
                        "FROM (" + operands.get(i).sql() + ") AS " + alias))
                .toList();
        return new Rel(
                unified.stream()
                        .map(rows -> "(" + rows.sql() + ")")
                        .collect(joining(" " + operation.operator() + (operation.all() ? " ALL " : " "))),
                unified.get(0).fields());
    }

    private static List<Rel.Output> named(Rel like, List<Val> values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> new Rel.Output(like.fields().get(i).name(), values.get(i)))
                .toList();
    }

    /** Rows whose columns already have one type each. */
    static Rel values(List<List<Val>> rows) {
        List<Val> first = rows.get(0);
        return Rel.select(
                IntStream.range(0, first.size())
                        .mapToObj(i -> new Rel.Output(
                                "COLUMN" + (i + 1), Val.as(first.get(i).type(), "col%s", i)))
                        .toList(),
                rows.stream()
                        .map(row -> row.stream().map(Val::sql).collect(joining(", ", "(", ")")))
                        .collect(joining(", ", "FROM (VALUES ", ")")));
    }

    private List<List<Val>> unifyColumns(List<List<Val>> rows) {
        int width = rows.get(0).size();
        if (rows.stream().anyMatch(row -> row.size() != width)) {
            throw Failure.invalid("The rows do not all have the same number of columns.");
        }
        List<List<Val>> columns = IntStream.range(0, width)
                .mapToObj(
                        i -> compiler.unify(rows.stream().map(row -> row.get(i)).toList()))
                .toList();
        return IntStream.range(0, rows.size())
                .mapToObj(row -> columns.stream().map(column -> column.get(row)).toList())
                .toList();
    }

    private Rel select(Query.Select select, List<Query.Order> order, String limit, Scope outer) {
        From from = select.from() == null
                ? new From("", List.of())
                : select.from() instanceof Relation.Table table
                        ? table(table, select.where(), outer)
                        : from(select.from(), outer);
        Scope columns = outer.inner(from.sources());
        boolean snowflake = compiler.rules().dialect() == Dialect.SNOWFLAKE;
        List<Rel.Output> outputs = new ArrayList<>();
        List<Rel.Output> aliases = new ArrayList<>();
        for (Query.Item item : select.items()) {
            if (item.value() instanceof Expr.Star star) {
                outputs.addAll(expand(star, columns));
                continue;
            }
            Rel.Output output = new Rel.Output(
                    nameOf(item, outputs.size(), snowflake),
                    compiler.value(item.value(), snowflake ? columns.orElse(aliases) : columns)
                            .computed());
            outputs.add(output);
            if (item.alias() != null) {
                aliases.add(output);
            }
        }
        Scope late = columns.orElse(aliases);
        String groupBy = select.groupBy().stream()
                .map(key -> snowflake && !(key instanceof Expr.Literal)
                        ? compiler.value(key, late)
                        : byOutput(key, outputs, late))
                .map(this::grouped)
                .collect(joining(", "));
        if (select.distinct()) {
            outputs.forEach(output -> grouped(output.value()));
        }
        Rel rows = Rel.select(
                outputs,
                (from.sql().isEmpty() ? "" : "FROM " + from.sql())
                        + clause("WHERE", select.where(), snowflake ? late : columns)
                        + (select.groupByAll() ? " GROUP BY ALL" : groupBy.isEmpty() ? "" : " GROUP BY " + groupBy)
                        + clause("HAVING", select.having(), late)
                        + clause("QUALIFY", select.qualify(), late)
                        + compiler.orderBy(order, key -> byOutput(key, outputs, late))
                        + limit);
        return select.distinct() ? new Rel(rows.sql().replaceFirst("SELECT", "SELECT DISTINCT"), rows.fields()) : rows;
    }

    /** Asking for the key refuses the types that cannot be grouped. */
    private String grouped(Val value) {
        compiler.rules().key(value);
        return value.sql();
    }

    private String clause(String keyword, @Nullable Expr condition, Scope scope) {
        return condition == null ? "" : " " + keyword + " " + compiler.condition(condition, scope);
    }

    private static String nameOf(Query.Item item, int index, boolean snowflake) {
        if (item.alias() != null) {
            return item.alias();
        }
        if (item.value() instanceof Expr.Column column) {
            return column.name().last();
        }
        return snowflake ? item.text().toUpperCase(Locale.ROOT) : "f" + index + "_";
    }

    /** An output column's position or name, or else any expression. */
    private Val byOutput(Expr key, List<Rel.Output> outputs, Scope scope) {
        if (key instanceof Expr.Literal literal
                && literal.kind() == Expr.LiteralKind.NUMBER
                && literal.text().matches("\\d{1,5}")) {
            int position = Integer.parseInt(literal.text());
            if (position < 1 || position > outputs.size()) {
                throw Failure.invalid("There is no output column " + position + ".");
            }
            return outputs.get(position - 1).value();
        }
        return outputs.stream()
                .filter(output -> key instanceof Expr.Column column
                        && column.name().parts().size() == 1
                        && scope.same(output.name(), column.name().last()))
                .map(Rel.Output::value)
                .findFirst()
                .orElseGet(() -> compiler.value(key, scope));
    }

    private static List<Rel.Output> expand(Expr.Star star, Scope scope) {
        List<Rel.Output> columns = scope.sources().stream()
                .filter(source -> star.table() == null || scope.same(source.alias(), star.table()))
                .flatMap(source -> source.columns().stream())
                .filter(column ->
                        !column.hidden() && star.except().stream().noneMatch(name -> scope.same(column.name(), name)))
                .toList();
        if (columns.isEmpty()) {
            throw new Failure(Failure.Kind.IDENTIFIER, star.at() + ": this star stands for no column");
        }
        return columns;
    }

    private From table(Relation.Table table, @Nullable Expr where, Scope scope) {
        Optional<Rel> common =
                table.name().parts().size() == 1 ? scope.table(table.name().last()) : Optional.empty();
        return source(
                common.orElseGet(() -> compiler.rules().table(table, where, compiler)),
                requireNonNullElse(table.alias().name(), table.name().last()));
    }

    From from(Relation relation, Scope scope) {
        if (relation instanceof Relation.Table table) {
            return table(table, null, scope);
        } else if (relation instanceof Relation.Derived derived) {
            return source(
                    query(derived.query(), scope).renamed(derived.alias().columns()),
                    derived.alias().name());
        } else if (relation instanceof Relation.Generated generated) {
            return source(
                    compiler.rules().generated(generated, new Arguments(generated.call(), scope, compiler)),
                    generated.alias().name());
        }
        if (relation instanceof Relation.Join join) {
            return join(join, scope);
        }
        throw Failure.unsupported(
                "this kind of FROM clause (" + relation.getClass().getSimpleName() + ")");
    }

    From source(Rel rows, @Nullable String name) {
        String alias = compiler.alias();
        return new From("(" + rows.sql() + ") AS " + alias, List.of(new Scope.Source(name, rows.columns(alias))));
    }

    private From join(Relation.Join join, Scope scope) {
        From left = from(join.left(), scope);
        From right = from(join.right(), scope.inner(left.sources()));
        if (!join.using().isEmpty() && !Set.of("INNER", "LEFT").contains(join.kind())) {
            throw Failure.unsupported("USING with a " + join.kind() + " join");
        }
        List<Scope.Source> sources = new ArrayList<>(left.sources());
        List<String> conditions = new ArrayList<>();
        for (String name : join.using()) {
            Expr column = new Expr.Column(new Name(List.of(name), new Position(1, 1)));
            conditions.add(compiler.compare(
                            "=",
                            compiler.value(column, scope.inner(left.sources())),
                            compiler.value(column, scope.inner(right.sources())))
                    .sql());
        }
        // A column that the two sides share is the left one's.
        right.sources()
                .forEach(source -> sources.add(new Scope.Source(
                        source.alias(),
                        source.columns().stream()
                                .filter(column ->
                                        join.using().stream().noneMatch(name -> scope.same(column.name(), name)))
                                .toList())));
        if (join.on() != null) {
            conditions.add(compiler.condition(join.on(), scope.inner(sources)));
        }
        String on = join.kind().equals("CROSS")
                ? ""
                : " ON " + (conditions.isEmpty() ? "true" : String.join(" AND ", conditions));
        return new From(left.sql() + " " + join.kind() + " JOIN " + right.sql() + on, sources);
    }
}
