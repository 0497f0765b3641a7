package dev.snowmelt.sandbox.snowflake;

import dev.snowmelt.sandbox.compile.Arguments;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.snowflake.sql.SnowflakeTypes;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views and table functions of INFORMATION_SCHEMA. */
final class InformationSchema {
    private final Account account;
    private final Session session;
    private final Reading reading;

    InformationSchema(Account account, Session session, Reading reading) {
        this.account = account;
        this.session = session;
        this.reading = reading;
    }

    Rel view(ObjectName name) {
        Stream<SnowTable> tables = account.visibleTables(ObjectName.keyOf(name.database()), session.role);
        return switch (name.name()) {
            case "TABLES" ->
                Rel.ofTexts(
                        List.of(
                                "TABLE_CATALOG",
                                "TABLE_SCHEMA",
                                "TABLE_NAME",
                                "TABLE_OWNER",
                                "TABLE_TYPE",
                                "CREATED",
                                "LAST_DDL"),
                        tables.map(table -> Result.row(
                                        name.database(),
                                        table.name().schema(),
                                        table.name().name(),
                                        account.roles().owner(table),
                                        table.kind() == SnowTable.Kind.VIEW ? "VIEW" : "BASE TABLE",
                                        time(table.id()),
                                        time(table.lastDdl())))
                                .toList());
            case "COLUMNS" ->
                Rel.ofTexts(
                                List.of(
                                        "TABLE_CATALOG",
                                        "TABLE_SCHEMA",
                                        "TABLE_NAME",
                                        "COLUMN_NAME",
                                        "ORDINAL_POSITION",
                                        "IS_NULLABLE",
                                        "DATA_TYPE"),
                                tables.flatMap(this::columns).toList())
                        .map(column -> column.name().equals("ORDINAL_POSITION")
                                ? new Rel.Output(
                                        column.name(), reading.rules().cast(column.value(), SnowflakeTypes.COUNT))
                                : column);
            default -> throw Failure.unsupported("INFORMATION_SCHEMA." + name.name());
        };
    }

    /** Policies are listed only to the table's owner, so an empty answer proves nothing. */
    Rel function(Arguments call) {
        if (call.name().equals("CURRENT_TASK_GRAPHS")) {
            return reading.typed(Rel.ofTexts(
                    List.of("ROOT_TASK_NAME", "DATABASE_NAME", "SCHEMA_NAME", "STATE", "SCHEDULED_TIME"),
                    account.busyGraphs().stream()
                            .filter(root ->
                                    account.roles().holdsAny(session.role, Routines.Routine.keyOf("TASK", root)))
                            .map(root -> Result.row(
                                    root.name(),
                                    root.database(),
                                    root.schema(),
                                    "EXECUTING",
                                    time(reading.nowMicros())))
                            .toList()));
        }
        boolean policies = call.name().equals("POLICY_REFERENCES");
        if (!policies && !call.name().equals("TAG_REFERENCES_ALL_COLUMNS")) {
            throw Failure.unsupported("the table function " + call.name());
        }
        SnowTable table = account.table(
                session.resolve(call.constantOf(call.named("REF_ENTITY_NAME").orElseGet(() -> call.get(0)))),
                session.role);
        List<List<@Nullable String>> rows = reading.guardsOf(table).stream()
                .filter(guard -> guard.kind().equals("TAG") != policies
                        && (!policies || account.roles().may(session.role, table, Roles.OWNERSHIP)))
                .map(guard -> Result.row(
                        guard.name().name(),
                        guard.kind().replace(' ', '_'),
                        guard.columns().isEmpty() ? null : guard.columns().get(0)))
                .toList();
        return Rel.ofTexts(
                policies
                        ? List.of("POLICY_NAME", "POLICY_KIND", "REF_COLUMN_NAME")
                        : List.of("TAG_NAME", "DOMAIN", "COLUMN_NAME"),
                rows);
    }

    private Stream<List<@Nullable String>> columns(SnowTable table) {
        List<Heap.Column> columns = columnsOf(table, account, reading);
        return IntStream.range(0, columns.size())
                .mapToObj(i -> Result.row(
                        table.name().database(),
                        table.name().schema(),
                        table.name().name(),
                        columns.get(i).name(),
                        i + 1,
                        columns.get(i).notNull() ? "NO" : "YES",
                        columns.get(i).declared().replaceAll("[( ].*", "").replace("VARCHAR", "TEXT")));
    }

    static List<Heap.Column> columnsOf(SnowTable table, Account account, Reading reading) {
        return table.query() == null ? account.heap(table).columns() : columnsOf(reading.view(table));
    }

    static List<Heap.Column> columnsOf(Rel rows) {
        return rows.fields().stream()
                .map(field -> new Heap.Column(
                        field.name(),
                        SnowflakeTypes.storable(field.type()),
                        SnowflakeTypes.shown(SnowflakeTypes.storable(field.type()))))
                .toList();
    }

    static String time(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS).toString();
    }
}
