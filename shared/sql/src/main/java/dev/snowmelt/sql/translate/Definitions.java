package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlParser;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Script;
import dev.snowmelt.sql.tree.TypeName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tables, views and schemas. */
record Definitions(Work work) {
    private static final int MOST_CLUSTER_COLUMNS = 4;

    static String head(String kind, Ddl.Header header, String name) {
        return "CREATE " + (header.orReplace() ? "OR REPLACE " : "") + kind
                + (header.ifNotExists() && !header.orReplace() ? " IF NOT EXISTS " : " ") + name;
    }

    static List<String> schemaOf(Name name) {
        return name.parts().subList(0, name.parts().size() - 1);
    }

    /** Keys are left out: neither warehouse enforces them, and BigQuery's optimizer would believe them. */
    String table(Ddl.CreateTable create) {
        Name name = create.header().name();
        boolean temporary = create.header().modifiers().contains("TEMP");
        Shape shape = Shape.of(create.columns());
        guards(Stream.concat(
                        create.layout().guards().stream(),
                        create.columns().stream().flatMap(column -> column.guards().stream()))
                .toList());
        boolean typed = !shape.open()
                && create.columns().stream()
                        .noneMatch(column -> column.type().name().isEmpty());
        String rest = typed
                ? " ("
                        + Spelling.below(
                                create.columns().stream().map(this::column).collect(joining(",\n"))) + "\n)"
                : "";
        Name model = create.cloned() != null ? create.cloned().name() : create.like();
        if (model != null) {
            work.reads.add(model);
            shape = work.catalog.table(model) instanceof Catalog.Table known ? known.shape() : Shape.OPEN;
            String from = work.object(model)
                    + (create.cloned() == null
                            ? ""
                            : new Sources(work, new Scope(null))
                                    .asOf(create.cloned().asOf()));
            // BigQuery has no temporary clone.
            rest = create.cloned() == null
                    ? " LIKE " + from
                    : temporary ? " AS\nSELECT * FROM " + from : " CLONE " + from;
        }
        String query = "";
        if (create.query() != null) {
            Queries.Rows rows = work.queries.query(
                    create.query(),
                    new Scope(null),
                    new Queries.Wanted(typed ? List.of() : shape.names(), typed ? shape : Shape.OPEN, !typed));
            shape = typed ? shape : stored(rows.shape());
            query = " AS\n" + rows.text();
        }
        work.at = name.at();
        work.catalog.define(name, new Catalog.Table(shape, temporary));
        work.writes.add(name);
        return head(temporary ? "TEMP TABLE" : "TABLE", create.header(), work.object(name))
                + rest
                + clustering(create.layout(), shape)
                + description(create.layout().options())
                + query;
    }

    /** A zone is not stored with its value. */
    private static Shape stored(Shape shape) {
        return new Shape(
                shape.columns().stream()
                        .map(column ->
                                column.type().zone() == null ? column : new Shape.Column(column.name(), Type.zoned("")))
                        .toList(),
                shape.open());
    }

    private void guards(List<Ddl.Guard> guards) {
        guards.stream().filter(guard -> !guard.kind().equals("TAG")).forEach(guard -> {
            work.at = guard.name().at();
            work.reads.add(guard.name());
            work.review(
                    "The " + guard.kind().toLowerCase(Locale.ROOT) + " " + guard.name() + " does not come along.",
                    "Let nobody read this until it has its policy in BigQuery.");
        });
        if (guards.stream().anyMatch(guard -> guard.kind().equals("TAG"))) {
            work.review(
                    "Its tags do not come along, nor any masking policy that they carry.",
                    "Give the columns policy tags.");
        }
    }

