package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Service;
import dev.snowmelt.operator.Main;
import dev.snowmelt.operator.host.LocalStack;
import dev.snowmelt.operator.host.Server;
import dev.snowmelt.sandbox.http.Call;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** A sandbox with the services, driven through the command line. */
final class Rig implements AutoCloseable {
    static final Path ROOT = Path.of(System.getProperty("snowmelt.root", "../.."));

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final LocalStack stack;
    private final List<Server> servers = new ArrayList<>();
    private Rights rights;

    record Run(int status, String out, String err) {
        Run expect(int wanted) {
            assertThat(status).as("%s%n%s", out, err).isEqualTo(wanted);
            return this;
        }

        JsonNode json() {
            return Json.read(out.getBytes(UTF_8), JsonNode.class);
        }

        /** Such as {@code match carried}. */
        String verdict(String name) {
            return (table(name).path("verdict").asText() + " "
                            + table(name).at("/proof/basis/method").asText())
                    .strip();
        }

        /** A line of the checklist, such as {@code failed: ...}. */
        String line(String item) {
            return json().get("checklist")
                    .valueStream()
                    .filter(line -> line.get("item").asText().equals(item))
                    .map(line -> line.get("outcome").asText() + ": "
                            + line.get("evidence").asText() + " "
                            + line.path("remedy").asText())
                    .collect(joining());
        }

        JsonNode table(String name) {
            return json().get("tables")
                    .valueStream()
                    .filter(entry ->
                            TableName.parse(entry.get("table").asText()).table().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("no table " + name + " in " + out));
        }
    }

    Rig(Path folder) throws IOException {
        this(new LocalStack(folder));
        StatementRecorder.attach(this);
        rights = new Rights(stack.deployment()::migration);
        stack.sandbox().hooks().watch(rights);
    }

    private Rig(LocalStack stack) {
        this.stack = stack;
    }

    /** Its statements are not kept for the outside checkers. */
    static Rig unrecorded(Path folder) throws IOException {
        return new Rig(new LocalStack(folder));
    }

    /** One by default. -Dseeds=N gives more, and -Dseed=N says where they start. */
    static LongStream seeds() {
        return LongStream.iterate(Long.getLong("seed", 1), seed -> seed + 1).limit(Long.getLong("seeds", 1));
    }

    static Rig serving(Path folder) throws IOException {
        Rig rig = new Rig(folder);
        rig.serve(EnumSet.allOf(Service.class));
        return rig;
    }

    Server serve(Set<Service> services) throws IOException {
        Server server = new Server(stack.deployment(), services);
        servers.add(server);
        return server;
    }

