package dev.snowmelt.sandbox.snowflake;

import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Ledger;
import dev.snowmelt.sql.tree.Ddl;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tasks, pipes and the schedules of dynamic tables. A pipe has a state and loads nothing. */
final class Routines {
    private static final Pattern INTERVAL =
            Pattern.compile("(?i)\\s*(\\d{1,6})\\s*(s|seconds?|m|minutes?|h|hours?)\\s*");
    private static final int SHORTEST_SECONDS = 10;

    private final Account account;
    private final Session session;
    private final Roles roles;

    /** @param everySeconds 0 for one that has no schedule */
    record Routine(
            String kind,
            ObjectName name,
            boolean running,
            long everySeconds,
            List<ObjectName> after,
            @Nullable String condition,
            String body) {
        static String keyOf(String kind, ObjectName name) {
            return kind + " " + name.key();
        }

        String key() {
            return keyOf(kind, name);
        }
    }

    /** A dynamic table that is not refreshed. */
    record Suspended(long table) {}

    Routines(Account account, Session session) {
        this.account = account;
        this.session = session;
        roles = account.roles();
    }

    static boolean isKind(String kind) {
        return kind.equals("TASK") || kind.equals("PIPE");
    }

    static Stream<Routine> all(Account account, String kind, String keyPrefix) {
        return account.ledger().all(Routine.class, kind + " " + keyPrefix);
    }

    /** A task begins suspended, and a pipe running. */
    void create(Ddl.CreateRoutine create) {
        ObjectName name = session.resolve(create.header().name());
        account.schema(name.database(), name.schema());
        List<ObjectName> after = create.after().stream()
                .map(task -> get("TASK", session.resolve(task), Roles.OWNERSHIP).name())
                .toList();
        Routine routine = new Routine(
                create.kind(),
                name,
                create.kind().equals("PIPE"),
                seconds(Options.text(create.options(), "SCHEDULE", "")),
                after,
                create.condition(),
                create.body().text());
        if (create.header().orReplace()
                || account.ledger().get(Routine.class, routine.key()).isPresent()) {
            throw Failure.unsupported("replacing a task or a pipe; drop it first");
        }
        account.ledger()
                .commit(new Ledger.Changes()
                        .put(routine.key(), routine)
                        .put(
                                routine.key(),
                                new Roles.Rights(
                                        List.of(new Roles.Grant(Roles.OWNERSHIP, "ROLE", session.role, true)))));
    }

    void drop(Ddl.Drop drop) {
        ObjectName name = session.resolve(drop.name());
        if (!drop.ifExists()
                || account.ledger()
                        .get(Routine.class, Routine.keyOf(drop.kind(), name))
                        .isPresent()) {
            account.ledger()
                    .remove(
                            Routine.class,
                            get(drop.kind(), name, Roles.OWNERSHIP).key());
        }
    }

    /** A graph's other tasks can be changed only while its root is suspended. */
    void alter(Ddl.Alter alter) {
        ObjectName name = session.resolve(alter.name());
        boolean running = running(alter);
        if (alter.kind().equals("DYNAMIC TABLE")) {
            long id = account.table(name, session.role, "OPERATE").id();
            account.ledger()
                    .commit(
                            running
                                    ? new Ledger.Changes().remove(Suspended.class, "" + id)
                                    : new Ledger.Changes().put("" + id, new Suspended(id)));
            return;
        }
        Routine old = get(alter.kind(), name, "OPERATE");
        if (!old.after().isEmpty() && root(old).running()) {
            throw Failure.invalid("Unable to update graph with root task "
                    + root(old).name() + " since that root task is not suspended.");
        }
        account.ledger()
                .put(
                        old.key(),
                        new Routine(
                                old.kind(),
                                name,
                                running,
                                old.everySeconds(),
                                old.after(),
                                old.condition(),
                                old.body()));
    }

    Routine get(String kind, ObjectName name, String privilege) {
        Routine routine = account.ledger()
                .get(Routine.class, Routine.keyOf(kind, name))
                .filter(found -> roles.holdsAny(session.role, found.key()))
                .orElseThrow(() -> Account.missing(kind, name));
        if (!roles.may(session.role, routine.key(), privilege)) {
            throw new Failure(
                    Failure.Kind.DENIED,
                    "SQL access control error:\nInsufficient privileges to operate on " + kind.toLowerCase(Locale.ROOT)
                            + " '" + name.name() + "'");
        }
        return routine;
    }

    private Routine root(Routine task) {
        return task.after().stream()
                .flatMap(before -> account.ledger().get(Routine.class, Routine.keyOf("TASK", before)).stream())
                .findFirst()
                .map(this::root)
                .orElse(task);
    }

    private static boolean running(Ddl.Alter alter) {
        Ddl.Change change = alter.changes().get(0);
        if (alter.kind().equals("PIPE")
                && change instanceof Ddl.SetOptions set
                && set.options().containsKey("PIPE_EXECUTION_PAUSED")) {
            return !Options.flag(set.options(), "PIPE_EXECUTION_PAUSED");
        }
        if (!alter.kind().equals("PIPE") && change instanceof Ddl.SetRunning set) {
            return set.running();
        }
        throw Failure.unsupported("this change of a " + alter.kind());
    }

    private static long seconds(String schedule) {
        Matcher interval = INTERVAL.matcher(schedule);
        if (!interval.matches()) {
            if (schedule.isEmpty()) {
                return 0;
            }
            throw Failure.unsupported("schedules other than a number of seconds, minutes or hours");
        }
        long seconds = Long.parseLong(interval.group(1))
                * (long) Math.pow(
                        60,
                        "smh".indexOf(Character.toLowerCase(interval.group(2).charAt(0))));
        if (seconds < SHORTEST_SECONDS) {
            throw Failure.invalid("A task cannot be scheduled more often than every " + SHORTEST_SECONDS + " seconds.");
        }
        return seconds;
    }
}
