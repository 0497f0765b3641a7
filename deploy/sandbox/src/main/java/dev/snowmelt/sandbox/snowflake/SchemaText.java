package dev.snowmelt.sandbox.snowflake;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.tree.Ddl;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** GET_DDL of a whole schema, with whole names. */
record SchemaText(Account account, Session session, Function<SnowTable, String> tableText) {
    /** A function or a procedure. It is kept and listed, and cannot be called. */
    record Code(ObjectName name, String text) {
        static Code of(ObjectName name, Ddl.CreateFunction create) {
            return new Code(
                    name,
                    "CREATE OR REPLACE " + create.kind() + " " + quoted(name) + columns(create.parameters())
                            + "\nRETURNS " + create.returns().text()
                            + (create.returns().name().equals("TABLE") ? " " + columns(create.table()) : "")
                            + "\nLANGUAGE " + create.language() + (create.strict() ? "\nSTRICT" : "")
                            + "\nAS '"
                            + create.body().text().replace("\\", "\\\\").replace("'", "''") + "';");
        }

        private static String columns(List<Ddl.ColumnDef> columns) {
            return columns.stream()
                    .map(column -> quoted(column.name()) + " " + column.type().text())
                    .collect(joining(", ", "(", ")"));
        }
    }

    String of(List<String> schema) {
        account.schema(schema.get(0), schema.get(1));
        String key = ObjectName.keyOf(schema.get(0), schema.get(1));
        Stream<String> streams = account.ledger()
                .all(Account.SnowStream.class, key)
                .flatMap(stream -> account.find(stream.table()).stream()
                        .map(table -> "create or replace stream " + quoted(stream.name()) + " on table "
                                + quoted(table.name()) + ";"));
        Stream<String> routines = Stream.of("TASK", "PIPE")
                .flatMap(kind -> Routines.all(account, kind, key))
                .filter(routine -> account.roles().isShown(session.role, routine.key()))
                .map(SchemaText::text);
        return Stream.of(
                        Stream.of("create or replace schema " + quoted(schema.get(0)) + "." + quoted(schema.get(1))
                                + ";"),
                        account.visibleTables(key, session.role).map(tableText),
                        account.ledger().all(Code.class, key).map(Code::text),
                        streams,
                        routines)
                .flatMap(Function.identity())
                .collect(joining("\n"));
    }

    private static String text(Routines.Routine routine) {
        return "create or replace " + routine.kind().toLowerCase(Locale.ROOT) + " " + quoted(routine.name())
                + (routine.everySeconds() == 0 ? "" : "\n\tschedule='" + routine.everySeconds() + " seconds'")
                + (routine.after().isEmpty()
                        ? ""
                        : routine.after().stream().map(SchemaText::quoted).collect(joining(", ", "\n\tafter ", "")))
                + (routine.condition() == null ? "" : "\n\twhen " + routine.condition())
                + "\n\tas " + routine.body() + ";";
    }

    static String quoted(ObjectName name) {
        return quoted(name.database()) + "." + quoted(name.schema()) + "." + quoted(name.name());
    }

    private static String quoted(String part) {
        return part.matches("[A-Z_][A-Z0-9_$]*") ? part : '"' + part.replace("\"", "\"\"") + '"';
    }
}
