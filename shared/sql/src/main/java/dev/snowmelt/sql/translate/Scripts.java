package dev.snowmelt.sql.translate;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.SqlException;
import dev.snowmelt.sql.SqlParser;
import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Dml;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Translates statements one after another. One that fails becomes a finding, and a statement that raises an error. */
final class Scripts {
    private static final int DEEPEST_BODY = 8;

    private final Work work;
    private final Blocks blocks;
    private boolean inTransaction;
    /** Whether this script or routine has had a BEGIN. BigQuery fails where it has no transaction to end. */
    private boolean hasBegun;

    private int bodies;

    Scripts(Work work) {
        this.work = work;
        blocks = new Blocks(work, this);
    }

    /** @param model it is one query that dbt will store, and has no semicolon */
    Translation whole(Script.Parsed script, boolean model) {
        work.comments.addAll(script.comments());
        List<Translation.Statement> statements = new ArrayList<>(script.steps().size());
        String text = work.variables.declaring(() -> {
            StringJoiner all = new StringJoiner("\n\n");
            for (Script.Step step : script.steps()) {
                work.beginStatement();
                String sql = guarded(step, model);
                List<Finding> findings = work.findings.isEmpty()
                        ? List.of()
                        : work.findings.stream().distinct().toList();
                statements.add(
                        new Translation.Statement(step, findings, Set.copyOf(work.reads), Set.copyOf(work.writes)));
                all.add(notes(findings) + work.mark(step.at()) + sql + (model || sql.startsWith("--") ? "" : ";"));
            }
            return all.toString();
        });
        return new Translation(Comments.place(text, work.comments), statements);
    }

    private static String notes(List<Finding> findings) {
        StringBuilder notes = new StringBuilder();
        for (Finding finding : findings) {
            if (finding.severity() != Finding.Severity.ASSUMED) {
                notes.append("-- ")
                        .append(finding.severity())
                        .append(", line ")
                        .append(finding.line())
                        .append(": ");
                (finding.message() + " " + finding.advice())
                        .chars()
                        .forEach(next -> notes.append(next < ' ' ? ' ' : (char) next));
                notes.append('\n');
            }
        }
        return notes.toString();
    }

    private String guarded(Script.Step step, boolean model) {
        try {
            return model && step.command() instanceof Command.Select select
                    ? work.queries
                            .query(select.query(), new Scope(null), Queries.Wanted.NAMED)
                            .text()
                    : statement(step.command(), step.at());
        } catch (SqlException e) {
            bodies = 0;
            return refuse(Advice.of(e));
        }
    }

    /** Inside a routine or a block, the rest is still worth having. */
    String refuse(Finding finding) {
        boolean part = bodies > 0 || blocks.isInside();
        work.findings.add(
                part
                        ? new Finding(
                                Finding.Severity.REVIEW,
                                finding.line(),
                                finding.column(),
                                finding.message(),
                                finding.advice())
                        : finding);
        return "RAISE USING MESSAGE = 'Line " + finding.line() + " of the Snowflake SQL is not translated'";
    }

    /** The statements of a routine, a task or an EXECUTE IMMEDIATE, with their declarations. */
    String body(Ddl.Body body, String result, @Nullable Expr condition) {
        if (++bodies > DEEPEST_BODY) {
            throw new SqlException(
                    body.at(),
                    "texts of SQL are nested more than " + DEEPEST_BODY + " deep here; make procedures of them");
        }
        Script.Parsed script = SqlParser.lenient(body.text(), body.at());
        script.comments().stream()
                .filter(comment -> !work.comments.contains(comment))
                .forEach(work.comments::add);
        boolean begunOutside = hasBegun;
        hasBegun &= inTransaction;
        String text = work.variables.declaring(() -> {
            String test = condition == null
                    ? null
                    : work.expressions.condition(condition, new Scope(null)).text();
            String steps = blocks.returning(result, script.steps());
            return test == null ? steps : "IF " + test + " THEN" + Spelling.below(steps) + "\nEND IF;";
        });
        hasBegun = begunOutside;
        bodies--;
        return text;
    }