    Run cli(String... arguments) {
        return run(Stream.concat(Stream.of("-c", stack.file().toString(), "--stack-trace"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    static Run run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        return new Run(
                Main.run(new PrintWriter(out), new PrintWriter(err, true), false, arguments),
                out.toString(),
                err.toString());
    }

    Run json(String... arguments) {
        return cli(Stream.concat(Stream.of("--json"), Stream.of(arguments)).toArray(String[]::new));
    }

    Run start() {
        return json("start", "--skip-doctor");
    }

    void source(String script) {
        cli("sql", "source", "--", script).expect(0);
    }

    /** Someone other than Snowmelt writes to BigQuery. */
    void tamper(String script) {
        cli("sql", "target", script).expect(0);
    }

    /** How much a counter of the sandbox rises during some work. */
    long cost(String counter, Runnable work) {
        long before = stack.sandbox().hooks().counts().getOrDefault(counter, 0L);
        work.run();
        return stack.sandbox().hooks().counts().getOrDefault(counter, 0L) - before;
    }

    /** Subscribes to a topic. Each call of the result gives the data of all events of the type so far, each once. */
    Supplier<List<JsonNode>> listen(String topic, String type) {
        String subscription = "/v1/projects/sandbox/subscriptions/test-" + UUID.randomUUID();
        send("PUT", "pubsub", subscription, Map.of("topic", "projects/sandbox/topics/" + topic));
        Map<String, JsonNode> events = new LinkedHashMap<>();
        return () -> {
            for (JsonNode received : send("POST", "pubsub", subscription + ":pull", Map.of("maxMessages", 1000))
                    .path("receivedMessages")) {
                Event event = Event.decode(
                        Base64.getDecoder().decode(received.at("/message/data").asText()));
                if (event.type().label().equals(type)) {
                    events.putIfAbsent(event.id(), Json.MAPPER.valueToTree(event.data()));
                }
            }
            return List.copyOf(events.values());
        };
    }

    void publish(String topic, byte[] data, Map<String, String> attributes) {
        send(
                "POST",
                "pubsub",
                "/v1/projects/sandbox/topics/" + topic + ":publish",
                Map.of("messages", List.of(Map.of("data", data, "attributes", attributes))));
    }

    /** Each row's values, joined by bars. */
    List<String> rows(String side, String sql) {
        return json("sql", side, sql)
                .expect(0)
                .json()
                .get("rows")
                .valueStream()
                .map(row -> row.valueStream().map(JsonNode::asText).collect(joining("|")))
                .toList();
    }

    List<String> target(String sql) {
        return rows("target", sql);
    }

    /** The target table's columns and types, from the REST API. */
    Map<String, String> columns(String dataset, String table) {
        Map<String, String> columns = new LinkedHashMap<>();
        tableResource(dataset, table).path("schema").path("fields").forEach(field -> {
            String type = Map.of("INTEGER", "INT64", "FLOAT", "FLOAT64", "BOOLEAN", "BOOL")
                    .getOrDefault(field.get("type").asText(), field.get("type").asText());
            columns.put(
                    field.get("name").asText(),
                    field.get("mode").asText().equals("REPEATED") ? "ARRAY<" + type + ">" : type);
        });
        return columns;
    }

    JsonNode tableResource(String dataset, String table) {
        return get(
                "bigquery",
                "/bigquery/v2/projects/sandbox/datasets/" + dataset + "/tables/"
                        + URLEncoder.encode(table, UTF_8).replace("+", "%20"));
    }

    /** A table's or a view's own grants in BigQuery, each as its role and member. */
    List<String> members(String dataset, String table) {
        return send(
                        "POST",
                        "bigquery",
                        "/bigquery/v2/projects/sandbox/datasets/" + dataset + "/tables/" + table + ":getIamPolicy",
                        Map.of())
                .path("bindings")
                .valueStream()
                .flatMap(binding -> binding.get("members")
                        .valueStream()
                        .map(member -> binding.get("role").asText() + " " + member.asText()))
                .toList();
    }

    /** The warehouse that a pointer in the staging bucket names. */
    String pointer(String name) {
        return get("storage", "/storage/v1/b/sandbox-staging/o/sandbox%2F" + name + "?alt=media")
                .get("warehouse")
                .asText();
    }

    /** Puts a file into the incoming bucket. */
    void drop(String name, byte[] contents) {
        assertThat(send(
                                "POST",
                                "storage",
                                "/upload/storage/v1/b/sandbox-incoming/o?uploadType=media&name="
                                        + URLEncoder.encode(name, UTF_8),
                                contents)
                        .has("generation"))
                .isTrue();
    }

    void drop(String name, String text) {
        drop(name, text.getBytes(UTF_8));
    }

    /** Waits until an intake has dealt with so many files. */
    JsonNode intake(String name, int files) {
        AtomicReference<JsonNode> found = new AtomicReference<>();
        eventually(() -> {
            found.set(json("status")
                    .json()
                    .get("intakes")
                    .valueStream()
                    .filter(intake -> intake.get("intake").asText().equals(name))
                    .findFirst()
                    .orElseThrow());
            assertThat(found.get().get("files").asInt()
                            + found.get().get("set_aside").size())
                    .as("%s", found)
                    .isEqualTo(files);
        });
        return found.get();
    }

    Run as(String role, String sql) {
        return cli("sql", "source", "--role", role, sql);
    }

    JsonNode get(String service, String path) {
        return send("GET", service, path, null);
    }

    JsonNode send(String method, String service, String path, Object body) {
        try {
            return Json.read(
                    HTTP.send(
                                    HttpRequest.newBuilder(
                                                    URI.create(stack.urls().get(service) + path))
                                            .method(
                                                    method,
                                                    body == null
                                                            ? HttpRequest.BodyPublishers.noBody()
                                                            : HttpRequest.BodyPublishers.ofByteArray(
                                                                    body instanceof byte[] bytes
                                                                            ? bytes
                                                                            : Json.bytes(body)))
                                            .build(),
                                    HttpResponse.BodyHandlers.ofByteArray())
                            .body(),
                    JsonNode.class);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The types of a series' entries, in order. */
    List<String> log(String... table) {
        return entries(table).map(entry -> entry.get("type").asText()).toList();
    }

    Stream<JsonNode> entries(String... table) {
        return json(Stream.concat(Stream.of("log"), Stream.of(table)).toArray(String[]::new))
                .expect(0)
                .json()
                .get("entries")
                .valueStream();
    }

    /** The streams, scratch tables and files of batches and reconciliations. */
    List<String> leftovers() {
        return Stream.of(
                        json("sql", "source", "SHOW STREAMS IN SCHEMA SNOWMELT").out(),
                        json("sql", "source", "SHOW TABLES IN SCHEMA SNOWMELT").out(),
                        get("bigquery", "/bigquery/v2/projects/sandbox/datasets/snowmelt_sandbox/tables")
                                .toString(),
                        get("storage", "/storage/v1/b/sandbox-staging/o").toString())
                .flatMap(text -> Pattern.compile(
                                "\\w+_(STREAM|INITIAL|BATCH|STAGING|PIN|PROOF)_\\w+|sandbox/(batches|proofs)/\\w+/\\d+")
                        .matcher(text)
                        .results())
                .map(found -> found.group())
                .distinct()
                .toList();
    }

    long snapshots(String table) {
        return entries(table)
                .filter(entry -> entry.at("/data/batch/snapshot").asBoolean())
                .count();
    }

    /** Edits the migration file, which the services pick up as they run. */
    void configure(UnaryOperator<String> edit) {
        try {
            Path next = Files.writeString(
                    stack.file().resolveSibling("next.yaml"), edit.apply(Files.readString(stack.file())));
            Files.move(next, stack.file(), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Changes a request on its way into the sandbox. The two texts must be of one length. */
    static void rewrite(Call call, String from, String to) {
        byte[] changed = call.text().replace(from, to).getBytes(UTF_8);
        System.arraycopy(changed, 0, call.body(), 0, changed.length);
    }

    void append(String yaml) {
        configure(text -> text + yaml);
    }

    /** Batches come only when a command asks for them. */
    void onlyOnCommand() {
        configure(text -> text.replace("lag: 5s", "lag: 1h"));
    }

    void followClosely() {
        configure(text -> text.replace("5s", "1s"));
    }

    static void eventually(Runnable assertion) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(Long.getLong("patience", 120)))
                .pollInterval(Duration.ofMillis(200))
                .pollInSameThread()
                .untilAsserted(assertion::run);
    }

    @Override
    public void close() throws IOException {
        servers.forEach(Server::close);
        stack.close();
        if (rights != null) {
            rights.check();
        }
    }
}
