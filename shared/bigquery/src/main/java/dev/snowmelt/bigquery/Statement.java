package dev.snowmelt.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobStatistics;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.TargetQuery;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One statement, and how its finished job is read. */
record Statement<T>(Jobs jobs, String sql, Function<Job, T> reader) implements TargetQuery<T> {
    private static final long MEBIBYTE = 1 << 20;

    /** BigQuery bills at least this for each table that a statement reads. */
    private static final long SMALLEST_BILL = 10 * MEBIBYTE;

    static Statement<Boolean> creating(Jobs jobs, TargetName table, String select) {
        return new Statement<>(jobs, "CREATE TABLE IF NOT EXISTS " + jobs.sql(table) + " AS\n" + select, job -> true);
    }

    static <T> Statement<T> reading(Jobs jobs, String sql, Function<Iterable<FieldValueList>, T> reader) {
        return new Statement<>(jobs, sql, job -> reader.apply(jobs.rows(job)));
    }

    /** A dry run gives no figure for each table, so every table but one may add the smallest bill. */
    @Override
    public long estimate() {
        JobStatistics.QueryStatistics plan = jobs.dryRun(sql);
        long bytes = requireNonNullElse(plan.getTotalBytesProcessed(), 0L);
        long tables = Math.max(
                1, requireNonNullElse(plan.getReferencedTables(), List.of()).size());
        return Math.max((bytes + MEBIBYTE - 1) / MEBIBYTE * MEBIBYTE, SMALLEST_BILL) + (tables - 1) * SMALLEST_BILL;
    }

    @Override
    public Optional<Billed<T>> run(String job, @Nullable Long maxBytes, Duration limit) {
        return jobs.run(
                        job,
                        jobs.configuration(sql).setMaximumBytesBilled(maxBytes).build(),
                        limit)
                .map(done -> new Billed<>(reader.apply(done), Jobs.billed(done)));
    }
}
