package dev.snowmelt.bigquery;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.model.Fault;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.TargetApplies;
import dev.snowmelt.model.proof.Mend;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The transaction that applies batches. It moves the position first, which fences out any other handler, and checks
 * counts and digests before it commits.
 *
 * <p>Changes are a DELETE and an INSERT rather than one MERGE: a JSON column's digest holds a subquery, which a
 * MERGE's ON clause may not, and a batch that only adds rows then bills nothing of the target.
 */
final class ApplyScript {
    /** GENERATE_ARRAY fails somewhere near a million elements, so copies are counted out in two factors. */
    private static final int COPIES_PER_ROUND = 100_000;

    private final Jobs jobs;
    private final TargetApplies.Change change;
    private final TablePlan plan;
    private final List<TablePlan.Field> fields;
    private final UnaryOperator<String> storedAs;
    private final String target;
    private final StagedRows rows;

    /** @param storedAs the column that a field is written to, which differs while its type is being replaced */
    ApplyScript(Jobs jobs, TargetApplies.Change change, UnaryOperator<String> storedAs) {
        this.jobs = jobs;
        this.change = change;
        this.storedAs = storedAs;
        plan = change.plan();
        rows = new StagedRows(jobs, plan);
        fields = rows.fields();
        target = jobs.sql(plan.target());
    }

    String text() {
        List<String> script = new ArrayList<>();
        if (change.removesRows()) {
            pruningColumns()
                    .forEach(field -> script.add("DECLARE snowmelt_low_%1$s, snowmelt_high_%1$s %2$s"
                            .formatted(field.staged(), field.route().stored().sql())));
        }
        script.add("BEGIN TRANSACTION");
        // A snapshot does not build on what the table holds: it only must not take it back in time.
        String expected = change.snapshot() ? "batch < " + change.to() : "batch = " + change.from();
        script.add("UPDATE %s SET batch = %d WHERE %s"
                .formatted(jobs.sql(jobs.work(change.names().positionTable())), change.to(), expected));
        script.add(Jobs.require("@@row_count = 1", Fault.Kind.FENCED));
        Mend mend = change.mend();
        if (mend != null) {
            script.addAll(fold(rows.replacing(plan.target(), mend.sieve(), change.stagingTables())));
        } else {
            script.addAll(change.snapshot() ? snapshot() : changes());
        }
        script.add("COMMIT TRANSACTION");
        return String.join(";\n", script) + ";";
    }

    /** TRUNCATE is free, and unlike an overwrite it keeps the table's policies and grants. */
    private List<String> snapshot() {
        List<String> script = new ArrayList<>(List.of("TRUNCATE TABLE " + target));
        if (!change.stagingTables().isEmpty()) {
            script.add(insert() + "\nSELECT "
                    + rows.columns(field -> field.route().convert().of("s." + field.staged())) + "\nFROM "
                    + rows.union(change.stagingTables()) + " AS s");
        }
        String sum = "SUM(" + RowDigest.number(RowDigest.hex(plan, this::stored)) + ")";
        script.add(Jobs.require(matchesDigest("COUNT(*)", sum), Fault.Kind.ALTERED) + " FROM " + target + " AS t");
        return script;
    }

    private List<String> changes() {
        List<String> script = new ArrayList<>(zeroNewCompanions());
        if (!change.stagingTables().isEmpty()) {
            script.addAll(fold(rows.converted(change.stagingTables())));
        }
        return script;
    }

    /** Applies added and removed rows by their net counts, so a row that is both is not touched. */
    private List<String> fold(String addedAndRemoved) {
        List<String> script = new ArrayList<>();
        // Stored before it is digested, so that the digest is of values as BigQuery keeps them.
        script.add("CREATE TEMP TABLE converted AS\n" + addedAndRemoved);
        script.add("CREATE TEMP TABLE net AS\n" + rows.net("converted"));
        script.add(Jobs.require(
                        matchesDigest("COALESCE(SUM(copies), 0)", "SUM(copies * " + RowDigest.number("digest") + ")"),
                        Fault.Kind.ALTERED)
                + " FROM net");
        String wanted = "SELECT * FROM net WHERE copies > 0";
        if (change.removesRows()) {
            script.addAll(remove());
            wanted =
                    "SELECT n.copies + COALESCE(h.copies, 0) AS copies, %s FROM net AS n LEFT JOIN held AS h ON h.digest = n.digest WHERE n.copies + COALESCE(h.copies, 0) > 0"
                            .formatted(rows.columns(field -> "n." + field.staged()));
        }
        script.add("""
                %1$s
                SELECT %2$s
                FROM (%3$s) AS w
                CROSS JOIN UNNEST(GENERATE_ARRAY(0, w.copies - 1, %4$d)) AS done
                CROSS JOIN UNNEST(GENERATE_ARRAY(1, LEAST(w.copies - done, %4$d))) AS one""".formatted(insert(), rows.columns(field -> "w." + field.staged()), wanted, COPIES_PER_ROUND));
        script.add(Jobs.require(
                "@@row_count = (SELECT COALESCE(SUM(copies), 0) FROM (" + wanted + "))", Fault.Kind.ALTERED));
        return script;
    }

