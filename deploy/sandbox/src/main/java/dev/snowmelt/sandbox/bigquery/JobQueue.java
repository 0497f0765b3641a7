package dev.snowmelt.sandbox.bigquery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.CacheBuilder;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.http.Hooks;
import dev.snowmelt.sandbox.http.Refused;
import dev.snowmelt.sandbox.storage.ObjectStore;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Ledger;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Jobs run in the background, under ids that are spent for good, whether they succeed or fail. */
final class JobQueue {
    /** Larger results are not kept across a restart. */
    private static final int KEPT_ROWS = 100;

    private final Project project;
    private final Ledger ledger;
    private final ObjectStore objects;
    private final Hooks hooks;
    private final ExecutorService workers;
    private final Map<String, CompletableFuture<?>> running = new ConcurrentHashMap<>();
    private final Map<String, Result> largeResults =
            CacheBuilder.newBuilder().maximumSize(16).<String, Result>build().asMap();

    record BigJob(
            String id,
            String location,
            JsonNode configuration,
            long createdMicros,
            @Nullable End end) {}

    /** @param reason null if the job succeeded */
    record End(
            long atMicros,
            @Nullable String reason,
            String message,
            String statementType,
            @Nullable Long rows,
            @Nullable Result result,
            long bytesBilled) {}

    /** A job's DML on a table, as the job history has it. */
    record Write(String job, long createdMicros, long endMicros, String dataset, String table) {}

    /** What a dry run finds. */
    record Estimate(List<Rel.Field> fields, List<Project.BigTable> tables, long scanned, long billed) {}

    JobQueue(Project project, ObjectStore objects, Hooks hooks, ExecutorService workers) {
        this.project = project;
        this.objects = objects;
        this.hooks = hooks;
        this.workers = workers;
        ledger = project.store().ledger();
        ledger.all(BigJob.class, "")
                .filter(job -> job.end() == null)
                .toList()
                .forEach(job -> finish(job, failed("backendError", "The sandbox was stopped.")));
    }

    BigJob submit(String id, String location, JsonNode configuration) {
        if (!id.matches("[\\w-]{1,1024}")) {
            throw new Refused(400, "invalid", "Invalid job ID \"" + id + "\".");
        }
        BigJob job = new BigJob(id, location, configuration, project.store().nowMicros(), null);
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        var unused = ledger.atomically(() -> {
            if (ledger.get(BigJob.class, id).isPresent()) {
                throw new Refused(409, "duplicate", "Already Exists: Job " + Project.ID + ":" + location + "." + id);
            }
            ledger.put(id, job);
            return running.put(id, done);
        });
        workers.execute(() -> {
            End end = hooks.during(
                    "bigquery jobs of "
                            + configuration.at("/labels/snowmelt_service").asText("others"),
                    () -> injected(job, false).orElseGet(() -> execute(job)));
            finish(job, injected(job, true).orElse(end));
            done.complete(true);
            running.remove(id, done);
        });
        return job;
    }

    Estimate estimate(JsonNode query, String location) {
        try (Script script = script(query, location)) {
            List<Rel.Field> fields = script.plan(query.path("query").asText()).fields();
            List<Project.BigTable> tables = script.usage().referenced();
            script.usage().settle();
            return new Estimate(
                    fields, tables, script.usage().scanned(), script.usage().billed());
        } catch (SqlException e) {
            throw new Refused(400, "invalidQuery", syntaxError(e));
        }
    }

