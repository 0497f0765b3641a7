package dev.snowmelt.sandbox.snowflake;

import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.http.Hooks;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlException;
import dev.snowmelt.sql.SqlParser;
import dev.snowmelt.sql.tree.Command;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Runs task graphs in the background, each task with its owner's role. Suspending a root lets its run finish. */
final class TaskRuns {
    private final Account account;
    private final Hooks hooks;
    private final ExecutorService workers;
    private final BiFunction<Session, Command, Result> statements;
    private final Map<ObjectName, Instant> lastDue = new ConcurrentHashMap<>();

    TaskRuns(Account account, Hooks hooks, ExecutorService workers, BiFunction<Session, Command, Result> statements) {
        this.account = account;
        this.hooks = hooks;
        this.workers = workers;
        this.statements = statements;
    }

    /** An interval counts from when the task was resumed. */
    void runDue() {
        Instant now = Instant.now();
        Routines.all(account, "TASK", "")
                .filter(task -> task.everySeconds() > 0)
                .forEach(task -> {
                    if (!task.running()) {
                        lastDue.remove(task.name());
                    } else if (now.isAfter(
                            lastDue.computeIfAbsent(task.name(), name -> now).plusSeconds(task.everySeconds()))) {
                        lastDue.put(task.name(), now);
                        start(task);
                    }
                });
    }

    /** The root runs also if it is suspended. A graph never runs twice at once. */
    void start(Routines.Routine root) {
        if (!root.after().isEmpty()) {
            throw Failure.invalid("EXECUTE TASK can only be called on a root task.");
        }
        if (account.busyGraphs().add(root.name())) {
            workers.execute(() -> {
                try {
                    runGraph(root);
                } finally {
                    account.busyGraphs().remove(root.name());
                }
            });
        }
    }

    private void runGraph(Routines.Routine root) {
        Set<ObjectName> tried = new HashSet<>();
        Set<ObjectName> succeeded = new HashSet<>();
        for (Optional<Routines.Routine> next = Optional.of(root); next.isPresent(); ) {
            tried.add(next.get().name());
            if (succeeds(next.get())) {
                succeeded.add(next.get().name());
            }
            next = Routines.all(account, "TASK", "")
                    .filter(task -> task.running()
                            && !task.after().isEmpty()
                            && !tried.contains(task.name())
                            && succeeded.containsAll(task.after()))
                    .findFirst();
        }
    }

    private boolean succeeds(Routines.Routine task) {
        Session session = new Session(account.store().nowMicros(), "SYSTEM");
        session.role = account.roles().owner(task.key());
        session.database = task.name().database();
        session.schema = task.name().schema();
        Function<String, Result> run = sql -> statements.apply(
                session, SqlParser.script(sql, Dialect.SNOWFLAKE).get(0));
        try {
            if (task.condition() != null
                    && run.apply("SELECT 1 WHERE " + task.condition()).rows().isEmpty()) {
                return false;
            }
            var unused = run.apply(task.body());
            return true;
        } catch (Failure | SqlException e) {
            hooks.count("snowflake task failures", 1);
            return false;
        }
    }
}
