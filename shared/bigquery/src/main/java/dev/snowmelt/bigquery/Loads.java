package dev.snowmelt.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics;
import com.google.cloud.bigquery.LoadJobConfiguration;
import com.google.cloud.bigquery.Schema;
import com.google.cloud.bigquery.StandardSQLTypeName;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.TargetLoads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Load jobs, each into a staging table of its own, so that no table's daily quota is spent. */
final class Loads implements TargetLoads {
    private final Jobs jobs;

    Loads(Jobs jobs) {
        this.jobs = jobs;
    }

    @Override
    public Optional<Long> load(String job, String stagingTable, TablePlan plan, List<String> uris, Duration limit) {
        List<Field> fields = new ArrayList<>();
        plan.fields()
                .forEach(field -> fields.add(Field.of(
                        field.staged(),
                        StandardSQLTypeName.valueOf(field.route().staged().name()))));
        fields.add(Field.of(TablePlan.STAGED_REMOVED, StandardSQLTypeName.BOOL));
        return run(
                jobs,
                job,
                LoadJobConfiguration.newBuilder(jobs.id(jobs.work(stagingTable)), uris)
                        .setFormatOptions(FormatOptions.parquet())
                        .setSchema(Schema.of(fields)),
                limit);
    }

    /** The number of rows loaded. */
    static Optional<Long> run(Jobs jobs, String job, LoadJobConfiguration.Builder files, Duration limit) {
        LoadJobConfiguration load = files
                // The default is NUMERIC alone, which fails on 38 digits.
                .setDecimalTargetTypes(List.of("NUMERIC", "BIGNUMERIC"))
                .setWriteDisposition(JobInfo.WriteDisposition.WRITE_EMPTY)
                .setLabels(jobs.labels())
                .build();
        return jobs.run(job, load, limit)
                .map(done -> requireNonNullElse(
                        done.<JobStatistics.LoadStatistics>getStatistics().getOutputRows(), 0L));
    }
}
