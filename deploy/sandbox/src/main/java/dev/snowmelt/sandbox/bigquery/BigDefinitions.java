package dev.snowmelt.sandbox.bigquery;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.sandbox.bigquery.sql.GoogleTypes;
import dev.snowmelt.sandbox.compile.Compiler;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Scope;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.compile.Writer;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Store;
import dev.snowmelt.sandbox.store.Transaction;
import dev.snowmelt.sandbox.store.Type;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Expr;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** GoogleSQL's CREATE, ALTER and DROP. */
final class BigDefinitions {
    private final Project project;
    private final Store store;
    private final Script script;
    private final Transaction transaction;
    private final Compiler compiler;

    BigDefinitions(Project project, Script script, Transaction transaction, Compiler compiler) {
        this.project = project;
        this.script = script;
        this.transaction = transaction;
        this.compiler = compiler;
        store = project.store();
    }

    void run(Ddl ddl, String location) {
        if (ddl instanceof Ddl.CreateTable create) {
            createTable(create);
        } else if (ddl instanceof Ddl.Alter alter && alter.kind().equals("TABLE")) {
            alter(alter);
        } else if (ddl instanceof Ddl.CreateObject create && create.kind().equals("SCHEMA")) {
            String name = create.header().name().last();
            transaction.commit(() -> {
                if (!create.header().ifNotExists() || project.findDataset(name).isEmpty()) {
                    project.createDataset(
                            name,
                            option(create.options(), "LOCATION", location),
                            option(create.options(), "IS_CASE_INSENSITIVE", "").equals("TRUE"));
                }
            });
        } else if (ddl instanceof Ddl.Drop drop && drop.kind().equals("TABLE")) {
            transaction.commit(() -> (drop.ifExists()
                            ? project.find(
                                    script.dataset(drop.name()), drop.name().last())
                            : Optional.of(script.table(drop.name())))
                    .ifPresent(project::drop));
        } else if (ddl instanceof Ddl.CreateView create) {
            script.query(compiler, create.query());
            script.usage().waive();
            transaction.commit(() -> new Serving(project)
                    .createView(script.dataset(create.header().name()), create));
        } else if (ddl instanceof Ddl.Drop drop && drop.kind().equals("VIEW")) {
            transaction.commit(() -> new Serving(project)
                    .dropView(script.dataset(drop.name()), drop.name().last(), drop.ifExists()));
        } else {
            throw Failure.unsupported("this DDL in GoogleSQL");
        }
    }

    private void createTable(Ddl.CreateTable create) {
        String dataset = project.dataset(script.dataset(create.header().name())).name();
        String name = create.header().name().last();
        if (!isFree(dataset, name, create.header())) {
            return;
        }
        Project.BigTable model =
                create.cloned() == null ? null : script.table(create.cloned().name());
        Project.Partitioning partitioning = model != null
                ? model.partitioning()
                : partitioning(create.layout().partitionBy());
        List<String> clustering =
                model != null ? model.clustering() : create.layout().clusterBy();
        LongFunction<Project.BigTable> table = heap -> new Project.BigTable(
                dataset, name, heap, store.nowMicros(), labels(create.layout().options()), partitioning, clustering);
        Heap heap = model == null
                ? contents(create, written -> Project.checkPartitions(table.apply(0), written))
                : store.ledger()
                        .atomically(() ->
                                store.cloneOf(store.heap(model.heap()), transaction.version(store.heap(model.heap()))));
        transaction.commit(() -> {
            if (isFree(dataset, name, create.header())) {
                project.countUpdate(table.apply(heap.id()), true);
                project.find(dataset, name).ifPresent(old -> store.drop(old.heap()));
                transaction.changes().put(project.key(dataset, name), table.apply(heap.id()));
            }
        });
    }

    Heap contents(Ddl.CreateTable create, Consumer<Writer.Written> check) {
        if (create.like() != null) {
            throw Failure.unsupported("CREATE TABLE LIKE in GoogleSQL");
        }
        Rel rows = create.query() == null ? null : script.query(compiler, create.query());
        List<Heap.Column> columns = create.columns().isEmpty()
                ? requireNonNull(rows).fields().stream()
                        .map(field -> column(field.name(), field.type().is(Type.Kind.NULL) ? Type.INT64 : field.type()))
                        .toList()
                : create.columns().stream().map(BigDefinitions::column).toList();
        Project.checkColumns(columns, create.layout().clusterBy());
        Heap heap = store.create(columns);
        if (rows != null) {
            new Writer(store, transaction, compiler, transaction.hold(heap.id(), ""), check).fill(rows);
        }
        return heap;
    }