    String statement(Command command, Position at) {
        work.at = at;
        if (inTransaction
                && command instanceof Ddl
                && !(command instanceof Ddl.CreateTable create
                        && create.header().modifiers().contains("TEMP"))) {
            work.review(
                    "Snowflake commits before this DDL, and BigQuery does not allow it in a transaction.",
                    "Commit before it.");
        }
        Definitions definitions = new Definitions(work);
        String text = null;
        if (command instanceof Command.Select select) {
            text = work.queries
                    .query(select.query(), new Scope(null), Queries.Wanted.ANY)
                    .text();
        } else if (command instanceof Dml dml) {
            text = consuming(() -> new Writes(work, dml).translate());
        } else if (command instanceof Ddl.CreateTable create) {
            text = consuming(() -> definitions.table(create));
        } else if (command instanceof Ddl.CreateView create) {
            text = definitions.view(create);
        } else if (command instanceof Ddl.CreateStream create) {
            text = new Streams(work).define(create);
        } else if (command instanceof Ddl.CreateFunction create) {
            text = Objects.requireNonNullElseGet(
                    new Routines(work, this).define(create),
                    () -> refuse(new Finding(
                            Finding.Severity.REFUSED,
                            at.line(),
                            at.column(),
                            "BigQuery cannot run this " + create.kind().toLowerCase(Locale.ROOT) + " in "
                                    + create.language() + ".",
                            "Rewrite it in SQL, or as a Cloud Run job or a remote function.")));
        } else if (command instanceof Ddl.CreateRoutine create && create.kind().equals("TASK")) {
            text = new Routines(work, this).task(create);
        } else if (command instanceof Ddl.CreateObject create && create.kind().equals("SCHEMA")) {
            text = definitions.schema(create);
        } else if (command instanceof Ddl.Drop drop) {
            text = definitions.drop(drop);
        } else if (command instanceof Ddl.Alter alter) {
            text = definitions.alter(alter);
        } else if (command instanceof Command.Use use) {
            text = use(use);
        } else if (command instanceof Command.Transaction control) {
            inTransaction = control == Command.Transaction.BEGIN;
            hasBegun |= inTransaction;
            text = hasBegun ? control + " TRANSACTION" : "-- " + control + ", which does nothing outside a transaction";
        } else if (command instanceof Script.Unparsed unparsed) {
            text = refuse(Advice.of(unparsed, at));
        } else if (command instanceof Script script) {
            text = blocks.statement(script);
        }
        return text != null ? text : refuse(Advice.of(headOf(command), at));
    }

    private String consuming(Supplier<String> statement) {
        Set<Name> before = Set.copyOf(work.reads);
        work.reads.clear();
        String text = statement.get();
        text = new Streams(work).consuming(text, work.reads, inTransaction);
        work.reads.addAll(before);
        return text;
    }

    /** The names after it are written out in full instead. */
    private String use(Command.Use use) {
        if (use.kind().equals("SCHEMA") || use.name().parts().size() > 1) {
            work.schema = use.name().parts();
        } else if (use.kind().equals("DATABASE")) {
            work.schema = List.of(use.name().last(), "PUBLIC");
        }
        return "-- USE " + use.kind() + " "
                + use.name().parts().stream().map(Spelling::name).collect(joining("."));
    }

    private static String headOf(Command command) {
        if (command instanceof Ddl.CreateObject create) {
            return "CREATE " + create.kind();
        } else if (command instanceof Ddl.CreatePolicy create) {
            return "CREATE " + create.kind();
        } else if (command instanceof Ddl.CreateRoutine create) {
            return "CREATE " + create.kind();
        } else if (command instanceof Ddl.Drop drop) {
            return "DROP " + drop.kind();
        } else if (command instanceof Ddl.Alter alter) {
            return alter.kind().equals("TABLE") ? "This change of a table" : "ALTER " + alter.kind();
        }
        return command instanceof Command.Unload
                ? "COPY"
                : command instanceof Command.AlterSession
                        ? "ALTER SESSION"
                        : command instanceof Command.ExecuteTask
                                ? "EXECUTE"
                                : command instanceof Command.GrantRole
                                        ? "GRANT"
                                        : command.getClass().getSimpleName().toUpperCase(Locale.ROOT);
    }
}
