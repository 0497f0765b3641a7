package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** ALTER, from after its first word. */
final class AlterParser {
    private final Cursor in;
    private final ExprParser expressions;
    private final ColumnParser columns;

    AlterParser(Cursor in, ExprParser expressions) {
        this.in = in;
        this.expressions = expressions;
        columns = new ColumnParser(in, expressions);
    }

    Command alter() {
        if (in.accept("SESSION", "SET")) {
            return new Command.AlterSession(expressions.options());
        }
        String kind = in.expectAny(DdlParser.KINDS);
        boolean ifExists = in.accept("IF", "EXISTS");
        Name name = in.name();
        String state = in.acceptAny("SUSPEND", "RESUME");
        if (state != null) {
            return new Ddl.Alter(kind, name, ifExists, List.of(new Ddl.SetRunning(state.equals("RESUME"))));
        }
        List<Ddl.Change> changes = new ArrayList<>();
        String verb = null;
        do {
            // Snowflake lets a list of columns share one verb.
            String given =
                    in.acceptAny("ADD", "DROP", "RENAME", "ALTER", "MODIFY", "SWAP WITH", "SET", "UNSET", "CLUSTER BY");
            verb = given == null ? verb : given;
            if (verb == null) {
                throw in.expected("ADD, DROP, RENAME, ALTER, SWAP WITH, SET, UNSET or CLUSTER BY");
            }
            changes.addAll(change(verb));
        } while (in.accept(","));
        return new Ddl.Alter(kind, name, ifExists, List.copyOf(changes));
    }

    private List<Ddl.Change> change(String verb) {
        return switch (verb) {
            case "ADD" -> add();
            case "DROP" -> List.of(drop());
            case "RENAME" -> List.of(rename());
            case "SWAP WITH" -> List.of(new Ddl.Swap(in.name()));
            case "CLUSTER BY" -> List.of(new Ddl.SetClusterKey(DdlParser.clusterKey(in, expressions)));
            case "SET" -> set();
            case "UNSET" -> List.of(unset(null));
            default -> column();
        };
    }

    private List<Ddl.Change> add() {
        List<String> key = new ArrayList<>();
        if (in.sees("ROW", "ACCESS")) {
            return guards(null);
        }
        if (columns.seesConstraint()) {
            columns.constraint(key);
            return key.isEmpty() ? List.of() : List.of(new Ddl.SetPrimaryKey(List.copyOf(key)));
        }
        in.accept("COLUMN");
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        Supplier<Ddl.Change> column = () -> new Ddl.AddColumn(columns.column(key), ifNotExists);
        return in.sees("(") ? in.parenthesized(() -> in.commas(column)) : List.of(column.get());
    }

    private Ddl.Change drop() {
        if (in.accept("PRIMARY", "KEY")) {
            return new Ddl.SetPrimaryKey(List.of());
        }
        if (in.accept("CLUSTERING", "KEY")) {
            return new Ddl.SetClusterKey(List.of());
        }
        if (in.sees("ROW", "ACCESS")) {
            return unset(null);
        }
        in.accept("COLUMN");
        boolean ifExists = in.accept("IF", "EXISTS");
        return new Ddl.DropColumn(in.identifier(), ifExists);
    }

    private Ddl.Change rename() {
        if (in.accept("TO")) {
            return new Ddl.Rename(in.name());
        }
        in.accept("COLUMN");
        String from = in.identifier();
        in.expect("TO");
        return new Ddl.RenameColumn(from, in.identifier());
    }

    private List<Ddl.Change> set() {
        if (in.accept("OPTIONS")) {
            return List.of(new Ddl.SetOptions(in.parenthesized(expressions::options)));
        }
        return in.peek(1).is("=") ? List.of(new Ddl.SetOptions(expressions.options())) : guards(null);
    }

    private List<Ddl.Change> column() {
        in.accept("COLUMN");
        String name = in.identifier();
        String nullability = in.acceptAny("DROP NOT NULL", "SET NOT NULL", "NOT NULL");
        if (nullability != null) {
            return List.of(new Ddl.SetNullable(name, nullability.startsWith("DROP")));
        }
        if (in.accept("UNSET")) {
            return List.of(unset(name));
        }
        if (in.acceptAny("SET DATA TYPE", "TYPE") == null && in.accept("SET")) {
            return guards(name);
        }
        return List.of(new Ddl.RetypeColumn(name, new TypeParser(in).type()));
    }

    private List<Ddl.Change> guards(@Nullable String column) {
        List<Ddl.Guard> guards = new ArrayList<>();
        if (!columns.guards(guards)) {
            throw in.expected("an option, a policy or a tag");
        }
        return guards.stream()
                .<Ddl.Change>map(guard -> new Ddl.SetGuard(column, guard))
                .toList();
    }

    private Ddl.Change unset(@Nullable String column) {
        String kind = in.expectAny("MASKING POLICY", "ROW ACCESS POLICY", "TAG");
        if (in.seesIdentifier()) {
            in.name();
        }
        return new Ddl.UnsetGuard(column, kind);
    }
}
