package dev.snowmelt.sandbox.snowflake;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.sandbox.compile.Arguments;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.snowflake.sql.SnowflakeTypes;
import dev.snowmelt.sandbox.store.Duck;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Type;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlParser;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that read the session or the catalog. They are worked out when the statement is compiled. */
final class SystemFunctions {
    private final Account account;
    private final Session session;
    private final Reading reading;

    SystemFunctions(Account account, Session session, Reading reading) {
        this.account = account;
        this.session = session;
        this.reading = reading;
    }

    @Nullable
    Val call(Arguments call) {
        return switch (call.name()) {
            case "CURRENT_ROLE" -> Val.text(session.role).computed();
            case "CURRENT_USER" -> Val.text(session.user).computed();
            case "CURRENT_DATABASE" -> Val.text(session.database).computed();
            case "CURRENT_SCHEMA" -> Val.text(session.schema).computed();
            case "IS_ROLE_IN_SESSION" ->
                Val.of(
                        Type.BOOL,
                        "%s IN (%s)",
                        call.text(0),
                        account.roles().active(session.role).stream()
                                .map(Duck::text)
                                .collect(joining(", ")));
            case "SYSTEM$STREAM_HAS_DATA" ->
                Val.of(
                        Type.BOOL,
                        "%s",
                        hasData(account.get(Account.SnowStream.class, session.resolve(call.constant(0)))));
            case "SYSTEM$LAST_CHANGE_COMMIT_TIME" ->
                Val.as(
                        SnowflakeTypes.number(38, 0),
                        "%s000",
                        lastChange(account.table(session.resolve(call.constant(0)), session.role)));
            case "SYSTEM$PIPE_STATUS" ->
                Val.text("{\"executionState\":\""
                        + (new Routines(account, session)
                                        .get("PIPE", session.resolve(call.constant(0)), "MONITOR")
                                        .running()
                                ? "RUNNING"
                                : "PAUSED")
                        + "\"}");
            // A statement cannot be stopped here, which a caller must allow for in Snowflake too.
            case "SYSTEM$CANCEL_QUERY" -> Val.text("Identified SQL statement is not currently executing.");
            case "GET_DDL" ->
                Val.text(
                        call.constant(0).equalsIgnoreCase("SCHEMA")
                                ? new SchemaText(account, session, this::ddl)
                                        .of(session.resolveSchema(SqlParser.name(call.constant(1), Dialect.SNOWFLAKE)))
                                : ddl(account.table(session.resolve(call.constant(1)), session.role)));
            default -> null;
        };
    }

    /** True also where the changes cancel out, which Snowflake allows. */
    private boolean hasData(Account.SnowStream stream) {
        return stream.initialRows()
                || account.find(stream.table())
                        .filter(table ->
                                account.store().version(account.heap(table)).number() == stream.offset())
                        .isEmpty();
    }

    private long lastChange(SnowTable table) {
        int before = reading.heaps().size();
        if (table.query() != null) {
            reading.view(table);
        }
        List<Heap> bases = reading.heaps().subList(before, reading.heaps().size());
        long last = (table.query() == null ? Stream.of(account.heap(table)) : bases.stream())
                .mapToLong(heap ->
                        Math.max(heap.id(), account.store().version(heap).atMicros()))
                .max()
                .orElse(table.id());
        bases.clear();
        return last;
    }

    /** A role that does not own the table is not told which policy or tag it has. */
    private String ddl(SnowTable table) {
        boolean owns = account.roles().may(session.role, table, Roles.OWNERSHIP);
        Function<List<String>, String> guardsOn = columns -> table.settings().guards().stream()
                .filter(guard -> (guard.kind().equals("ROW ACCESS POLICY")
                                || guard.columns().isEmpty())
                        ? columns.isEmpty()
                        : columns.equals(guard.columns().subList(0, 1)))
                .map(guard -> guard.kind().equals("TAG")
                        ? " WITH TAG (" + (owns ? guard.name() + "=''" : "UNKNOWN_TAG='#UNKNOWN_VALUE'") + ")"
                        : " WITH " + guard.kind() + " " + (owns ? guard.name() : "#UNKNOWN_POLICY"))
                .collect(joining());
        if (table.query() != null) {
            return "create or replace " + (table.kind() == SnowTable.Kind.DYNAMIC ? "dynamic table " : "view ")
                    + SchemaText.quoted(table.name()) + guardsOn.apply(List.of()) + " as " + table.query() + ";";
        }
        return account.heap(table).columns().stream()
                .map(column -> "\t\"" + column.name().replace("\"", "\"\"") + "\" " + column.declared()
                        + guardsOn.apply(List.of(column.name())))
                .collect(joining(
                        ",\n",
                        "create or replace TABLE " + SchemaText.quoted(table.name()) + " (\n",
                        "\n)" + guardsOn.apply(List.of()) + ";"));
    }
}
