package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.SqlException;
import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.Script;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Snowflake Scripting, in BigQuery's procedural language. */
final class Blocks {
    private final Work work;
    private final Scripts scripts;
    private final Map<String, Query> cursors = new HashMap<>();
    private final Map<String, String> resultSets = new HashMap<>();
    private final Map<String, String> faults = new HashMap<>();
    private String result = "RESULT";
    private int depth;

    Blocks(Work work, Scripts scripts) {
        this.work = work;
        this.scripts = scripts;
    }

    boolean isInside() {
        return depth > 0;
    }

    /** @param name of the column in which RETURN gives its value */
    String returning(String name, List<Script.Step> steps) {
        String before = result;
        result = name;
        String text = steps.size() == 1 && steps.get(0).command() instanceof Script.Compound only
                ? compound(only)
                : steps(steps);
        result = before;
        return text;
    }

    private String steps(List<Script.Step> steps) {
        depth++;
        try {
            work.enter();
            String text = work.variables.within(() -> sequence(steps));
            work.leave(text);
            return text;
        } finally {
            depth--;
        }
    }

    private String sequence(List<Script.Step> steps) {
        StringJoiner text = new StringJoiner("\n");
        for (int place = 0; place < steps.size(); place++) {
            Script.Step step = steps.get(place);
            work.at = step.at();
            String sql;
            if (step.command() instanceof Script.Let let) {
                Sql initial = let.initial() == null ? Sql.NULL : value(let.initial());
                Type type = let.type() == null ? initial.type() : Type.of(let.type());
                if (!type.isKnown() || type.equals(Type.NUMBER)) {
                    // Only BigQuery can tell its type, and only at the start of a block.
                    String declaration =
                            "DECLARE " + work.variables.introduce(let.name(), type) + " DEFAULT " + initial + ";\n";
                    return text.add(work.mark(step.at()) + "BEGIN"
                                    + Spelling.below(declaration + steps(steps.subList(place + 1, steps.size())))
                                    + "\nEND;")
                            .toString();
                }
                sql = "SET " + work.variables.declare(let.name(), type) + " = " + work.casts.coerce(initial, type);
                sql = let.initial() == null && depth == 1 ? "" : sql;
            } else {
                sql = scripts.statement(step.command(), step.at());
            }
            if (!sql.isEmpty()) {
                text.add(work.mark(step.at()) + sql + (sql.startsWith("--") || sql.endsWith(";") ? "" : ";"));
            }
        }
        return text.toString();
    }

    /** Empty for one that leaves nothing to run. */
    String statement(Script script) {
        if (script instanceof Script.Compound compound && depth > 0) {
            return compound(compound);
        } else if (script instanceof Script.Compound compound) {
            return "BEGIN" + Spelling.below(work.variables.declaring(() -> compound(compound))) + "\nEND";
        } else if (script instanceof Script.Store store) {
            return store(store);
        } else if (script instanceof Script.Rows rows) {
            return rows(rows);
        } else if (script instanceof Script.If choice) {
            return choice.branches().stream()
                            .map(branch ->
                                    condition(branch.condition()) + " THEN" + Spelling.below(steps(branch.body())))
                            .collect(joining("\nELSEIF ", "IF ", ""))
                    + (choice.otherwise().isEmpty() ? "" : "\nELSE" + Spelling.below(steps(choice.otherwise())))
                    + "\nEND IF";
        } else if (script instanceof Script.Loop loop) {
            String test = loop.condition() == null ? "" : condition(loop.condition());
            return labelled(
                    loop.label(),
                    loop.kind() + (loop.kind().equals("WHILE") ? " " + test + " DO" : "")
                            + Spelling.below(steps(loop.body()))
                            + (loop.kind().equals("REPEAT") ? "\nUNTIL " + test : "") + "\nEND " + loop.kind());
        } else if (script instanceof Script.ForRange range) {
            return work.variables.within(() -> count(range));
        } else if (script instanceof Script.ForEach each) {
            String rows = each.rows() instanceof Expr.Subquery query ? query(query.query()) : read(each.rows());
            return labelled(
                    each.label(),
                    work.variables.within(() -> "FOR " + work.variables.introduce(each.row(), Type.UNKNOWN) + " IN "
                            + Spelling.nested(rows) + " DO" + Spelling.below(steps(each.body())) + "\nEND FOR"));
        } else if (script instanceof Script.Jump jump) {
            return (jump.leaves() ? "BREAK" : "CONTINUE")
                    + (jump.label() == null ? "" : " " + Spelling.name(jump.label()));
        } else if (script instanceof Script.Return exit) {
            return exit.value() == null
                    ? "RETURN"
                    : (exit.table()
                                    ? read(exit.value())
                                    : "SELECT " + value(exit.value()) + " AS " + work.column(result))
                            + ";\nRETURN";
        } else if (script instanceof Script.Raise raise) {
            return raise.name() == null
                    ? "RAISE"
                    : "RAISE USING MESSAGE = " + Spelling.text(faults.getOrDefault(raise.name(), raise.name()));
        } else if (script instanceof Script.Fault fault) {
            faults.put(fault.name(), fault.message());
        } else if (script instanceof Script.Invoke invoke) {
            return "CALL "
                    + new Calls(work, invoke.call(), new Scope(null))
                            .ofUser(work.catalog.routines(invoke.call().function()));
        } else if (script instanceof Script.Execute execute) {
            return execute(execute);
        }
        return "";
    }

