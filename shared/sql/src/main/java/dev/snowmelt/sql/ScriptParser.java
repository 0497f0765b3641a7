package dev.snowmelt.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Script;
import dev.snowmelt.sql.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Snowflake Scripting. A statement that cannot be parsed is kept as such, and those after it are still read. */
final class ScriptParser {
    private static final Set<String> ENDINGS = Set.of("END", "ELSE", "ELSEIF", "WHEN", "EXCEPTION", "UNTIL");
    private static final Set<String> ADJECTIVES = Set.of(
            "OR",
            "REPLACE",
            "ALTER",
            "SECURE",
            "TRANSIENT",
            "TEMPORARY",
            "TEMP",
            "LOCAL",
            "GLOBAL",
            "VOLATILE",
            "RECURSIVE");
    private static final String[] KINDS = {
        "DYNAMIC TABLE",
        "MATERIALIZED VIEW",
        "EXTERNAL TABLE",
        "ICEBERG TABLE",
        "HYBRID TABLE",
        "EVENT TABLE",
        "MASKING POLICY",
        "ROW ACCESS POLICY",
        "FILE FORMAT",
        "DATABASE ROLE",
        "EXTERNAL FUNCTION",
        "AGGREGATE FUNCTION"
    };

    private final Cursor in;
    private final QueryParser queries;
    private final ExprParser expressions;
    private final Supplier<Command> plain;
    private boolean inBlock;

    ScriptParser(Cursor in, QueryParser queries, Supplier<Command> plain) {
        this.in = in;
        this.queries = queries;
        this.plain = plain;
        expressions = queries.expressions();
    }

    static boolean seesBlock(Cursor in) {
        Token next = in.peek(1);
        return in.sees("DECLARE")
                || (in.sees("BEGIN")
                        && next.kind() != Token.Kind.END
                        && !Set.of(";", "TRANSACTION", "WORK", "NAME").contains(next.key()));
    }

    List<Script.Step> steps() {
        List<Script.Step> steps = new ArrayList<>();
        while (!in.sees(Token.Kind.END)
                && !(inBlock && ENDINGS.contains(in.peek().key()))) {
            if (!in.accept(";")) {
                steps.add(step(this::statement));
            }
        }
        return steps;
    }

    private Script.Step step(Supplier<Command> rule) {
        Token first = in.peek();
        Runnable back = in.mark();
        boolean wasInBlock = inBlock;
        boolean compound = seesBlock(in)
                || (inBlock
                        && Set.of("IF", "CASE", "FOR", "WHILE", "LOOP", "REPEAT")
                                .contains(first.key()));
        Command command;
        try {
            command = in.nested(rule);
            if (!in.seesEnd()) {
                throw in.expected("the end of the statement");
            }
        } catch (SqlException e) {
            // Where a compound statement ends cannot be told, and what is in it must not pass for statements of their
            // own.
            if (compound && wasInBlock) {
                throw e;
            }
            boolean lost = compound || inBlock != wasInBlock;
            inBlock = wasInBlock;
            back.run();
            command = unparsed(e);
            while (!(lost ? in.sees(Token.Kind.END) : in.seesEnd())) {
                in.next();
            }
        }
        return new Script.Step(first.at(), in.textFrom(first), command);
    }

    private Script.Unparsed unparsed(SqlException fault) {
        String verb = in.next().key();
        Name name = null;
        if (verb.matches("CREATE|ALTER|DROP|UNDROP")) {
            while (ADJECTIVES.contains(in.peek().key())) {
                in.next();
            }
            String kind = in.acceptAny(KINDS);
            verb += " " + (kind != null ? kind : in.seesEnd() ? "" : in.next().key());
            in.acceptAny("IF NOT EXISTS", "IF EXISTS");
            try {
                name = in.name();
            } catch (SqlException unnamed) {
                // The first fault is the one to tell.
            }
        }
        return new Script.Unparsed(verb, name, fault.at(), fault.problem());
    }

    private Command statement() {
        if (seesBlock(in)) {
            return block();
        }
        if (in.accept("CALL")) {
            return new Script.Invoke(expressions.call());
        }
        if (in.accept("EXECUTE", "IMMEDIATE")) {
            Expr text = expressions.expression();
            return new Script.Execute(text, expressions.after("USING") != null);
        }
        if (in.accept("SET")) {
            List<String> names = in.sees("(") ? in.identifiers() : List.of(in.anyIdentifier());
            in.expect("=");
            return new Script.Store(names.stream().map(name -> "$" + name).toList(), expressions.expression());
        }
        Command scripted = inBlock ? scripted() : null;
        if (scripted != null) {
            return scripted;
        }
        List<String> into = new ArrayList<>();
        queries.collectInto(inBlock ? into : null);
        Command command = plain.get();
        queries.collectInto(null);
        return into.isEmpty() || !(command instanceof Command.Select select)
                ? command
                : new Script.Store(
                        into,
                        new Expr.Subquery(
                                Expr.SubqueryKind.SCALAR,
                                select.query(),
                                select.query().at()));
    }

