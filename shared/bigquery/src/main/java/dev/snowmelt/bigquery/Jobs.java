package dev.snowmelt.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryError;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobConfiguration;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics;
import com.google.cloud.bigquery.JobStatus;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.TableId;
import com.google.common.util.concurrent.RateLimiter;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.config.GoogleSettings;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.plan.TargetName;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs under given ids. BigQuery accepts an id once, so a handler that repeats a step, however late, only
 * learns how the first one ended.
 */
final class Jobs {
    private static final int NOT_FOUND = 404;
    private static final int CONFLICT = 409;
    private static final Pattern UNREADABLE_CELL = Pattern.compile("snowmelt-unreadable (\\d{1,5} [A-Z_]{1,20})");

    private final Supplier<BigQuery> client;
    private final GoogleSettings settings;
    private final String workDataset;
    private final Map<String, String> labels;
    private final Map<Quota, RateLimiter> paces = new ConcurrentHashMap<>();

    /** A little under BigQuery's 100 calls a second of one method, and IAM's 1,500 a minute. */
    enum Quota {
        GET_TABLE(90),
        GET_POLICY(22);

        private final int perSecond;

        Quota(int perSecond) {
            this.perSecond = perSecond;
        }
    }

    Jobs(Supplier<BigQuery> client, Migration migration, String caller) {
        this.client = client;
        settings = migration.target();
        workDataset = Names.workDataset(migration.name());
        labels = Map.of(Names.LABEL, migration.name(), Names.LABEL + "_service", caller);
    }

    String location() {
        return settings.location();
    }

    Map<String, String> labels() {
        return labels;
    }

    TargetName work(String table) {
        return new TargetName(workDataset, table);
    }

    String workDataset() {
        return workDataset;
    }

    TableId id(TargetName table) {
        return TableId.of(settings.project(), table.dataset(), table.table());
    }

    String sql(TargetName table) {
        return Backtick.name(settings.project() + "." + table);
    }

    String datasetSql(String dataset) {
        return Backtick.name(settings.project() + "." + dataset);
    }

    String project() {
        return settings.project();
    }

    Optional<Job> query(String id, String sql, Duration limit) {
        return run(id, configuration(sql).build(), limit);
    }

    QueryJobConfiguration.Builder configuration(String sql) {
        return QueryJobConfiguration.newBuilder(sql)
                .setUseLegacySql(false)
                .setUseQueryCache(false)
                .setLabels(labels);
    }

    /** What a statement would read and return. It reads no row, so an error's text can be passed on. */
    JobStatistics.QueryStatistics dryRun(String sql) {
        try {
            return client.get()
                    .create(JobInfo.of(
                            JobId.newBuilder()
                                    .setRandomJob()
                                    .setLocation(location())
                                    .build(),
                            configuration(sql).setDryRun(true).build()))
                    .getStatistics();
        } catch (BigQueryException e) {
            Fault.Kind kind = kindOf(String.valueOf(e.getReason()), "");
            throw kind == Fault.Kind.TRANSIENT ? unanswered(e) : new Fault(kind, "BigQuery says: " + e.getMessage());
        }
    }

    /** A short statement that is harmless to repeat, and so needs no derived id. */
    Job queryNow(String sql) {
        String id = Names.JOB_PREFIX + UUID.randomUUID();
        return query(id, sql, Duration.ofMinutes(2))
                .orElseThrow(() -> new Fault(Fault.Kind.UNKNOWN_OUTCOME, "BigQuery job " + id + " is still running."));
    }

    boolean exists(String id) {
        return call(bigquery -> bigquery.getJob(jobId(id)) != null);
    }

    private JobId jobId(String id) {
        return JobId.newBuilder()
                .setProject(settings.project())
                .setLocation(settings.location())
                .setJob(id)
                .build();
    }

    Optional<Job> run(String id, JobConfiguration configuration, Duration limit) {
        JobId jobId = jobId(id);
        Optional<Job> ended = Optional.ofNullable(submit(JobInfo.of(jobId, configuration)))
                .filter(Jobs::hasEnded)
                .or(() -> Polling.until(
                        limit,
                        () -> Optional.ofNullable(call(bigquery -> bigquery.getJob(jobId)))
                                .filter(Jobs::hasEnded)));
        BigQueryError error = ended.map(job -> job.getStatus().getError()).orElse(null);
        if (error != null) {
            throw failure(id, error);
        }
        return ended;
    }

