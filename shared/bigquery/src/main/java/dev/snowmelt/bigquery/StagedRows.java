package dev.snowmelt.bigquery;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.proof.Sieve;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A plan's rows under their staged names, C1, C2 and so on, which no alias of ours can clash with. */
record StagedRows(Jobs jobs, TablePlan plan, List<TablePlan.Field> fields) {
    StagedRows(Jobs jobs, TablePlan plan) {
        this(jobs, plan, plan.fields());
    }

    String columns(Function<TablePlan.Field, String> each) {
        return fields.stream().map(each).collect(joining(", "));
    }

    String union(List<String> stagingTables) {
        return stagingTables.stream()
                .map(table -> "SELECT * FROM " + jobs.sql(jobs.work(table)))
                .collect(joining(" UNION ALL ", "(", ")"));
    }

    /** The staged rows in the target's types. */
    String converted(List<String> stagingTables) {
        return "SELECT %s, s.%s\nFROM %s AS s"
                .formatted(
                        columns(field -> field.route().convert().of("s." + field.staged()) + " AS " + field.staged()),
                        TablePlan.STAGED_REMOVED,
                        union(stagingTables));
    }

    /** What turns a table's rows in a sieve into the staged ones: those, and the table's own as removed. */
    String replacing(TargetName table, Sieve sieve, List<String> stagingTables) {
        UnaryOperator<String> stored = RowDigest.columnsOf("t");
        String held = "SELECT %s, TRUE AS %s\nFROM %s AS t WHERE %s"
                .formatted(
                        columns(field -> stored.apply(field.name()) + " AS " + field.staged()),
                        TablePlan.STAGED_REMOVED,
                        jobs.sql(table),
                        RowDigest.inSieve(plan, stored, sieve));
        return stagingTables.isEmpty() ? held : converted(stagingTables) + "\nUNION ALL " + held;
    }

    /** One row for each digest, with its added less its removed copies. */
    String net(String rows) {
        return """
                SELECT digest, SUM(IF(d.%s, -1, 1)) AS copies, %s
                FROM (SELECT c.*, %s AS digest FROM %s AS c) AS d
                GROUP BY digest""".formatted(
                        TablePlan.STAGED_REMOVED,
                        columns(field -> "ANY_VALUE(d." + field.staged() + ") AS " + field.staged()),
                        RowDigest.hex(plan, reference("c")),
                        rows);
    }

    /** The SQL for a target column's name, in rows with this alias. */
    UnaryOperator<String> reference(String alias) {
        Map<String, String> staged =
                fields.stream().collect(Collectors.toMap(TablePlan.Field::name, TablePlan.Field::staged));
        return name -> alias + "." + staged.get(name);
    }
}