    private String column(Ddl.ColumnDef column) {
        Type type = Type.of(column.type());
        if (column.identity()) {
            work.review(
                    column.name() + " numbers its rows by itself, which BigQuery cannot.",
                    "Give it GENERATE_UUID(), or number the rows in each INSERT.");
        }
        if (column.collation() != null && !column.collation().isEmpty()) {
            work.review(
                    column.name() + " has a collation.",
                    "BigQuery has only und:ci. Add that if it orders and compares as you need.");
        }
        if ("".equals(type.zone())) {
            work.assume(
                    "A TIMESTAMP keeps the instant of a TIMESTAMP_TZ, and not its offset.",
                    "Add a column for the offset where it matters.");
        }
        return work.column(column.name()) + " " + declared(column.type()) + initial(column, type)
                + (column.notNull() ? " NOT NULL" : "")
                + (column.comment() == null ? "" : " OPTIONS (description = " + Spelling.text(column.comment()) + ")");
    }

    /** With its scale, BigQuery rounds what is stored as Snowflake does. */
    String declared(TypeName name) {
        Type type = Type.of(name);
        if (type.is(Type.Kind.OTHER) || type.is(Type.Kind.GEOMETRY) || !type.isKnown()) {
            work.review(
                    "BigQuery has no type " + name.text() + ".",
                    "Use GEOGRAPHY for what lies on the globe, and JSON or BYTES for the rest.");
        }
        return type.isDecimal() ? type.sql() + "(" + name.sizes().get(0) + ", " + type.scale() + ")" : type.sql();
    }

    private String initial(Ddl.ColumnDef column, Type type) {
        if (column.defaultText() == null) {
            return "";
        }
        Script.Return given = (Script.Return)
                SqlParser.value(column.defaultText(), work.at).steps().get(0).command();
        Sql value = work.casts.coerce(work.expressions.value(requireNonNull(given.value()), new Scope(null)), type);
        return value.is(Type.Kind.NULL) ? "" : " DEFAULT " + value.plain();
    }

    /** Only speed depends on it, so what BigQuery cannot cluster by is left out. */
    private String clustering(Ddl.Layout layout, Shape shape) {
        List<String> columns = layout.clusterBy().stream()
                .flatMap(text -> SqlParser.expression(text, Dialect.SNOWFLAKE) instanceof Expr.Column column
                        ? Stream.of(column.name().last())
                        : Stream.empty())
                .filter(name -> !requireNonNullElse(shape.typeOf(name), Type.UNKNOWN)
                        .sql()
                        .matches("FLOAT64|BYTES|TIME|JSON|ARRAY.*"))
                .limit(MOST_CLUSTER_COLUMNS)
                .map(work::column)
                .toList();
        if (columns.size() < layout.clusterBy().size()) {
            work.assume(
                    "Part of the clustering key is left out.",
                    "Partition by its date, or cluster by up to four plain columns.");
        }
        return columns.isEmpty() ? "" : "\nCLUSTER BY " + String.join(", ", columns);
    }

    static String description(Map<String, Expr> options) {
        return options.get("COMMENT") instanceof Expr.Literal text
                ? "\nOPTIONS (description = " + Spelling.text(text.text()) + ")"
                : "";
    }

    /** A view gives what a dynamic table or a materialized view would once refreshed, and takes every query. */
    String view(Ddl.CreateView create) {
        Name name = create.header().name();
        Set<String> modifiers = create.header().modifiers();
        if (modifiers.contains("DYNAMIC") || modifiers.contains("MATERIALIZED")) {
            work.assume(
                    "It has become a view, which is computed and billed at each read.",
                    "If it is read often, make it a materialized view or an incremental model.");
        }
        if (modifiers.contains("SECURE")) {
            work.assume(
                    "Its readers can see a view's definition in BigQuery.",
                    "Authorize the view on its tables' dataset, so that they need no right to those.");
        }
        if (modifiers.contains("TEMP")) {
            work.review("BigQuery has no temporary views.", "Use a common table or a temporary table.");
        }
        guards(create.layout().guards());
        String head = head("VIEW", create.header(), work.object(name));
        List<String> home = work.home;
        work.home = schemaOf(name);
        Queries.Rows rows = work.queries.query(
                create.query(),
                new Scope(null),
                create.columns().isEmpty() ? Queries.Wanted.NAMED : Queries.Wanted.ANY);
        work.home = home;
        work.catalog.define(
                name,
                new Catalog.Table(
                        stored(
                                create.columns().isEmpty()
                                        ? rows.shape()
                                        : rows.shape().renamed(create.columns())),
                        false));
        return head
                + (create.columns().isEmpty()
                        ? ""
                        : " ("
                                + Spelling.list(create.columns().stream()
                                        .map(work::column)
                                        .toList()) + ")")
                + description(create.layout().options()) + " AS\n" + rows.text();
    }

