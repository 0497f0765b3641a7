package dev.snowmelt.sql;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.Script;
import dev.snowmelt.sql.tree.TypeName;
import java.util.ArrayList;
import java.util.List;

/** Parses statements, expressions and names. Anything else throws a {@link SqlException} with its position. */
public final class SqlParser {
    /** A statement of a script, as text, with the line that it starts on. */
    public record Piece(String text, int line) {}

    private final Cursor in;
    private final QueryParser queries;

    private SqlParser(String sql, Dialect dialect) {
        this(new Cursor(sql, dialect));
    }

    private SqlParser(Cursor in) {
        this.in = in;
        queries = new QueryParser(in);
    }

    /** Snowflake's statements and scripts. Only a text, a name or a comment that is never closed makes it throw. */
    public static Script.Parsed lenient(String sql, Position start) {
        SqlParser parser = new SqlParser(new Cursor(sql, Dialect.SNOWFLAKE, start));
        return new Script.Parsed(parser.scripts().steps(), parser.in.comments());
    }

    /** The body of a function in SQL, or a default: an expression or a query, as the one step of a script. */
    public static Script.Parsed value(String sql, Position start) {
        SqlParser parser = new SqlParser(new Cursor(sql, Dialect.SNOWFLAKE, start));
        Expr value = parser.queries.expressions().argument();
        parser.in.accept(";");
        return new Script.Parsed(
                List.of(new Script.Step(start, sql, new Script.Return(parser.whole(value), false))),
                parser.in.comments());
    }

    private ScriptParser scripts() {
        return new ScriptParser(in, queries, this::command);
    }

    public static List<Command> script(String sql, Dialect dialect) {
        SqlParser parser = new SqlParser(sql, dialect);
        List<Command> commands = new ArrayList<>();
        while (!parser.in.sees(Token.Kind.END)) {
            if (!parser.in.accept(";")) {
                commands.add(parser.command());
                if (!parser.in.seesEnd()) {
                    throw parser.in.expected("the end of the statement");
                }
            }
        }
        return commands;
    }

    public static Query query(String sql, Dialect dialect) {
        SqlParser parser = new SqlParser(sql, dialect);
        return parser.whole(parser.queries.query());
    }

    public static Expr expression(String sql, Dialect dialect) {
        SqlParser parser = new SqlParser(sql, dialect);
        return parser.whole(parser.queries.expressions().expression());
    }

    public static TypeName type(String sql, Dialect dialect) {
        SqlParser parser = new SqlParser(sql, dialect);
        return parser.whole(new TypeParser(parser.in).type());
    }

    public static Name name(String sql, Dialect dialect) {
        SqlParser parser = new SqlParser(sql, dialect);
        return parser.whole(parser.in.name());
    }

    /** Cuts a script at its semicolons without parsing it, so that any statement can be sent on as it is. */
    public static List<Piece> split(String sql, Dialect dialect) {
        Cursor in = new Cursor(sql, dialect);
        List<Piece> pieces = new ArrayList<>();
        while (!in.sees(Token.Kind.END)) {
            if (!in.accept(";")) {
                int line = in.at().line();
                pieces.add(new Piece(in.restOfStatement(), line));
            }
        }
        return pieces;
    }

    private <T> T whole(T parsed) {
        in.expect(Token.Kind.END, "the end");
        return parsed;
    }

    private Command command() {
        if (queries.seesQuery() || in.sees("(")) {
            return new Command.Select(queries.query());
        }
        Token first = in.expect(Token.Kind.WORD, "a statement");
        DmlParser dml = new DmlParser(in, queries);
        AccountParser account = new AccountParser(in, queries);
        return switch (first.upper()) {
            case "INSERT" -> dml.insert();
            case "UPDATE" -> dml.update();
            case "DELETE" -> dml.delete();
            case "TRUNCATE" -> dml.truncate();
            case "MERGE" -> dml.merge();
            case "CREATE" -> new DdlParser(in, queries, scripts()).create();
            case "DROP" -> new DdlParser(in, queries, scripts()).drop();
            case "ALTER" -> new AlterParser(in, queries.expressions()).alter();
            case "GRANT", "REVOKE" -> account.grant(first.is("REVOKE"));
            case "SHOW" -> account.show();
            case "COPY" -> account.copy();
            case "EXECUTE" -> account.execute();
            case "DESCRIBE", "DESC" -> describe();
            case "USE" ->
                new Command.Use(
                        requireNonNullElse(in.acceptAny("ROLE", "WAREHOUSE", "DATABASE", "SCHEMA"), "DATABASE"),
                        in.name());
            case "BEGIN", "START", "COMMIT", "ROLLBACK" -> transaction(first);
            case "DECLARE" -> declare();
            case "SET" -> assign();
            default -> throw new SqlException(first.at(), first.upper() + " is not a statement that this parser knows");
        };
    }

    private Command describe() {
        in.expectAny("TABLE", "VIEW");
        return new Command.Describe(in.name());
    }

    private Command transaction(Token first) {
        in.acceptAny("TRANSACTION", "WORK");
        return first.is("START") ? Command.Transaction.BEGIN : Command.Transaction.valueOf(first.upper());
    }

    private Command declare() {
        List<String> names = in.commas(in::identifier);
        TypeName type = in.sees("DEFAULT") ? null : new TypeParser(in).type();
        return new Command.Declare(names, type, queries.expressions().after("DEFAULT"));
    }

    private Command assign() {
        List<String> names = in.sees("(") ? in.identifiers() : List.of(in.identifier());
        in.expect("=");
        return new Command.Assign(names, queries.expressions().expression());
    }
}
