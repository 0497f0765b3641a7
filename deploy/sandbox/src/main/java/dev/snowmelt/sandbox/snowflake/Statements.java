package dev.snowmelt.sandbox.snowflake;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.compile.Writer;
import dev.snowmelt.sandbox.http.Hooks;
import dev.snowmelt.sandbox.snowflake.sql.SnowflakeTypes;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Transaction;
import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Dml;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutorService;

/** Runs one Snowflake statement in a session. */
final class Statements {
    private static final int SELECT = 0x1000;
    private static final int INSERT = 0x3100;
    private static final int UPDATE = 0x3200;
    private static final int DELETE = 0x3300;
    private static final int MERGE = 0x3400;
    private static final int UNLOAD = 0x3700;
    private static final int SHOW = 0x4400;
    private static final int DDL = 0x6000;

    private final Account account;
    private final Collection<Session> sessions;
    private final Hooks hooks;
    private final TaskRuns tasks;

    /** @param type Snowflake's id for the kind of statement, which tells the driver whether it has rows */
    record Outcome(int type, Result result) {}

    Statements(Account account, Collection<Session> sessions, Hooks hooks, ExecutorService workers) {
        this.account = account;
        this.sessions = sessions;
        this.hooks = hooks;
        tasks = new TaskRuns(
                account,
                hooks,
                workers,
                (session, command) ->
                        run(session, command, UUID.randomUUID().toString()).result());
    }

    TaskRuns tasks() {
        return tasks;
    }

    Outcome run(Session session, Command command, String queryId) {
        // A block is no transaction: it ends at its first failure, and what came before stays.
        if (command instanceof Command.Block block) {
            block.commands().forEach(inner -> run(session, inner, queryId));
            return new Outcome(SELECT, Result.ofTexts(List.of("anonymous block"), List.of(Result.row((Object) null))));
        }
        if (command instanceof Command.Transaction control) {
            if (control != Command.Transaction.BEGIN) {
                session.end(control == Command.Transaction.COMMIT);
            } else if (session.transaction == null) {
                session.transaction = new Transaction(account.store(), false);
            }
            return done();
        }
        // DDL commits the open transaction, and is one of its own.
        if (command instanceof Ddl || command instanceof Command.Grant || command instanceof Command.GrantRole) {
            session.end(true);
        } else if (command instanceof Dml
                && session.transaction == null
                && session.parameter("AUTOCOMMIT").equalsIgnoreCase("false")) {
            session.transaction = new Transaction(account.store(), false);
        }
        Transaction open = session.transaction;
        try (Transaction own = open == null ? new Transaction(account.store(), false) : null) {
            Transaction transaction = requireNonNullElse(open, own);
            Reading reading = new Reading(account, session, transaction);
            Outcome outcome = hooks.during(
                    "snowflake statements", () -> execute(session, transaction, reading, command, queryId));
            if (!reading.heaps().isEmpty() || command instanceof Dml) {
                hooks.count("snowflake warehouse statements", 1);
                hooks.count("snowflake bytes scanned", reading.bytesScanned());
                account.usage()
                        .record(
                                queryId,
                                session,
                                reading,
                                command instanceof Dml dml
                                        ? Set.of(session.resolve(dml.target().name()))
                                        : Set.of());
            }
            if (command instanceof Dml || command instanceof Command.Unload) {
                if (own == null) {
                    reading.consumeStreams();
                } else {
                    own.commit(reading::consumeStreams);
                }
            }
            return outcome;
        }
    }

