package dev.snowmelt.sandbox.snowflake;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Ledger;
import dev.snowmelt.sandbox.store.Transaction;
import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SHOW and DESCRIBE. */
final class Listings {
    private static final int MAX_ROWS = 10_000;

    private final Account account;
    private final Session session;
    private final Collection<Session> sessions;

    Listings(Account account, Session session, Collection<Session> sessions) {
        this.account = account;
        this.session = session;
        this.sessions = sessions;
    }

    Result describe(Name name, Reading reading) {
        SnowTable table = account.table(session.resolve(name), session.role);
        return Result.ofTexts(
                List.of("name", "type", "kind", "null?", "default", "primary key"),
                InformationSchema.columnsOf(table, account, reading).stream()
                        .map(column -> Result.row(
                                column.name(),
                                column.declared(),
                                "COLUMN",
                                flag(!column.notNull()),
                                column.initial(),
                                flag(table.query() == null
                                        && table.settings().key().contains(column.name()))))
                        .toList());
    }

    Result show(Command.Show show) {
        Name scope = show.scope();
        return switch (show.what()) {
            case "TABLES", "TABLES IN SCHEMA" -> tables(show, table -> table.kind() != SnowTable.Kind.VIEW);
            case "DYNAMIC TABLES", "DYNAMIC TABLES IN SCHEMA", "DYNAMIC TABLES IN ACCOUNT" ->
                tables(show, table -> table.kind() == SnowTable.Kind.DYNAMIC);
            case "TASKS", "TASKS IN SCHEMA", "TASKS IN ACCOUNT" -> routines(show, "TASK");
            case "PIPES", "PIPES IN SCHEMA", "PIPES IN ACCOUNT" -> routines(show, "PIPE");
            case "VIEWS", "VIEWS IN SCHEMA", "VIEWS IN DATABASE" ->
                tables(show, table -> table.kind() == SnowTable.Kind.VIEW);
            case "OBJECTS", "OBJECTS IN SCHEMA" -> tables(show, table -> true);
            case "STREAMS", "STREAMS IN SCHEMA", "STREAMS IN ACCOUNT" -> streams(show);
            case "STAGES IN SCHEMA" ->
                Result.ofTexts(
                        List.of("name", "database_name", "schema_name"),
                        account.ledger()
                                .all(Account.Stage.class, keyPrefix(show))
                                .map(stage -> Result.row(
                                        stage.name().name(),
                                        stage.name().database(),
                                        stage.name().schema()))
                                .toList());
            case "SCHEMAS", "SCHEMAS IN DATABASE" -> schemas(show, scope == null ? session.database : scope.last());
            case "TRANSACTIONS", "TRANSACTIONS IN ACCOUNT" ->
                transactions(show.what().endsWith("ACCOUNT"));
            case "GRANTS ON TABLE" -> grantsOn(session.resolve(requireNonNull(scope)));
            case "FUTURE GRANTS IN SCHEMA" ->
                Result.ofTexts(
                        List.of("privilege", "grant_on", "grant_to", "grantee_name", "grant_option"),
                        Roles.TYPES.stream()
                                .flatMap(type -> account.roles().on(Roles.futureKey(schemaKey(scope), type)).stream()
                                        .map(grant -> Result.row(
                                                grant.privilege(),
                                                type,
                                                grant.kind(),
                                                grant.grantee(),
                                                grant.grantOption())))
                                .toList());
            case "GRANTS TO ROLE" ->
                grantsTo(account.roles().role(requireNonNull(scope).last()));
            case "GRANTS OF ROLE" ->
                holders(account.roles().role(requireNonNull(scope).last()).name());
            default -> throw Failure.unsupported("SHOW " + show.what());
        };
    }