    /** SQL cannot delete some of a row's copies: all of them go, and those that stay are put back. */
    private List<String> remove() {
        List<String> script = new ArrayList<>();
        List<String> conditions = new ArrayList<>();
        // Only a comparison of the bare column with a variable prunes. The bounds never leave BigQuery.
        for (TablePlan.Field field : pruningColumns()) {
            script.add(
                    "SET (snowmelt_low_%1$s, snowmelt_high_%1$s) = (SELECT AS STRUCT MIN(%1$s), MAX(%1$s) FROM net WHERE copies < 0)"
                            .formatted(field.staged()));
            conditions.add("(%2$s BETWEEN snowmelt_low_%1$s AND snowmelt_high_%1$s OR %2$s IS NULL)"
                    .formatted(field.staged(), stored(field.name())));
        }
        // Spares hashing the rows whose key no removed row has.
        keyColumn()
                .ifPresent(field -> conditions.add("(%1$s IN (SELECT %2$s FROM net WHERE copies < 0) OR %1$s IS NULL)"
                        .formatted(stored(field.name()), field.staged())));
        String digest = RowDigest.hex(plan, this::stored);
        String candidates = conditions.isEmpty() ? "TRUE" : String.join("\n  AND ", conditions);
        script.add("""
                CREATE TEMP TABLE held AS
                SELECT digest, COUNT(*) AS copies
                FROM (SELECT %s AS digest FROM %s AS t WHERE %s)
                WHERE digest IN (SELECT digest FROM net WHERE copies < 0)
                GROUP BY digest""".formatted(digest, target, candidates));
        script.add(
                Jobs.require("COUNT(*) = 0", Fault.Kind.DIVERGED)
                        + " FROM net AS n LEFT JOIN held AS h ON h.digest = n.digest WHERE n.copies + COALESCE(h.copies, 0) < 0");
        script.add("DELETE FROM %s AS t\nWHERE %s\n  AND %s IN (SELECT digest FROM held)"
                .formatted(target, candidates, digest));
        script.add(Jobs.require("@@row_count = (SELECT COALESCE(SUM(copies), 0) FROM held)", Fault.Kind.DIVERGED));
        return script;
    }

    /** A companion column that appears with this batch is zero in every older row that has the value. */
    private List<String> zeroNewCompanions() {
        Set<String> older = requireNonNull(change.before()).fields().stream()
                .map(TablePlan.Field::name)
                .collect(Collectors.toSet());
        return fields.stream()
                .filter(field -> field.isCompanion()
                        && !older.contains(field.name())
                        && older.contains(field.column().name()))
                .map(field -> "UPDATE %s AS t SET %s = 0 WHERE %s IS NOT NULL"
                        .formatted(
                                target,
                                Backtick.name(field.name()),
                                stored(field.column().name())))
                .toList();
    }

    private List<TablePlan.Field> pruningColumns() {
        Set<String> names = new HashSet<>(
                plan.clustering().subList(0, Math.min(1, plan.clustering().size())));
        if (plan.partitioning() != null) {
            names.add(plan.partitioning().column());
        }
        return fields.stream().filter(field -> names.contains(field.name())).toList();
    }

    private Optional<TablePlan.Field> keyColumn() {
        return fields.stream()
                .filter(field -> field.column().source().inKey()
                        && field.route().stored().canCluster())
                .findFirst();
    }

    private String matchesDigest(String count, String sum) {
        return "%s = %d AND COALESCE(%s, 0) = BIGNUMERIC '%s'"
                .formatted(count, change.digest().rows(), sum, change.digest().sum());
    }

    private String insert() {
        return "INSERT INTO " + target + " (" + rows.columns(field -> Backtick.name(storedAs.apply(field.name())))
                + ")";
    }

    private String stored(String name) {
        return RowDigest.columnsOf("t").apply(storedAs.apply(name));
    }
}