    private boolean isFree(String dataset, String name, Ddl.Header header) {
        boolean taken = project.find(dataset, name).isPresent() && !header.orReplace();
        if (taken && !header.ifNotExists()) {
            throw new Failure(Failure.Kind.EXISTS, "Already Exists: Table " + Project.ID + ":" + dataset + "." + name);
        }
        return !taken;
    }

    private void alter(Ddl.Alter alter) {
        Project.BigTable found = script.table(alter.name());
        transaction.hold(found.heap(), found.toString());
        transaction.commit(() -> {
            Project.BigTable table = script.table(alter.name());
            project.countUpdate(table, true);
            alter.changes().forEach(change -> change(table, store.heap(table.heap()), change));
            project.save(table.changed(store.nowMicros(), table.labels(), table.clustering()));
        });
    }

    private void change(Project.BigTable table, Heap heap, Ddl.Change change) {
        Predicate<String> exists =
                name -> heap.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
        if (change instanceof Ddl.AddColumn add) {
            if (!add.ifNotExists() || !exists.test(add.column().name())) {
                Project.checkColumns(
                        Stream.concat(heap.columns().stream(), Stream.of(column(add.column())))
                                .toList(),
                        List.of());
                Heap.Column added = column(add.column());
                store.addColumn(heap, added, added.type().is(Type.Kind.LIST) ? "[]" : "NULL");
            }
        } else if (change instanceof Ddl.DropColumn drop) {
            if (!drop.ifExists() || exists.test(drop.name())) {
                store.save(heap.without(loose(table, heap, drop.name())));
            }
        } else if (change instanceof Ddl.RenameColumn rename) {
            Heap renamed = heap.replace(loose(table, heap, rename.from()).withName(rename.to()));
            Project.checkColumns(renamed.columns(), List.of());
            store.save(renamed);
        } else if (change instanceof Ddl.RetypeColumn retype) {
            Heap.Column column = loose(table, heap, retype.name());
            Val old = new Val("", column.type());
            Type type = compiler.rules()
                    .coerce(old, compiler.rules().storing(GoogleTypes.of(retype.type()), old))
                    .type();
            store.retype(heap, column, type, GoogleTypes.shown(type));
        } else {
            throw Failure.unsupported("this ALTER TABLE in GoogleSQL");
        }
    }

    /** Whether a clustering column can change its type is not documented, so here it cannot. */
    private static Heap.Column loose(Project.BigTable table, Heap heap, String name) {
        Heap.Column column = Writer.columnOf(heap, name, Scope.root(true));
        if (table.clustering().contains(column.name())
                || (table.partitioning() != null
                        && table.partitioning().column().equals(column.name()))) {
            throw Failure.invalid(
                    "Column " + name + " partitions or clusters the table, and cannot be dropped, renamed or retyped.");
        }
        return column;
    }

    private static Heap.Column column(Ddl.ColumnDef column) {
        return column(column.name(), GoogleTypes.of(column.type())).withNotNull(column.notNull());
    }

    static Heap.Column column(String name, Type type) {
        return new Heap.Column(name, type, GoogleTypes.shown(type));
    }

    private static Project.@Nullable Partitioning partitioning(@Nullable Expr by) {
        if (by == null) {
            return null;
        }
        List<Expr> parts = by instanceof Expr.Call call ? call.arguments() : List.of(by);
        List<String> words = parts.stream()
                .flatMap(part ->
                        part instanceof Expr.Column word ? Stream.of(word.name().last()) : Stream.empty())
                .toList();
        String grain = words.size() > 1 ? words.get(1).toUpperCase(Locale.ROOT) : "DAY";
        boolean dayOfDate = by instanceof Expr.Call call
                && call.function().last().equalsIgnoreCase("DATE_TRUNC")
                && grain.equals("DAY");
        if (words.size() != parts.size()
                || dayOfDate
                || !Set.of("HOUR", "DAY", "MONTH", "YEAR").contains(grain)) {
            throw Failure.invalid("This PARTITION BY expression is not one that BigQuery takes.");
        }
        return new Project.Partitioning(words.get(0), grain);
    }

    private static Map<String, String> labels(Map<String, Expr> options) {
        Map<String, String> labels = new TreeMap<>();
        if (options.get("LABELS") instanceof Expr.Array list) {
            for (Expr label : list.elements()) {
                if (label instanceof Expr.Tuple pair
                        && pair.items().get(0) instanceof Expr.Literal key
                        && pair.items().get(1) instanceof Expr.Literal value) {
                    labels.put(key.text(), value.text());
                }
            }
        }
        return labels;
    }

    private static String option(Map<String, Expr> options, String key, String otherwise) {
        return options.get(key) instanceof Expr.Literal literal ? literal.text() : otherwise;
    }
}