    String schema(Ddl.CreateObject create) {
        if (create.header().orReplace()) {
            work.review("BigQuery cannot replace a dataset.", "Drop it with CASCADE first, if that is meant.");
        }
        work.schema = create.header().name().parts();
        return "CREATE SCHEMA "
                + (create.header().ifNotExists() || create.header().orReplace() ? "IF NOT EXISTS " : "")
                + work.dataset(work.schema) + "\nOPTIONS (is_case_insensitive = TRUE)";
    }

    /** Null for a kind that BigQuery does not have. */
    @Nullable
    String drop(Ddl.Drop drop) {
        String exists = drop.ifExists() ? " IF EXISTS " : " ";
        return switch (drop.kind()) {
            case "TABLE", "VIEW", "FUNCTION", "PROCEDURE" -> "DROP " + drop.kind() + exists + work.object(drop.name());
            case "DYNAMIC TABLE", "MATERIALIZED VIEW" -> "DROP VIEW" + exists + work.object(drop.name());
            case "SCHEMA" -> "DROP SCHEMA" + exists + work.dataset(drop.name().parts()) + " CASCADE";
            default -> null;
        };
    }

    /** Null for a change that BigQuery does not have. */
    @Nullable
    String alter(Ddl.Alter alter) {
        List<String> changes = alter.kind().equals("TABLE")
                ? alter.changes().stream().map(this::change).toList()
                : List.of("");
        if (changes.isEmpty() || changes.contains("")) {
            return null;
        }
        String head = "ALTER TABLE " + (alter.ifExists() ? "IF EXISTS " : "") + work.object(alter.name());
        boolean temporary = work.catalog.table(alter.name()) instanceof Catalog.Table table && table.temporary();
        work.catalog.define(alter.name(), new Catalog.Table(Shape.OPEN, temporary));
        work.writes.add(alter.name());
        return head + Spelling.clause(changes);
    }

    private String change(Ddl.Change change) {
        if (change instanceof Ddl.AddColumn add) {
            guards(add.column().guards());
            if (add.column().defaultText() != null || add.column().notNull()) {
                work.review(
                        "BigQuery adds a column only as NULL in every row.",
                        "Add it, set its default, and UPDATE the rows that are there.");
            }
            return "ADD COLUMN " + (add.ifNotExists() ? "IF NOT EXISTS " : "") + column(add.column());
        } else if (change instanceof Ddl.DropColumn drop) {
            return "DROP COLUMN " + (drop.ifExists() ? "IF EXISTS " : "") + work.column(drop.name());
        } else if (change instanceof Ddl.RenameColumn rename) {
            return "RENAME COLUMN " + work.column(rename.from()) + " TO " + work.column(rename.to());
        } else if (change instanceof Ddl.RetypeColumn retype) {
            return "ALTER COLUMN " + work.column(retype.name()) + " SET DATA TYPE " + declared(retype.type());
        } else if (change instanceof Ddl.SetNullable set && set.nullable()) {
            return "ALTER COLUMN " + work.column(set.name()) + " DROP NOT NULL";
        } else if (change instanceof Ddl.SetOptions set
                && set.options().keySet().equals(Set.of("COMMENT"))) {
            return "SET " + description(set.options()).strip();
        }
        return change instanceof Ddl.Rename rename
                ? "RENAME TO " + Spelling.name(rename.to().last())
                : "";
    }
}
