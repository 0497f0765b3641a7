package dev.snowmelt.sandbox.bigquery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowmelt.sandbox.bigquery.sql.GoogleRules;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.http.Call;
import dev.snowmelt.sandbox.http.Hooks;
import dev.snowmelt.sandbox.http.Refused;
import dev.snowmelt.sandbox.http.Reply;
import dev.snowmelt.sandbox.storage.ObjectStore;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** BigQuery's REST API. */
public final class BigQueryApi implements Function<Call, Reply> {
    private static final String PROJECT = "/bigquery/v2/projects/" + Project.ID;
    private static final String DATASET = PROJECT + "/datasets/([^/]+)";
    private static final String TABLE = DATASET + "/tables/([^/]+)";

    /** Holds each query's result as a table named after its job. */
    private static final String RESULTS = "_results";

    private final Project project;
    private final JobQueue jobs;

    public BigQueryApi(Project project, ObjectStore objects, Hooks hooks, ExecutorService workers) {
        this.project = project;
        jobs = new JobQueue(project, objects, hooks, workers);
    }

    @Override
    public Reply apply(Call call) {
        try {
            return jobs(call)
                    .or(() -> serving(call))
                    .or(() -> tables(call))
                    .or(() -> datasets(call))
                    .orElseThrow(() -> Refused.unsupported(call));
        } catch (Failure failure) {
            throw JobQueue.refusal(failure);
        }
    }

    private Optional<Reply> jobs(Call call) {
        String location = call.query().get("location");
        return call.route("GET", PROJECT + "/jobs/([^/]+)")
                .map(path -> resource(jobs.get(path.get(0), location, Duration.ZERO)))
                .or(() -> call.route("POST", PROJECT + "/jobs").map(path -> {
                    JsonNode job = call.json();
                    JsonNode reference = job.path("jobReference");
                    if (job.at("/configuration/dryRun").asBoolean()) {
                        return dryRun(
                                job,
                                jobs.estimate(
                                        job.at("/configuration/query"),
                                        reference.path("location").asText("US")));
                    }
                    return resource(jobs.submit(
                            reference.path("jobId").asText(UUID.randomUUID().toString()),
                            reference.path("location").asText("US"),
                            job.path("configuration")));
                }))
                .or(() -> call.route("GET", PROJECT + "/queries/([^/]+)")
                        .map(path -> results(path.get(0), location, call.query())))
                .or(() -> call.route("POST", PROJECT + "/queries").map(path -> {
                    JsonNode query = call.json();
                    JobQueue.BigJob job = jobs.submit(
                            "job_" + UUID.randomUUID(),
                            query.path("location").asText("US"),
                            Reply.object().set("query", query));
                    return results(
                            job.id(),
                            job.location(),
                            Map.of(
                                    "formatOptions.useInt64Timestamp",
                                    query.path("formatOptions")
                                            .path("useInt64Timestamp")
                                            .asText(),
                                    "maxResults",
                                    query.path("maxResults").asText("50000")));
                }));
    }

    private Optional<Reply> serving(Call call) {
        Serving serving = new Serving(project);
        return call.route("POST", TABLE + ":getIamPolicy")
                .map(path -> serving.policy(path.get(0), path.get(1)))
                .or(() -> call.route("GET", TABLE + "/rowAccessPolicies")
                        .map(path -> serving.rowPolicies(path.get(0), path.get(1))))
                .or(() -> call.route("POST", TABLE + "/rowAccessPolicies")
                        .map(path -> serving.addRowPolicy(path.get(0), path.get(1), call.json())))
                .or(() -> call.route("GET", TABLE)
                        .flatMap(path -> serving.view(path.get(0), path.get(1)))
                        .map(view -> Reply.ok(Resources.view(view))));
    }

    private Optional<Reply> tables(Call call) {
        return call.route("GET", TABLE)
                .map(path -> Reply.ok(Resources.table(project, project.table(path.get(0), path.get(1)))))
                .or(() -> call.route("GET", TABLE + "/data")
                        .map(path ->
                                Reply.ok(Resources.page(Reply.object(), rows(path.get(0), path.get(1)), call.query()))))
                .or(() -> call.route("PATCH", TABLE)
                        .map(path -> Reply.ok(Resources.table(
                                project,
                                project.store()
                                        .ledger()
                                        .atomically(
                                                () -> patch(project.table(path.get(0), path.get(1)), call.json()))))))
                .or(() -> call.route("DELETE", TABLE).map(path -> {
                    project.drop(project.table(path.get(0), path.get(1)));
                    return Reply.EMPTY;
                }))
                .or(() -> call.route("GET", DATASET + "/tables")
                        .map(path -> Reply.ok(Map.of(
                                "tables",
                                project.tables(project.dataset(path.get(0)))
                                        .map(table -> Resources.table(project, table))
                                        .toList()))));
    }