    /** Its declarations are outside the BEGIN that has the handler, so that the handler sees them. */
    private String compound(Script.Compound block) {
        if (block.handlers().isEmpty()) {
            return steps(Stream.concat(block.declarations().stream(), block.body().stream())
                    .toList());
        }
        if (!block.declarations().isEmpty()) {
            Script.Step guarded =
                    new Script.Step(work.at, "", new Script.Compound(List.of(), block.body(), block.handlers()));
            return steps(Stream.concat(block.declarations().stream(), Stream.of(guarded))
                    .toList());
        }
        String body = steps(block.body());
        StringBuilder named = new StringBuilder();
        String others = "RAISE;";
        boolean caught = false;
        for (Script.Handler handler : block.handlers()) {
            String steps = steps(handler.body());
            if (faults.keySet().containsAll(handler.exceptions())) {
                named.append(named.isEmpty() ? "IF" : "\nELSEIF")
                        .append(handler.exceptions().stream()
                                .map(name -> Spelling.text(requireNonNull(faults.get(name))))
                                .collect(joining(", ", " @@error.message IN (", ") THEN")))
                        .append(Spelling.below(steps));
            } else if (caught) {
                work.review("BigQuery does not tell a statement's error from an expression's.", "Merge the handlers.");
            } else {
                caught = true;
                others = steps;
                if (!handler.exceptions().contains("OTHER")) {
                    work.assume(
                            "This handler catches every error in BigQuery.",
                            "Test @@error.message in it, if that is too much.");
                }
            }
        }
        return "BEGIN" + Spelling.below(body) + "\nEXCEPTION WHEN ERROR THEN"
                + Spelling.below(named.isEmpty() ? others : named + "\nELSE" + Spelling.below(others) + "\nEND IF;")
                + "\nEND;";
    }

    private String store(Script.Store store) {
        List<String> names = store.names();
        if (names.size() > 1 && store.value() instanceof Expr.Subquery row) {
            List<Sql> variables =
                    names.stream().map(name -> variable(name, Type.UNKNOWN)).toList();
            Shape shape = new Shape(
                    variables.stream()
                            .map(variable -> new Shape.Column("", variable.type()))
                            .toList(),
                    false);
            return "SET (" + Expressions.list(variables) + ") = (SELECT AS STRUCT * FROM "
                    + Spelling.nested(work.queries
                            .query(row.query(), new Scope(null), new Queries.Wanted(List.of(), shape, false))
                            .text())
                    + ")";
        }
        if (resultSets.containsKey(names.get(0)) && store.value() instanceof Expr.Subquery rows) {
            return rows(new Script.Rows(names.get(0), false, new Command.Select(rows.query()), null));
        }
        List<Sql> values = names.size() > 1 && store.value() instanceof Expr.Tuple tuple
                ? work.expressions.values(tuple.items(), new Scope(null))
                : List.of(value(store.value()));
        if (values.size() != names.size()) {
            throw new SqlException(
                    work.at, "there are " + values.size() + " values for " + names.size() + " variables");
        }
        List<Sql> variables = IntStream.range(0, names.size())
                .mapToObj(place -> variable(names.get(place), values.get(place).type()))
                .toList();
        List<Sql> stored = IntStream.range(0, names.size())
                .mapToObj(place -> work.casts.coerce(
                        values.get(place), variables.get(place).type()))
                .toList();
        return names.size() == 1
                ? "SET " + variables.get(0) + " = " + stored.get(0)
                : "SET (" + Expressions.list(variables) + ") = (" + Expressions.list(stored) + ")";
    }