    /** A job in another location looks like no job. */
    BigJob get(String id, @Nullable String location, Duration wait) {
        CompletableFuture<?> done = running.get(id);
        if (done != null && !wait.isZero()) {
            done.copy()
                    .completeOnTimeout(null, wait.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        return ledger.get(BigJob.class, id)
                .filter(job -> location == null
                        ? job.location().matches("US|EU")
                        : job.location().equalsIgnoreCase(location))
                .orElseThrow(() -> Refused.notFound("Job " + Project.ID + ":" + id));
    }

    Result result(String id) {
        return ledger.get(BigJob.class, id)
                .map(BigJob::end)
                .map(End::result)
                .or(() -> Optional.ofNullable(largeResults.get(id)))
                .orElseThrow(() -> Refused.notFound("the result of job " + id));
    }

    private Optional<End> injected(BigJob job, boolean afterEffect) {
        return Optional.ofNullable(hooks.jobFaults().reason(job.id(), afterEffect))
                .map(reason -> failed(reason, "An injected fault."));
    }

    private End execute(BigJob job) {
        JsonNode query = job.configuration().path("query");
        try {
            if (job.configuration().has("load")) {
                hooks.count("bigquery load jobs", 1);
                return new End(
                        project.store().nowMicros(),
                        null,
                        "",
                        "",
                        new Loading(project, objects).run(job.configuration().get("load")),
                        Result.NONE,
                        0);
            }
            if (!query.has("query")
                    || query.has("destinationTable")
                    || !query.path("queryParameters").isEmpty()
                    || query.path("dryRun").asBoolean()) {
                throw Failure.unsupported("jobs other than loads and plain queries");
            }
            hooks.count("bigquery query jobs", 1);
            if (job.configuration().path("labels").has("snowmelt")) {
                hooks.statements().accept(Dialect.GOOGLE_SQL, query.get("query").asText());
            }
            long cap = query.path("maximumBytesBilled").asLong();
            return cap > 0 && estimate(query, job.location()).billed() > cap
                    ? failed("bytesBilledLimitExceeded", "Query exceeded limit for bytes billed: " + cap + ".")
                    : query(job, query);
        } catch (SqlException e) {
            return failed("invalidQuery", syntaxError(e));
        } catch (Failure failure) {
            Refused refused = refusal(failure);
            return failed(
                    refused.reason().equals("invalid") && query.has("query") ? "invalidQuery" : refused.reason(),
                    failure.getMessage());
        } catch (Refused refused) {
            return failed(refused.reason(), String.valueOf(refused.getMessage()));
        } catch (RuntimeException e) {
            Logger.getLogger(JobQueue.class.getName())
                    .log(workers.isShutdown() ? Level.FINE : Level.WARNING, "The sandbox failed on job " + job.id(), e);
            return failed("jobInternalError", e.toString());
        }
    }

    private End query(BigJob job, JsonNode query) {
        try (Script script = script(query, job.location())) {
            Script.Outcome outcome = script.run(query.get("query").asText());
            boolean small = outcome.result().rows().size() <= KEPT_ROWS;
            if (!small) {
                largeResults.put(job.id(), outcome.result());
            }
            long now = project.store().nowMicros();
            Usage usage = script.usage();
            usage.written()
                    .forEach(name -> ledger.put(
                            job.id() + name, new Write(job.id(), job.createdMicros(), now, name.get(0), name.get(1))));
            hooks.count("bigquery bytes scanned", usage.scanned());
            hooks.count("bigquery bytes billed", usage.billed());
            return new End(
                    now,
                    null,
                    "",
                    outcome.statementType(),
                    outcome.affectedRows(),
                    small ? outcome.result() : null,
                    usage.billed());
        }
    }

    private Script script(JsonNode query, String location) {
        return new Script(
                project, query.path("defaultDataset").path("datasetId").textValue(), location);
    }

    private static String syntaxError(SqlException e) {
        return "Syntax error: " + e.getMessage() + ". The sandbox knows only part of GoogleSQL.";
    }

    static Refused refusal(Failure failure) {
        return switch (failure.kind()) {
            case MISSING -> new Refused(404, "notFound", failure.getMessage());
            case EXISTS -> new Refused(409, "duplicate", failure.getMessage());
            case RATE_LIMIT -> new Refused(403, "rateLimitExceeded", failure.getMessage());
            default -> new Refused(400, "invalid", failure.getMessage());
        };
    }

    private End failed(String reason, String message) {
        return new End(project.store().nowMicros(), reason, message, "", null, null, 0);
    }

    /** The statement's text is dropped, since it can be long and is never asked for again. */
    private void finish(BigJob job, End end) {
        JsonNode configuration = job.configuration().deepCopy();
        if (configuration.path("query") instanceof ObjectNode query
                && query.path("query").asText().length() > 1_000) {
            query.put("query", query.path("query").asText().substring(0, 1_000));
        }
        ledger.put(job.id(), new BigJob(job.id(), job.location(), configuration, job.createdMicros(), end));
    }
}