    /** Null if the id is taken. The client may also answer a 409 with the earlier job, but without its status. */
    private @Nullable Job submit(JobInfo job) {
        try {
            return client.get().create(job);
        } catch (BigQueryException e) {
            if (e.getCode() == CONFLICT) {
                return null;
            }
            throw unanswered(e);
        }
    }

    static long billed(Job job) {
        return requireNonNullElse(
                job.<JobStatistics.QueryStatistics>getStatistics().getTotalBytesBilled(), 0L);
    }

    private static boolean hasEnded(Job job) {
        return job.getStatus() != null
                && JobStatus.State.DONE.equals(job.getStatus().getState());
    }

    Iterable<FieldValueList> rows(Job job) {
        return call(bigquery -> {
            try {
                return job.getQueryResults().iterateAll();
            } catch (BigQueryException e) {
                // A result is kept for a day. The query is then simply run again.
                throw e.getCode() == NOT_FOUND
                        ? new Fault(
                                Fault.Kind.TRANSIENT,
                                "The result of BigQuery job " + job.getJobId().getJob() + " has expired.")
                        : e;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("interrupted");
            }
        });
    }

    void drop(TargetName table) {
        var unused = call(bigquery -> bigquery.delete(id(table)));
    }

    <T extends @Nullable Object> T call(Function<BigQuery, T> call) {
        try {
            return call.apply(client.get());
        } catch (BigQueryException e) {
            throw unanswered(e);
        }
    }

    /** For a call that is made for every table, and that has a quota for each user. */
    <T extends @Nullable Object> T paced(Quota quota, Function<BigQuery, T> call) {
        paces.computeIfAbsent(quota, key -> RateLimiter.create(quota.perSecond)).acquire();
        return call(call);
    }

    /** A call that fails may have been preceded by one that got through, so no job's fate follows from it. */
    private static Fault unanswered(BigQueryException e) {
        boolean aboutObjects =
                e.getCode() == NOT_FOUND || e.getReason() == null || "accessDenied".equals(e.getReason());
        return new Fault(
                Fault.Kind.UNKNOWN_OUTCOME,
                "A BigQuery call failed with status " + e.getCode() + ": "
                        + (aboutObjects ? e.getMessage() : e.getReason()));
    }

    private static Fault failure(String id, BigQueryError error) {
        String text = String.valueOf(error.getMessage());
        Matcher cell = UNREADABLE_CELL.matcher(text);
        if (cell.find()) {
            return new Fault(Fault.Kind.UNREADABLE, cell.group(1));
        }
        Fault.Kind kind = Stream.of(Fault.Kind.FENCED, Fault.Kind.DIVERGED, Fault.Kind.ALTERED)
                .filter(own -> text.contains(token(own)))
                .findFirst()
                .orElseGet(() -> kindOf(String.valueOf(error.getReason()), text));
        boolean aboutObjects = kind == Fault.Kind.MISSING || kind == Fault.Kind.DENIED;
        return new Fault(
                kind,
                "BigQuery job " + id + " failed (" + error.getReason() + ")"
                        + (aboutObjects ? ": " + text : "; the job history has its text."));
    }

    private static Fault.Kind kindOf(String reason, String text) {
        // The manual gives this error's text, and not its reason.
        if (text.contains("exceeded limit for bytes billed")) {
            return Fault.Kind.TOO_LARGE;
        }
        return switch (reason) {
            // Conflicts between transactions have no reason of their own.
            case "invalid", "invalidQuery" ->
                text.contains("due to concurrent update") ? Fault.Kind.TRANSIENT : Fault.Kind.INVALID;
            case "resourcesExceeded" -> Fault.Kind.TOO_LARGE;
            case "notFound" -> Fault.Kind.MISSING;
            case "accessDenied" -> Fault.Kind.DENIED;
            default -> Fault.Kind.TRANSIENT;
        };
    }

    /** A statement that aborts the script unless the condition holds. ASSERT is not listed as allowed in transactions. */
    static String require(String condition, Fault.Kind otherwise) {
        return "SELECT IF(" + condition + ", 1, ERROR('" + token(otherwise) + "'))";
    }

    static String token(Fault.Kind kind) {
        return "snowmelt-" + Json.label(kind);
    }
}