    private Result tables(Command.Show show, Predicate<SnowTable> which) {
        Stream<SnowTable> tables = page(
                show,
                account.ledger()
                        .all(SnowTable.class, keyPrefix(show))
                        .filter(which)
                        .filter(table -> account.roles().isShown(session.role, table.rightsKey())),
                table -> table.name().name());
        return Result.ofTexts(
                List.of(
                        "created_on",
                        "name",
                        "database_name",
                        "schema_name",
                        "kind",
                        "cluster_by",
                        "rows",
                        "bytes",
                        "owner",
                        "retention_time",
                        "change_tracking",
                        "is_dynamic",
                        "text",
                        "scheduling_state"),
                tables.map(table -> {
                            SnowTable.Settings settings = table.settings();
                            Heap heap = table.query() == null && show.what().startsWith("TABLES")
                                    ? account.heap(table)
                                    : null;

                            return Result.row(
                                    InformationSchema.time(table.id()),
                                    table.name().name(),
                                    table.name().database(),
                                    table.name().schema(),
                                    table.kind() == SnowTable.Kind.DYNAMIC ? "TABLE" : table.kind(),
                                    settings.clusterBy().isEmpty()
                                            ? ""
                                            : "LINEAR(" + String.join(", ", settings.clusterBy()) + ")",
                                    heap == null ? null : account.store().count(heap),
                                    heap == null ? null : account.store().bytes(heap),
                                    account.roles().owner(table),
                                    table.query() == null ? settings.retentionDays() : 0,
                                    settings.trackedSince() == null ? "OFF" : "ON",
                                    flag(table.kind() == SnowTable.Kind.DYNAMIC),
                                    table.query(),
                                    account.ledger()
                                                    .get(Routines.Suspended.class, "" + table.id())
                                                    .isPresent()
                                            ? "SUSPENDED"
                                            : "ACTIVE");
                        })
                        .toList());
    }

    /** A pipe's state is not listed. */
    private Result routines(Command.Show show, String kind) {
        return Result.ofTexts(
                List.of("name", "database_name", "schema_name", "state", "predecessors", "condition", "definition"),
                page(
                                show,
                                Routines.all(account, kind, keyPrefix(show))
                                        .filter(routine -> account.roles().isShown(session.role, routine.key())),
                                routine -> routine.name().name())
                        .map(routine -> Result.row(
                                routine.name().name(),
                                routine.name().database(),
                                routine.name().schema(),
                                kind.equals("PIPE") ? null : routine.running() ? "started" : "suspended",
                                Ledger.JSON.valueToTree(routine.after().stream()
                                        .map(ObjectName::toString)
                                        .toList()),
                                routine.condition(),
                                routine.body()))
                        .toList());
    }

    private Result streams(Command.Show show) {
        return Result.ofTexts(
                List.of("name", "database_name", "schema_name", "table_name", "stale", "stale_after", "mode"),
                page(
                                show,
                                account.ledger().all(Account.SnowStream.class, keyPrefix(show)),
                                stream -> stream.name().name())
                        .map(stream -> Result.row(
                                stream.name().name(),
                                stream.name().database(),
                                stream.name().schema(),
                                account.find(stream.table())
                                        .filter(table -> account.roles().sees(session.role, table))
                                        .map(table -> table.name().toString())
                                        .orElse("No privilege or table dropped"),
                                account.isStale(stream),
                                account.find(stream.table())
                                        .map(table -> InformationSchema.time(account.staleAfter(stream, table)))
                                        .orElse(null),
                                "DEFAULT"))
                        .toList());
    }

    private Result schemas(Command.Show show, String database) {
        List<Account.SnowSchema> schemas = account.ledger()
                .all(Account.SnowSchema.class, ObjectName.keyOf(database))
                .toList();
        if (schemas.isEmpty()) {
            throw Account.missing("Database", database);
        }
        return Result.ofTexts(
                List.of("name", "database_name"),
                page(show, schemas.stream(), Account.SnowSchema::name)
                        .map(schema -> Result.row(schema.name(), database))
                        .toList());
    }

    private Result transactions(boolean inAccount) {
        if (inAccount && !account.roles().active(session.role).contains("ACCOUNTADMIN")) {
            throw new Failure(
                    Failure.Kind.DENIED, "SQL access control error:\nInsufficient privileges to operate on account");
        }
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (Session other : sessions) {
            Transaction open = other.transaction;
            if (open != null && (inAccount || other.user.equals(session.user))) {
                rows.add(Result.row(
                        open.begunMicros(),
                        other.user,
                        other.id,
                        InformationSchema.time(open.begunMicros()),
                        "running"));
            }
        }
        return Result.ofTexts(List.of("id", "user", "session", "started_on", "state"), rows);
    }