    private Outcome execute(
            Session session, Transaction transaction, Reading reading, Command command, String queryId) {
        Listings listings = new Listings(account, session, sessions);
        Routines routines = new Routines(account, session);
        if (command instanceof Command.Select select) {
            return new Outcome(
                    SELECT, Result.of(account.store().duck(), reading.query(select.query()), reading.rules()::wire));
        } else if (command instanceof Dml dml) {
            return write(session, transaction, reading, dml);
        } else if (command instanceof Command.Unload unload) {
            return new Outcome(
                    UNLOAD,
                    new Unloading(account, reading)
                            .unload(
                                    account.get(Account.Stage.class, session.resolve(unload.stage())),
                                    unload,
                                    queryId));
        } else if (command instanceof Command.Show show) {
            return new Outcome(SHOW, listings.show(show));
        } else if (command instanceof Command.Describe describe) {
            return new Outcome(SHOW, account.ledger().atomically(() -> listings.describe(describe.table(), reading)));
        } else if (command instanceof Command.Grant grant) {
            transaction.commit(() -> new Granting(account, session).privileges(grant));
        } else if (command instanceof Command.GrantRole grant) {
            transaction.commit(() -> new Granting(account, session).role(grant));
        } else if (command instanceof Command.Use use) {
            use(session, use);
        } else if (command instanceof Command.AlterSession alter) {
            alter.parameters().keySet().forEach(name -> session.set(name, Options.text(alter.parameters(), name, "")));
        } else if (command instanceof Command.ExecuteTask execute) {
            tasks.start(routines.get("TASK", session.resolve(execute.task()), "OPERATE"));
        } else if (command instanceof Ddl.CreateRoutine create) {
            transaction.commit(() -> routines.create(create));
        } else if (command instanceof Ddl.Drop drop && Routines.isKind(drop.kind())) {
            transaction.commit(() -> routines.drop(drop));
        } else if (command instanceof Ddl.Alter alter
                && (Routines.isKind(alter.kind())
                        || alter.changes().stream().anyMatch(Ddl.SetRunning.class::isInstance))) {
            transaction.commit(() -> routines.alter(alter));
        } else if (command instanceof Ddl.Alter alter) {
            new Alterations(account, session, transaction, reading).alter(alter);
        } else {
            define(new Definitions(account, session, transaction, reading), command);
        }
        return done();
    }

    private static void define(Definitions definitions, Command command) {
        if (command instanceof Ddl.CreateTable create) {
            definitions.createTable(create);
        } else if (command instanceof Ddl.CreateView create) {
            definitions.createView(create);
        } else if (command instanceof Ddl.CreateStream create) {
            definitions.createStream(create);
        } else if (command instanceof Ddl.CreatePolicy create) {
            definitions.createPolicy(create);
        } else if (command instanceof Ddl.CreateFunction create) {
            definitions.createCode(create);
        } else if (command instanceof Ddl.CreateObject create) {
            definitions.createObject(create);
        } else if (command instanceof Ddl.Drop drop) {
            definitions.drop(drop);
        } else {
            throw Failure.unsupported("variables");
        }
    }

    /** Rights are checked once, at the start: a REVOKE stops neither a running statement nor its commit. */
    private Outcome write(Session session, Transaction transaction, Reading reading, Dml dml) {
        ObjectName name = session.resolve(dml.target().name());
        List<String> privileges = dml instanceof Dml.Merge merge
                ? merge.cases().stream().map(when -> when.effect().name()).toList()
                : dml instanceof Dml.Insert insert && insert.overwrite()
                        ? List.of("INSERT", "DELETE")
                        : List.of(dml.getClass().getSimpleName().toUpperCase(Locale.ROOT));
        SnowTable table = privileges.stream()
                .map(privilege -> account.table(name, session.role, privilege))
                .toList()
                .get(0);
        Heap heap = transaction.hold(account.heap(table).id(), name.toString());
        Writer.Counts counts =
                new Writer(account.store(), transaction, reading.compiler(), heap, written -> {}).run(dml);
        Map<String, Long> columns = new LinkedHashMap<>();
        if (privileges.contains("INSERT")) {
            columns.put("number of rows inserted", counts.inserted());
        }
        if (privileges.contains("UPDATE")) {
            columns.put("number of rows updated", counts.updated());
        }
        if (privileges.contains("DELETE") && !(dml instanceof Dml.Insert)) {
            columns.put("number of rows deleted", counts.deleted());
        }
        if (columns.isEmpty()) {
            return done();
        }
        return new Outcome(
                dml instanceof Dml.Insert
                        ? INSERT
                        : dml instanceof Dml.Update ? UPDATE : dml instanceof Dml.Delete ? DELETE : MERGE,
                new Result(
                        columns.keySet().stream()
                                .map(column -> new Rel.Field(column, SnowflakeTypes.COUNT, false))
                                .toList(),
                        List.of(Result.row(columns.values().toArray()))));
    }

    private void use(Session session, Command.Use use) {
        switch (use.kind()) {
            case "ROLE" ->
                session.role = account.roles().role(use.name().last()).name();
            case "WAREHOUSE" -> {}
            default -> {
                List<String> name =
                        use.kind().equals("DATABASE") && use.name().parts().size() == 1
                                ? List.of(use.name().last(), "PUBLIC")
                                : session.resolveSchema(use.name());
                Account.SnowSchema schema = account.schema(name.get(0), name.get(1));
                session.database = schema.database();
                session.schema = schema.name();
            }
        }
    }

    private static Outcome done() {
        return new Outcome(
                DDL, Result.ofTexts(List.of("status"), List.of(Result.row("Statement executed successfully."))));
    }
}
