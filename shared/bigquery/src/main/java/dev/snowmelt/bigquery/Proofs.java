package dev.snowmelt.bigquery;

import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.FieldValueList;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.plan.ColumnPlan;
import dev.snowmelt.model.plan.RowText;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.TargetProofs;
import dev.snowmelt.model.ports.TargetQuery;
import dev.snowmelt.model.proof.BucketSums;
import dev.snowmelt.model.proof.Bucketing;
import dev.snowmelt.model.proof.Grouping;
import dev.snowmelt.model.proof.Sieve;
import dev.snowmelt.model.proof.Tally;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Scans of target tables. They read a clone, which unlike time travel needs no clock and no admin rights. */
final class Proofs implements TargetProofs {
    /** A job can wait and run for less than this, and the job history is partitioned by when jobs were sent. */
    private static final Duration LONGEST_JOB = Duration.ofDays(1);

    private final Jobs jobs;

    Proofs(Jobs jobs) {
        this.jobs = jobs;
    }

    @Override
    public TargetQuery<Long> pin(TargetName pin, TargetName table) {
        return new Statement<>(
                jobs,
                "CREATE TABLE IF NOT EXISTS " + jobs.sql(pin) + " CLONE " + jobs.sql(table),
                job -> job.getStatistics().getCreationTime());
    }

    @Override
    public TargetQuery<BucketSums> sums(TargetName table, TablePlan plan, Grouping grouping) {
        UnaryOperator<String> stored = RowDigest.columnsOf("t");

        return Statement.reading(
                jobs,
                """
                SELECT COALESCE(SUM(copies), 0), CAST(COALESCE(SUM(total), 0) AS STRING),
                  COALESCE(STRING_AGG(CONCAT(CAST(bucket AS STRING), ':', CAST(copies AS STRING), ':', CAST(total AS STRING)), ' '), '')
                FROM (
                  SELECT %s AS bucket, COUNT(*) AS copies, SUM(CAST(t._snowmelt_digest AS BIGNUMERIC)) AS total
                  FROM (SELECT %s%s AS _snowmelt_digest FROM %s AS t WHERE %s) AS t
                  GROUP BY 1)""".formatted(
                                RowDigest.bucket(plan, stored, "t._snowmelt_digest", grouping.buckets()),
                                Bucketing.of(plan).key().stream()
                                        .map(column -> stored.apply(column.name()) + ", ")
                                        .collect(joining()),
                                RowDigest.integer(RowDigest.hex(plan, stored)),
                                jobs.sql(table),
                                RowDigest.inSieve(plan, stored, grouping.within())),
                rows -> {
                    FieldValueList row = rows.iterator().next();
                    return new BucketSums(
                            new Digest(row.get(0).getLongValue(), row.get(1).getStringValue()),
                            row.get(2).getStringValue());
                });
    }

    /**
     * A key that has one missing and one extra row has a changed row. Windows pair the two, since a join of the rows
     * with themselves would scan the table twice.
     */
    @Override
    public TargetQuery<Boolean> findRows(
            TargetName results,
            TargetName pin,
            TablePlan plan,
            Sieve sieve,
            List<String> staged,
            List<ColumnPlan> key) {
        StagedRows rows = new StagedRows(jobs, plan);
        UnaryOperator<String> reference = rows.reference("n");
        StringBuilder texts = new StringBuilder();
        Map<String, String> differs = new LinkedHashMap<>();
        for (ColumnPlan column : key.isEmpty() ? List.<ColumnPlan>of() : plan.columns()) {
            String text = "text_" + differs.size();
            texts.append(", " + RowText.target(List.of(column), reference) + " AS " + text);
            differs.put(
                    column.name(),
                    "MIN(%1$s) OVER (PARTITION BY pair) <> MAX(%1$s) OVER (PARTITION BY pair)".formatted(text));
        }
        return Statement.creating(jobs, results, """
                %s, %s
                FROM (
                  SELECT k.*, %s AS differing,
                    SUM(ABS(copies)) OVER (PARTITION BY pair) = 2 AND SUM(copies) OVER (PARTITION BY pair) = 0 AS changed
                  FROM (SELECT n.*, %s AS pair%s FROM (%s) AS n WHERE copies <> 0) AS k) AS p""".formatted(
                        new Results.Head(
                                        "IF(p.changed, 'changed', IF(p.copies > 0, 'missing', 'extra'))",
                                        "p.copies > 0",
                                        "ABS(p.copies)",
                                        "IF(p.changed, p.differing, '')",
                                        "p.pair",
                                        "p.digest")
                                .select(),
                        rows.columns(field -> "p." + field.staged() + " AS " + Backtick.name(field.name())),
                        differs.isEmpty() ? "''" : Results.namesWhere(differs),
                        key.isEmpty() ? "digest" : "TO_HEX(MD5(" + RowText.target(key, reference) + "))",
                        texts,
                        rows.net("(" + rows.replacing(pin, sieve, staged) + ")")));
    }

    @Override
    public TargetQuery<Tally> tally(TargetName results) {
        return Results.tally(jobs, results);
    }

    /** A script's statements are jobs of their own, under the script's. Names are matched as our datasets match them. */
    @Override
    public TargetQuery<Map<TargetName, Long>> writesOfOthers(Collection<TargetName> tables, long sinceMillis) {
        Map<String, List<TargetName>> byName = tables.stream()
                .collect(Collectors.groupingBy(table -> table.toString().toUpperCase(Locale.ROOT)));
        String name = "UPPER(CONCAT(destination_table.dataset_id, '.', destination_table.table_id))";
        return Statement.reading(
                jobs,
                """
                SELECT %1$s, MAX(UNIX_MICROS(end_time))
                FROM %2$s.INFORMATION_SCHEMA.JOBS
                WHERE creation_time > TIMESTAMP_MICROS(%3$d) AND end_time > TIMESTAMP_MICROS(%4$d)
                  AND destination_table.project_id = %5$s AND %1$s IN (%6$s)
                  AND NOT STARTS_WITH(COALESCE(parent_job_id, job_id), %7$s)
                GROUP BY 1""".formatted(
                                name,
                                Backtick.name("region-" + jobs.location().toLowerCase(Locale.ROOT)),
                                (sinceMillis - LONGEST_JOB.toMillis()) * 1000,
                                sinceMillis * 1000,
                                Backtick.text(jobs.project()),
                                tables.stream()
                                        .map(table -> "UPPER(" + Backtick.text(table.toString()) + ")")
                                        .collect(joining(", ")),
                                Backtick.text(Names.JOB_PREFIX)),
                rows -> {
                    Map<TargetName, Long> written = new HashMap<>();
                    // The two sides may fold a letter's case differently, and then every table is suspect.
                    rows.forEach(row -> byName.getOrDefault(row.get(0).getStringValue(), List.copyOf(tables))
                            .forEach(table -> written.merge(table, row.get(1).getLongValue() / 1000, Math::max)));
                    return written;
                });
    }

    @Override
    public void drop(TargetName table) {
        jobs.drop(table);
    }
}