    Script block() {
        boolean wasInBlock = inBlock;
        inBlock = true;
        List<Script.Step> declarations = new ArrayList<>();
        if (in.accept("DECLARE")) {
            while (!in.sees("BEGIN") && !in.sees(Token.Kind.END)) {
                if (!in.accept(";")) {
                    declarations.add(step(this::declaration));
                }
            }
        }
        in.expect("BEGIN");
        List<Script.Step> body = steps();
        List<Script.Handler> handlers = new ArrayList<>();
        for (boolean handled = in.accept("EXCEPTION"); handled && in.accept("WHEN"); ) {
            List<String> exceptions = new ArrayList<>();
            do {
                exceptions.add(in.anyIdentifier());
            } while (in.accept("OR"));
            in.accept("EXIT");
            in.expect("THEN");
            handlers.add(new Script.Handler(exceptions, steps()));
        }
        in.expect("END");
        inBlock = wasInBlock;
        return new Script.Compound(declarations, body, handlers);
    }

    private @Nullable Command scripted() {
        if (in.peek(1).is(":=")) {
            String name = in.anyIdentifier();
            in.next();
            return seesStatement() ? rows(name) : new Script.Store(List.of(name), expressions.expression());
        }
        String word = in.acceptAny(
                "LET",
                "IF",
                "CASE",
                "FOR",
                "WHILE",
                "LOOP",
                "REPEAT",
                "BREAK",
                "EXIT",
                "CONTINUE",
                "ITERATE",
                "RETURN",
                "RAISE",
                "NULL",
                "OPEN",
                "CLOSE");
        return switch (requireNonNullElse(word, "")) {
            case "LET" -> declaration();
            case "IF" -> branches(null, "ELSEIF", "IF");
            case "CASE" -> {
                Expr operand = in.sees("WHEN") ? null : expressions.expression();
                in.expect("WHEN");
                yield branches(operand, "WHEN", "CASE");
            }
            case "FOR" -> forLoop();
            case "WHILE" -> {
                Expr condition = expressions.expression();
                yield new Script.Loop("WHILE", condition, loopBody(), label());
            }
            case "LOOP", "REPEAT" -> {
                List<Script.Step> body = steps();
                Expr until = expressions.after("UNTIL");
                in.expect("END", requireNonNull(word));
                yield new Script.Loop(until == null ? "LOOP" : "REPEAT", until, body, label());
            }
            case "BREAK", "EXIT" -> new Script.Jump(true, label());
            case "CONTINUE", "ITERATE" -> new Script.Jump(false, label());
            case "RETURN" -> {
                boolean table = in.peek(1).is("(") && in.accept("TABLE");
                yield new Script.Return(in.seesEnd() ? null : expressions.expression(), table);
            }
            case "RAISE" -> new Script.Raise(label());
            case "NULL", "OPEN", "CLOSE" -> {
                label();
                yield new Script.Pass();
            }
            default -> null;
        };
    }

    private Command declaration() {
        String name = in.anyIdentifier();
        if (in.accept("CURSOR", "FOR")) {
            return queries.seesQuery() || in.sees("(")
                    ? new Script.Rows(name, true, new Command.Select(queries.query()), null)
                    : new Script.Rows(name, true, null, in.identifier());
        }
        if (in.accept("RESULTSET")) {
            return in.acceptAny("DEFAULT", ":=") == null ? new Script.Rows(name, false, null, null) : rows(name);
        }
        if (in.accept("EXCEPTION")) {
            List<Expr> details = in.seesEnd() ? List.of() : in.parenthesized(() -> in.commas(expressions::expression));
            return new Script.Fault(
                    name, details.size() == 2 && details.get(1) instanceof Expr.Literal text ? text.text() : name);
        }
        TypeName type = in.sees("DEFAULT") || in.sees(":=") || in.seesEnd() ? null : new TypeParser(in).type();
        return new Script.Let(name, type, in.acceptAny("DEFAULT", ":=") == null ? null : expressions.expression());
    }

    private boolean seesStatement() {
        return in.sees("(")
                && Set.of("EXECUTE", "CALL", "SHOW", "DESCRIBE", "INSERT", "UPDATE", "DELETE", "MERGE", "CREATE")
                        .contains(in.peek(1).key());
    }

    private Command rows(String name) {
        return new Script.Rows(name, false, in.parenthesized(() -> in.nested(this::statement)), null);
    }

    private Command branches(@Nullable Expr operand, String next, String closer) {
        List<Script.Branch> branches = new ArrayList<>();
        do {
            Expr test = expressions.expression();
            in.expect("THEN");
            branches.add(new Script.Branch(
                    operand == null ? test : new Expr.Binary("=", operand, test, test.at()), steps()));
        } while (in.accept(next));
        List<Script.Step> otherwise = in.accept("ELSE") ? steps() : List.of();
        in.expect("END");
        in.accept(closer);
        return new Script.If(branches, otherwise);
    }

    private Command forLoop() {
        String name = in.anyIdentifier();
        in.expect("IN");
        boolean reverse = in.accept("REVERSE");
        Expr first = expressions.expression();
        Expr last = expressions.after("TO");
        return last == null
                ? new Script.ForEach(name, first, loopBody(), label())
                : new Script.ForRange(name, reverse, first, last, loopBody(), label());
    }

    private List<Script.Step> loopBody() {
        in.expectAny("DO", "LOOP");
        List<Script.Step> body = steps();
        in.expectAny("END FOR", "END WHILE", "END LOOP");
        return body;
    }

    private @Nullable String label() {
        return in.seesIdentifier() ? in.identifier() : null;
    }
}
