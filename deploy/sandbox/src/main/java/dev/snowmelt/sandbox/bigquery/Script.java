package dev.snowmelt.sandbox.bigquery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sandbox.bigquery.sql.GoogleRules;
import dev.snowmelt.sandbox.bigquery.sql.GoogleTypes;
import dev.snowmelt.sandbox.compile.Compiler;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.compile.Writer;
import dev.snowmelt.sandbox.store.Duck;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Store;
import dev.snowmelt.sandbox.store.Transaction;
import dev.snowmelt.sandbox.store.Type;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlParser;
import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Dml;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.Relation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One query job: its statements in order, with their variables, temporary tables and transaction. */
final class Script implements GoogleRules.Environment, AutoCloseable {
    private static final String ROW_COUNT = "@@row_count";
    private static final int MAX_VIEW_DEPTH = 16;

    private final Project project;
    private final Store store;
    private final @Nullable String defaultDataset;
    private final String location;
    private final long now;
    private final Map<String, Val> variables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Long> temporary = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Usage usage;
    private Transaction transaction;
    private boolean explicit;
    private int viewDepth;

    /** @param affectedRows for a job that is one DML statement */
    record Outcome(
            String statementType, Result result, @Nullable Long affectedRows) {}

    Script(Project project, @Nullable String defaultDataset, String location) {
        this.project = project;
        this.defaultDataset = defaultDataset;
        this.location = location;
        store = project.store();
        now = store.nowMicros();
        usage = new Usage(store);
        transaction = new Transaction(store, false);
        variables.put(ROW_COUNT, Val.as(Type.INT64, "NULL"));
    }

    Outcome run(String sql) {
        List<Command> commands = SqlParser.script(sql, Dialect.GOOGLE_SQL);
        if (commands.stream()
                .dropWhile(Command.Declare.class::isInstance)
                .anyMatch(Command.Declare.class::isInstance)) {
            throw Failure.invalid("Variable declarations are allowed only at the start of a block or script.");
        }
        Outcome last = new Outcome("SCRIPT", Result.NONE, null);
        for (Command command : commands) {
            last = run(command);
            usage.settle();
            if (!explicit) {
                transaction.commit();
            }
        }
        return commands.size() == 1 ? last : new Outcome("SCRIPT", last.result(), null);
    }

    /** Compiles one query, alone or in a CREATE TABLE, and runs nothing. */
    Rel plan(String sql) {
        List<Command> commands = SqlParser.script(sql, Dialect.GOOGLE_SQL);
        Command only = commands.size() == 1 ? commands.get(0) : null;
        Query query = only instanceof Command.Select select
                ? select.query()
                : only instanceof Ddl.CreateTable create ? create.query() : null;
        if (query == null) {
            throw Failure.unsupported("a dry run or a cap on anything but one query");
        }
        return query(new Compiler(new GoogleRules(this)), query);
    }

    Usage usage() {
        return usage;
    }

    private Outcome run(Command command) {
        Compiler compiler = new Compiler(new GoogleRules(this));
        if (command instanceof Command.Select select) {
            return new Outcome(
                    "SELECT", Result.of(store.duck(), query(compiler, select.query()), GoogleRules::wire), null);
        } else if (command instanceof Dml dml) {
            long rows = write(compiler, dml);
            variables.put(ROW_COUNT, Val.as(Type.INT64, "%s", rows));
            return new Outcome(dml.getClass().getSimpleName().toUpperCase(Locale.ROOT), Result.NONE, rows);
        } else if (command instanceof Command.Transaction control) {
            control(control);
        } else if (command instanceof Command.Declare declare) {
            Val initial = declare.initial() == null ? Val.NULL : compiler.value(declare.initial());
            declare.names()
                    .forEach(name -> variables.put(
                            name,
                            Val.as(declare.type() == null ? initial.type() : GoogleTypes.of(declare.type()), "NULL")));
            declare.names()
                    .forEach(name ->
                            assign(compiler, List.of(name), Rel.select(List.of(new Rel.Output(name, initial)), "")));
        } else if (command instanceof Command.Assign assign) {
            assign(
                    compiler,
                    assign.names(),
                    assign.names().size() > 1 && assign.value() instanceof Expr.Subquery row
                            ? query(compiler, row.query())
                            : Rel.select(List.of(new Rel.Output("", compiler.value(assign.value()))), ""));
        } else if (command instanceof Ddl.CreateTable create
                && create.header().modifiers().contains("TEMP")) {
            temporary.put(
                    create.header().name().last(),
                    new BigDefinitions(project, this, transaction, compiler)
                            .contents(create, written -> {})
                            .id());
        } else if (command instanceof Command.GrantAccess grant && !explicit) {
            transaction.commit(() -> new Serving(project).grant(dataset(grant.object()), grant));
        } else if (command instanceof Ddl ddl && !explicit) {
            new BigDefinitions(project, this, transaction, compiler).run(ddl, location);
        } else {
            throw command instanceof Ddl
                    ? Failure.invalid("DDL statements are not supported in a transaction.")
                    : Failure.unsupported("this statement in GoogleSQL");
        }
        return new Outcome("DDL", Result.NONE, null);
    }

    Rel query(Compiler compiler, Query query) {
        return store.ledger().atomically(() -> compiler.query(query));
    }