    /** A session's variable is declared by being set. */
    private Sql variable(String name, Type type) {
        Sql known = work.variables.find(name);
        if (known == null && (!name.startsWith("$") || !type.isKnown() || type.equals(Type.NUMBER))) {
            work.review("The type of " + name + " is not known.", "Declare it, or cast its value.");
        }
        return known != null ? known : work.variables.declare(name, type);
    }

    /** A cursor's query runs where it is read. A result set's runs where it is given, into a temporary table. */
    private String rows(Script.Rows rows) {
        if (rows.cursor() && rows.statement() instanceof Command.Select select) {
            cursors.put(rows.name(), select.query());
            return "";
        }
        String table =
                resultSets.computeIfAbsent(requireNonNullElse(rows.other(), rows.name()), name -> work.fresh("rows"));
        resultSets.put(rows.name(), table);
        if (rows.statement() instanceof Command.Select select) {
            if (!select.query().orderBy().isEmpty()) {
                work.review(
                        "The result set is kept in a table, which has no order.",
                        "Move its ORDER BY to where it is read.");
            }
            return "CREATE OR REPLACE TEMP TABLE " + table + " AS\n" + query(select.query());
        }
        if (rows.statement() == null) {
            return "";
        }
        work.review("BigQuery cannot keep this statement's result.", "Have it fill a temporary table.");
        return scripts.statement(rows.statement(), work.at);
    }

    private String read(Expr rows) {
        String name = rows instanceof Expr.Column column ? column.name().last() : "";
        Query cursor = cursors.get(name);
        return cursor != null
                ? query(cursor)
                : resultSets.containsKey(name)
                        ? "SELECT * FROM " + resultSets.get(name)
                        : "SELECT "
                                + work.review(
                                        "These rows are no cursor and no result set that is known.",
                                        "Write the query here.");
    }

    private String query(Query query) {
        return work.queries.query(query, new Scope(null), Queries.Wanted.NAMED).text();
    }

    /** The counter moves first, so that a CONTINUE does not skip it. */
    private String count(Script.ForRange range) {
        Sql low = work.casts.coerce(value(range.low()), Type.INT);
        Sql high = work.casts.coerce(value(range.high()), Type.INT);
        Sql last = work.variables.declare(range.counter() + " last", Type.INT);
        Sql counter = work.variables.declare(range.counter(), Type.INT);
        boolean down = range.reverse();
        return "SET (%s, %s) = (%s, %s);\n"
                        .formatted(
                                counter,
                                last,
                                (down ? high : low).at(Sql.SUM) + (down ? " + 1" : " - 1"),
                                down ? low : high)
                + labelled(
                        range.label(),
                        "WHILE " + counter + (down ? " > " : " < ") + last + " DO"
                                + Spelling.below("SET " + counter + " = " + counter + (down ? " - 1;\n" : " + 1;\n")
                                        + steps(range.body()))
                                + "\nEND WHILE");
    }

    private String execute(Script.Execute execute) {
        if (execute.text() instanceof Expr.Literal text && !execute.bound()) {
            return "BEGIN" + Spelling.below(scripts.body(new Ddl.Body(text.text(), text.at()), result, null)) + "\nEND";
        }
        Sql text = value(execute.text());
        return "EXECUTE IMMEDIATE "
                + work.review(
                        "This SQL is put together when it runs, and would still be Snowflake's.",
                        "Translate its pieces by hand: "
                                + Secrets.hide(text.text()).replaceAll("(?s)(?<=^.{200}).+", "..."));
    }

    private static String labelled(@Nullable String label, String loop) {
        return label == null ? loop : Spelling.name(label) + ": " + loop;
    }

    private Sql value(Expr expression) {
        return work.expressions.value(expression, new Scope(null));
    }

    private String condition(Expr expression) {
        return work.expressions.condition(expression, new Scope(null)).text();
    }
}