    private Optional<Reply> datasets(Call call) {
        return call.route("GET", DATASET)
                .map(path -> project.dataset(path.get(0)))
                .or(() -> call.route("POST", PROJECT + "/datasets")
                        .map(path -> project.createDataset(
                                call.json()
                                        .path("datasetReference")
                                        .path("datasetId")
                                        .asText(),
                                call.json().path("location").asText("US"),
                                call.json().path("isCaseInsensitive").asBoolean())))
                .or(() -> call.route("PATCH", DATASET).map(path -> {
                    Project.Dataset old = project.dataset(path.get(0));
                    return project.save(new Project.Dataset(
                            old.name(),
                            old.location(),
                            old.caseInsensitive(),
                            old.settings()
                                    .deepCopy()
                                    .setAll(((ObjectNode) call.json())
                                            .retain(
                                                    "access",
                                                    "defaultTableExpirationMs",
                                                    "defaultPartitionExpirationMs"))));
                }))
                .map(dataset -> Reply.ok(Resources.dataset(dataset)))
                .or(() -> call.route("GET", PROJECT + "/datasets")
                        .map(path -> Reply.ok(Map.of(
                                "datasets",
                                project.datasets().map(Resources::dataset).toList()))))
                .or(() -> call.route("DELETE", DATASET).map(path -> {
                    Project.Dataset dataset = project.dataset(path.get(0));
                    if (!"true".equalsIgnoreCase(call.query().get("deleteContents"))
                            && project.tables(dataset).findAny().isPresent()) {
                        throw new Refused(400, "resourceInUse", "Dataset " + dataset.name() + " is still in use");
                    }
                    project.dropDataset(dataset);
                    return Reply.EMPTY;
                }));
    }

    private Result rows(String dataset, String table) {
        if (dataset.equals(RESULTS)) {
            return jobs.result(table);
        }
        Heap heap = project.store().heap(project.table(dataset, table).heap());
        return Result.of(
                project.store().duck(),
                Rel.scan(heap, project.store().version(heap).number()),
                GoogleRules::wire);
    }

    private Project.BigTable patch(Project.BigTable table, JsonNode patch) {
        Map<String, String> labels = new TreeMap<>(table.labels());
        patch.path("labels")
                .properties()
                .forEach(label -> labels.compute(
                        label.getKey(), (key, old) -> label.getValue().textValue()));
        List<String> clustering = patch.has("clustering")
                ? patch.path("clustering")
                        .path("fields")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList()
                : table.clustering();
        Project.checkColumns(project.store().heap(table.heap()).columns(), clustering);
        project.countUpdate(table, true);
        Project.BigTable patched = table.changed(project.store().nowMicros(), labels, clustering);
        project.save(patched);
        return patched;
    }

    private Reply results(String id, @Nullable String location, Map<String, String> query) {
        JobQueue.BigJob job = jobs.get(id, location, Duration.ofSeconds(10));
        JobQueue.End end = job.end();
        ObjectNode reply = Reply.object()
                .put("kind", "bigquery#getQueryResultsResponse")
                .put("jobComplete", end != null)
                .set("jobReference", reference(job));
        if (end == null) {
            return Reply.ok(reply);
        }
        if (end.reason() != null) {
            throw new Refused(end.reason().equals("notFound") ? 404 : 400, end.reason(), end.message());
        }
        Result result = jobs.result(id);
        if (end.rows() != null) {
            reply.put("numDmlAffectedRows", "" + end.rows());
        }
        return Reply.ok(Resources.page(reply.set("schema", Resources.schema(result.fields())), result, query));
    }

    private static Reply dryRun(JsonNode job, JobQueue.Estimate estimate) {
        ObjectNode resource = job.deepCopy();
        resource.putObject("status").put("state", "DONE");
        ObjectNode statistics = resource.putObject("statistics")
                .putObject("query")
                .put("totalBytesProcessed", "" + estimate.scanned())
                .set("schema", Resources.schema(estimate.fields()));
        estimate.tables()
                .forEach(table -> statistics
                        .withArrayProperty("referencedTables")
                        .add(Resources.reference(table.dataset(), table.name())));
        return Reply.ok(resource);
    }

    /** DONE says only that the job has ended: failure is the presence of an error result. */
    private static Reply resource(JobQueue.BigJob job) {
        JobQueue.End end = job.end();
        ObjectNode resource = Reply.object()
                .put("kind", "bigquery#job")
                .put("id", Project.ID + ":" + job.location() + "." + job.id())
                .set("jobReference", reference(job));
        JsonNode configuration = job.configuration().deepCopy();
        resource.set("configuration", configuration);
        ObjectNode status = resource.putObject("status").put("state", end == null ? "RUNNING" : "DONE");
        ObjectNode statistics = resource.putObject("statistics")
                .put("creationTime", "" + job.createdMicros() / 1000)
                .put("startTime", "" + job.createdMicros() / 1000);
        if (configuration.path("query") instanceof ObjectNode query) {
            query.set("destinationTable", Resources.reference(RESULTS, job.id()));
        }
        if (end == null) {
            return Reply.ok(resource);
        }
        statistics.put("endTime", "" + end.atMicros() / 1000);
        if (end.reason() != null) {
            status.putArray("errors")
                    .add(status.putObject("errorResult")
                            .put("reason", end.reason())
                            .put("message", end.message()));
        } else if (configuration.has("load")) {
            statistics.putObject("load").put("outputRows", "" + end.rows());
        } else {
            statistics
                    .putObject("query")
                    .put("statementType", end.statementType())
                    .put("totalBytesBilled", "" + end.bytesBilled())
                    .put("numDmlAffectedRows", end.rows() == null ? null : "" + end.rows());
        }
        return Reply.ok(resource);
    }

    private static ObjectNode reference(JobQueue.BigJob job) {
        return Reply.object()
                .put("projectId", Project.ID)
                .put("jobId", job.id())
                .put("location", job.location());
    }
}