    private Result grantsOn(ObjectName name) {
        SnowTable table = account.roles().managesGrants(session.role)
                ? account.get(SnowTable.class, name)
                : account.table(name, session.role);
        return Result.ofTexts(
                List.of("privilege", "granted_on", "name", "granted_to", "grantee_name", "grant_option"),
                account.roles().on(table.rightsKey()).stream()
                        .sorted(Comparator.comparing(Roles.Grant::grantee).thenComparing(Roles.Grant::privilege))
                        .map(grant -> Result.row(
                                grant.privilege(), "TABLE", name, grant.kind(), grant.grantee(), grant.grantOption()))
                        .toList());
    }

    private Result grantsTo(Roles.Role role) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        role.inherits().forEach(other -> rows.add(Result.row("USAGE", "ROLE", other)));
        account.roles().on(Roles.ACCOUNT).stream()
                .filter(grant -> grant.grantee().equals(role.name()))
                .forEach(grant -> rows.add(Result.row(grant.privilege(), "ACCOUNT", "SANDBOX")));
        // What is not guarded here, every role holds through PUBLIC.
        if (role.name().equals("PUBLIC")) {
            rows.addAll(List.of(
                    Result.row("USAGE", "WAREHOUSE", "SANDBOX"),
                    Result.row("USAGE", "INTEGRATION", Account.INTEGRATION)));
            account.ledger()
                    .all(Account.SnowStream.class, "")
                    .forEach(stream -> rows.add(Result.row("SELECT", "STREAM", stream.name())));
            account.ledger().all(Account.SnowSchema.class, "").forEach(schema -> {
                rows.add(Result.row("USAGE", "DATABASE", schema.database()));
                Stream.of("USAGE", "CREATE TABLE", "CREATE STREAM", "CREATE STAGE")
                        .forEach(privilege ->
                                rows.add(Result.row(privilege, "SCHEMA", schema.database() + "." + schema.name())));
            });
        }
        BiConsumer<String, List<Object>> add = (key, object) -> account.roles().on(key).stream()
                .filter(grant -> grant.grantee().equals(role.name()))
                .forEach(grant -> rows.add(Result.row(grant.privilege(), object.get(0), object.get(1))));
        account.ledger()
                .all(SnowTable.class, "")
                .forEach(table -> add.accept(table.rightsKey(), List.of(Roles.typeOf(table), table.name())));
        account.ledger()
                .all(Routines.Routine.class, "")
                .forEach(routine -> add.accept(routine.key(), List.of(routine.kind(), routine.name())));
        return Result.ofTexts(List.of("privilege", "granted_on", "name"), rows);
    }

    private Result holders(String role) {
        return Result.ofTexts(
                List.of("role", "granted_to", "grantee_name"),
                account.ledger()
                        .all(Roles.Role.class, "")
                        .filter(other -> other.inherits().contains(role))
                        .map(other -> Result.row(role, "ROLE", other.name()))
                        .toList());
    }

    private String keyPrefix(Command.Show show) {
        if (show.what().endsWith("IN ACCOUNT")) {
            return "";
        }
        return show.what().endsWith("IN DATABASE")
                ? ObjectName.keyOf(requireNonNull(show.scope()).last())
                : schemaKey(show.scope()) + requireNonNullElse(show.startsWith(), "");
    }

    private String schemaKey(@Nullable Name scope) {
        List<String> name = scope == null ? List.of(session.database, session.schema) : session.resolveSchema(scope);
        Account.SnowSchema schema = account.schema(name.get(0), name.get(1));
        return ObjectName.keyOf(schema.database(), schema.name());
    }

    private static <T> Stream<T> page(Command.Show show, Stream<T> all, Function<T, String> name) {
        Pattern like = Pattern.compile(
                Pattern.quote(requireNonNullElse(show.like(), "%"))
                        .replace("%", "\\E.*\\Q")
                        .replace("_", "\\E.\\Q"),
                Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
        List<T> found = all.filter(item -> like.matcher(name.apply(item)).matches()
                        && (show.from() == null || name.apply(item).compareTo(show.from()) > 0))
                .limit(show.limit() == null ? MAX_ROWS + 1 : show.limit())
                .toList();
        if (found.size() > MAX_ROWS) {
            throw Failure.invalid(
                    "The result set size exceeded the max number of rows(10000) supported for SHOW statements.");
        }
        return found.stream();
    }

    private static String flag(boolean value) {
        return value ? "Y" : "N";
    }
}