    private void control(Command.Transaction control) {
        if (explicit == (control == Command.Transaction.BEGIN)) {
            throw Failure.invalid(
                    explicit ? "Nested transactions are not supported." : "There is no transaction to end.");
        }
        if (control == Command.Transaction.COMMIT) {
            transaction.commit();
        }
        transaction.close();
        explicit = control == Command.Transaction.BEGIN;
        transaction = new Transaction(store, explicit);
    }

    private long write(Compiler compiler, Dml dml) {
        Name name = dml.target().name();
        Long own = temporaryHeap(name);
        Project.BigTable table = own == null ? table(name) : null;
        Heap heap = transaction.hold(table == null ? requireNonNull(own) : table.heap(), name.toString());
        if (table != null) {
            usage.wrote(table.dataset(), table.name());
            if (!(dml instanceof Dml.Insert || dml instanceof Dml.Truncate)) {
                usage.read(
                        table,
                        heap,
                        share(
                                compiler,
                                table,
                                heap,
                                dml instanceof Dml.Delete delete && delete.using() == null ? delete.where() : null));
            }
        }
        return new Writer(store, transaction, compiler, heap, written -> {
                    if (table != null) {
                        Project.checkPartitions(table, written);
                        project.countUpdate(table, false);
                    }
                })
                .run(dml)
                .total();
    }

    private void assign(Compiler compiler, List<String> names, Rel row) {
        List<Rel.Output> values = row.columns("v");
        List<Val> typed = IntStream.range(0, names.size())
                .mapToObj(i -> {
                    Val old = variables.get(names.get(i));
                    if (old == null) {
                        throw Failure.invalid("Undeclared variable: " + names.get(i));
                    }
                    return compiler.rules()
                            .coerce(
                                    values.get(i).value(),
                                    compiler.rules()
                                            .storing(old.type(), values.get(i).value()));
                })
                .toList();
        List<List<@Nullable String>> rows = store.duck()
                .rows("SELECT "
                        + typed.stream().map(value -> value.sql() + "::VARCHAR").collect(joining(", ")) + " FROM ("
                        + row.sql() + ") AS v");
        for (int i = 0; i < names.size(); i++) {
            String text = rows.isEmpty() ? null : rows.get(0).get(i);
            variables.put(names.get(i), Val.as(typed.get(i).type(), "%s", text == null ? "NULL" : Duck.text(text)));
        }
    }

    @Override
    public Map<String, Val> variables() {
        return variables;
    }

    @Override
    public long nowMicros() {
        return now;
    }

    @Override
    public Rel table(Relation.Table reference, @Nullable Expr where, Compiler compiler) {
        List<String> parts = reference.name().parts();
        if (reference.asOf() != null) {
            throw Failure.unsupported("time travel in BigQuery");
        }
        if (parts.size() > 1 && parts.get(parts.size() - 2).equalsIgnoreCase("INFORMATION_SCHEMA")) {
            InformationSchema views = new InformationSchema(project, compiler);
            return reference.name().last().equals("JOBS") && parts.size() > 2
                    ? views.jobs(parts.get(parts.size() - 3), location)
                    : views.of(
                            project.dataset(dataset(new Name(
                                    parts.subList(0, parts.size() - 1),
                                    reference.name().at()))),
                            reference.name().last());
        }
        Long own = temporaryHeap(reference.name());
        Optional<Serving.BigView> view = own == null
                ? new Serving(project)
                        .view(dataset(reference.name()), reference.name().last())
                : Optional.empty();
        if (view.isPresent()) {
            if (++viewDepth > MAX_VIEW_DEPTH) {
                throw Failure.invalid("Views are nested more than " + MAX_VIEW_DEPTH + " deep.");
            }
            Rel rows = compiler.query(SqlParser.query(view.get().query(), Dialect.GOOGLE_SQL));
            viewDepth--;
            return rows;
        }
        Heap heap = store.heap(own != null ? own : table(reference.name()).heap());
        if (own == null) {
            Project.BigTable table = table(reference.name());
            usage.read(table, heap, share(compiler, table, heap, where));
        }
        return Rel.scan(heap, transaction.version(heap));
    }

    private double share(Compiler compiler, Project.BigTable table, Heap heap, @Nullable Expr where) {
        return new Pruning(store, compiler, variables.keySet()).share(table, heap, where);
    }

    Project.BigTable table(Name name) {
        return project.table(dataset(name), name.last());
    }

    /** The dataset of a table's name. */
    String dataset(Name name) {
        List<String> parts = name.parts();
        if (parts.size() > 2 && !parts.get(0).equals(Project.ID)) {
            throw new Failure(Failure.Kind.MISSING, "Not found: Project " + parts.get(0));
        }
        if (parts.size() == 1 && defaultDataset == null) {
            throw Failure.invalid("Table \"" + name + "\" must be qualified with a dataset (e.g. dataset.table).");
        }
        return parts.size() == 1 ? requireNonNull(defaultDataset) : parts.get(parts.size() - 2);
    }

    private @Nullable Long temporaryHeap(Name name) {
        return name.parts().size() == 1 ? temporary.get(name.last()) : null;
    }

    /** An error, or a missing COMMIT, rolls back. */
    @Override
    public void close() {
        transaction.close();
        temporary.values().forEach(store::drop);
    }
}
