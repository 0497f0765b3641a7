package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.SqlParser;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Script;
import dev.snowmelt.sql.tree.TypeName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions, procedures and tasks. */
record Routines(Work work, Scripts scripts) {
    /** Null for one in a language that BigQuery cannot run. */
    @Nullable
    String define(Ddl.CreateFunction create) {
        Name name = create.header().name();
        boolean function = create.kind().equals("FUNCTION");
        if (!create.language().equals("SQL")
                && !(function
                        && create.language().equals("JAVASCRIPT")
                        && !create.returns().name().equals("TABLE"))) {
            return null;
        }
        if (work.catalog.routines(name).stream()
                .anyMatch(other -> other instanceof Catalog.Routine routine
                        && !routine.parameters().equals(Catalog.routine(create).parameters()))) {
            work.review("BigQuery cannot have two routines of one name.", "Rename one, and its calls.");
        }
        if (create.parameters().stream().anyMatch(parameter -> parameter.defaultText() != null)) {
            work.assume(
                    "A parameter has no default in BigQuery, so a call that leaves it out will not compile.",
                    "Give every argument.");
        }
        work.catalog.define(name, Catalog.routine(create));
        boolean script = create.language().equals("JAVASCRIPT");
        Map<String, Sql> parameters = new LinkedHashMap<>();
        // A column of the same name would hide a parameter in BigQuery.
        create.parameters()
                .forEach(parameter -> parameters.put(
                        parameter.name(),
                        Sql.atom(Spelling.name((script ? "" : "arg_") + parameter.name()), Type.of(parameter.type()))));
        boolean temporary = function && create.header().modifiers().contains("TEMP");
        String head = Definitions.head(
                        (temporary ? "TEMP " : "")
                                + (function && create.returns().name().equals("TABLE") ? "TABLE " : "")
                                + create.kind(),
                        create.header(),
                        temporary ? Spelling.name(name.last()) : work.object(name))
                + "("
                + Spelling.list(create.parameters().stream()
                        .map(parameter -> parameters.get(parameter.name()) + " " + type(parameter.type()))
                        .toList())
                + ")";
        List<String> home = work.home;
        work.home = Definitions.schemaOf(name);
        String body = script
                ? javascript(create)
                : work.variables.inRoutine(
                        parameters, function, () -> function ? function(create, parameters) : procedure(create));
        work.home = home;
        return head + body;
    }

    /** A routine's types have no sizes. */
    private String type(TypeName name) {
        return new Definitions(work).declared(name).replaceFirst("\\(.*", "");
    }

    private String function(Ddl.CreateFunction create, Map<String, Sql> parameters) {
        Script.Parsed parsed =
                SqlParser.value(create.body().text(), create.body().at());
        work.comments.addAll(parsed.comments());
        Expr body = requireNonNull(((Script.Return) parsed.steps().get(0).command()).value());
        if (create.returns().name().equals("TABLE") && body instanceof Expr.Subquery rows) {
            Shape shape = Shape.of(create.table());
            return "\nAS ("
                    + Spelling.below(work.queries
                            .query(rows.query(), new Scope(null), new Queries.Wanted(shape.names(), shape, true))
                            .text())
                    + "\n)";
        }
        Sql value = work.casts.coerce(work.expressions.value(body, new Scope(null)), Type.of(create.returns()));
        String text = create.strict() && !parameters.isEmpty()
                ? "IF("
                        + parameters.values().stream()
                                .map(parameter -> parameter + " IS NULL")
                                .collect(joining(" OR ")) + ", NULL, " + value + ")"
                : value.text();
        return "\nRETURNS " + type(create.returns()) + "\nAS (" + Spelling.below(text) + "\n)";
    }

    /** SQL's NULL is {@code undefined} in Snowflake's JavaScript, and {@code null} in BigQuery's. */
    private String javascript(Ddl.CreateFunction create) {
        if (Stream.concat(create.parameters().stream().map(Ddl.ColumnDef::type), Stream.of(create.returns()))
                .map(Type::of)
                .anyMatch(type -> !type.isJson() && !type.sql().matches("FLOAT64|STRING|BOOL|DATE|TIMESTAMP"))) {
            work.review(
                    "BigQuery gives JavaScript one of these types in another form, or not at all.",
                    "Use FLOAT, VARCHAR, BOOLEAN, DATE, TIMESTAMP_LTZ or VARIANT.");
        }
        if (create.body().text().matches("(?s).*\\bsnowflake\\s*\\..*")) {
            work.review("Its code uses the snowflake object.", "Remove that.");
        }
        String code = create.parameters().stream()
                        .map(parameter -> "\nif (" + parameter.name() + " === null) "
                                + (create.strict() ? "return null;" : parameter.name() + " = undefined;"))
                        .collect(joining())
                + "\n" + create.body().text().strip() + "\n";
        boolean raw = !code.contains("\"\"\"")
                && !code.contains("\\\n")
                && code.chars().noneMatch(next -> next < '\t')
                && work.comments.isEmpty();
        return "\nRETURNS " + type(create.returns()) + "\nLANGUAGE js\nAS "
                + (raw ? "r\"\"\"" + code + "\"\"\"" : Spelling.text(code));
    }

    private String procedure(Ddl.CreateFunction create) {
        work.assume(
                "A procedure runs with its caller's rights in BigQuery, and gives what it returns as its last result.",
                "Make it an authorized routine if its callers may not read its tables.");
        return "\nBEGIN"
                + Spelling.below(
                        scripts.body(create.body(), create.header().name().last(), null)) + "\nEND";
    }

    String task(Ddl.CreateRoutine create) {
        Name name = create.header().name();
        work.reads.addAll(create.after());
        String when = create.options().get("SCHEDULE") instanceof Expr.Literal schedule
                ? "on the schedule '" + schedule.text() + "'"
                : create.after().isEmpty()
                        ? "when it is needed"
                        : "after " + create.after().stream().map(Name::toString).collect(joining(" and "));
        work.review(Translator.TASK_NEEDS_CALLER, "Have a scheduled query or a DAG call it " + when + ".");
        String head = Definitions.head("PROCEDURE", create.header(), work.object(name)) + "()\nOPTIONS (description = "
                + Spelling.text("Call it " + when + ".") + ")";
        work.home = Definitions.schemaOf(name);
        Expr condition = create.condition() == null
                ? null
                : ((Script.Return) SqlParser.value(create.condition(), name.at())
                                .steps()
                                .get(0)
                                .command())
                        .value();
        return head + "\nBEGIN"
                + Spelling.below(work.variables.inRoutine(
                        Map.of(), false, () -> scripts.body(create.body(), name.last(), condition)))
                + "\nEND";
    }
}
