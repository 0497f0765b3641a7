package dev.snowmelt.sandbox.snowflake;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.CacheBuilder;
import dev.snowmelt.sandbox.http.Call;
import dev.snowmelt.sandbox.http.Hooks;
import dev.snowmelt.sandbox.http.Reply;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlException;
import dev.snowmelt.sql.SqlParser;
import dev.snowmelt.sql.tree.Command;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The protocol that Snowflake's drivers speak: login, statements, asynchronous statements and their status. */
public final class SnowflakeApi implements Function<Call, Reply> {
    private static final Pattern RESULT_SCAN =
            Pattern.compile("(?i)\\s*select \\* from table\\(result_scan\\('([\\w-]+)'\\)\\)\\s*");
    private static final String STILL_RUNNING = "333334";

    private final Account account;
    private final Hooks hooks;
    private final ExecutorService workers;
    private final Map<String, Session> sessions = new ConcurrentHashMap<>();
    private final Set<String> running = ConcurrentHashMap.newKeySet();
    private final Statements statements;

    /** The driver repeats a request under the same id, and must not get the effect twice. */
    private final Map<String, CompletableFuture<Reply>> recentRequests = CacheBuilder.newBuilder()
            .maximumSize(1_000)
            .<String, CompletableFuture<Reply>>build()
            .asMap();

    /** How a statement ended. Those of asynchronous statements are kept. */
    record Ended(int code, String message, Statements.@Nullable Outcome outcome) {}

    public SnowflakeApi(Account account, Hooks hooks, ExecutorService workers) {
        this.account = account;
        this.hooks = hooks;
        this.workers = workers;
        statements = new Statements(account, sessions.values(), hooks, workers);
    }

    /** Starts the tasks whose time has come. */
    public void runSchedules() {
        statements.tasks().runDue();
    }

    @Override
    public Reply apply(Call call) {
        if (call.path().equals("/session/v1/login-request")) {
            return login(call);
        }
        String token = call.headers().getOrDefault("authorization", "").replaceAll(".*\"(.*)\"", "$1");
        Session session = sessions.get(token);
        if (session == null) {
            return failure(390111, "Session no longer exists.  New login required to access the service.", "");
        }
        if (call.path().equals("/queries/v1/query-request")) {
            return once(
                    call.query().getOrDefault("requestId", UUID.randomUUID().toString()),
                    () -> query(session, call.json()));
        }
        if (call.path().equals("/session")) {
            sessions.remove(token);
            session.end(false);
        }
        return call.route("GET", "/monitoring/queries/(.+)")
                .map(path -> status(path.get(0)))
                .orElseGet(() -> success(Reply.object()));
    }

    private Reply once(String requestId, Supplier<Reply> answer) {
        CompletableFuture<Reply> mine = new CompletableFuture<>();
        CompletableFuture<Reply> earlier = recentRequests.putIfAbsent(requestId, mine);
        if (earlier == null) {
            var unused = mine.completeAsync(answer, Runnable::run);
        }
        Reply reply = requireNonNullElse(earlier, mine).join();
        if (reply.body().length > 10_000) {
            recentRequests.remove(requestId);
        }
        return reply;
    }

    /** Any user and any credentials are taken. */
    private Reply login(Call call) {
        JsonNode data = call.json().path("data");
        Session session = new Session(
                account.store().nowMicros(),
                data.path("LOGIN_NAME").asText("SNOWMELT").toUpperCase(Locale.ROOT));
        BiFunction<String, String, String> name =
                (key, otherwise) -> call.query().getOrDefault(key, "").isEmpty()
                        ? otherwise
                        : SqlParser.name(requireNonNull(call.query().get(key)), Dialect.SNOWFLAKE)
                                .last();
        try {
            session.role =
                    account.roles().role(name.apply("roleName", session.role)).name();
            session.database = name.apply("databaseName", session.database);
            session.schema = name.apply("schemaName", session.schema);
            data.path("SESSION_PARAMETERS")
                    .properties()
                    .forEach(parameter ->
                            session.set(parameter.getKey(), parameter.getValue().asText()));
        } catch (Failure | SqlException e) {
            return failure(390189, String.valueOf(e.getMessage()).replace("SQL compilation error:\n", ""), "");
        }
        String token = UUID.randomUUID().toString();
        sessions.put(token, session);
        ObjectNode reply = Reply.object()
                .put("token", token)
                .put("masterToken", token)
                .put("sessionId", session.id)
                .put("validityInSeconds", 3600)
                .put("masterValidityInSeconds", 14_400)
                .put("serverVersion", "9.0.0");
        reply.putObject("sessionInfo")
                .put("databaseName", session.database)
                .put("schemaName", session.schema)
                .put("roleName", session.role)
                .put("warehouseName", name.apply("warehouse", "SANDBOX"));
        return success(reply.set("parameters", Wire.parameters(session)));
    }

    private Reply query(Session session, JsonNode request) {
        String sql = request.path("sqlText").asText();
        String id = UUID.randomUUID().toString();
        hooks.count("snowflake statements", 1);
        if (session.parameter("QUERY_TAG").equals("snowmelt")) {
            hooks.statements().accept(Dialect.SNOWFLAKE, sql);
        }
        if (!request.path("bindings").isEmpty() || request.path("describeOnly").asBoolean()) {
            return failure(
                    2,
                    Failure.unsupported("prepared statements or bind variables").getMessage(),
                    id);
        }
        if (request.path("asyncExec").asBoolean()) {
            running.add(id);
            workers.execute(() -> {
                try {
                    account.ledger().put(id, run(session, sql, id));
                } finally {
                    running.remove(id);
                }
            });
            return Reply.ok(Map.of(
                    "success",
                    true,
                    "code",
                    STILL_RUNNING,
                    "data",
                    Map.of("queryId", id, "getResultUrl", "/queries/" + id + "/result")));
        }
        Matcher scan = RESULT_SCAN.matcher(sql);
        Ended ended = scan.matches()
                ? account.ledger()
                        .get(Ended.class, scan.group(1))
                        .map(SnowflakeApi::rescanned)
                        .orElse(new Ended(709, "Statement " + scan.group(1) + " not found", null))
                : run(session, sql, id);
        return ended.outcome() == null
                ? failure(ended.code(), ended.message(), id)
                : success(Wire.result(id, session, ended.outcome()));
    }

    private static Ended rescanned(Ended earlier) {
        return earlier.outcome() == null
                ? earlier
                : new Ended(
                        0, "", new Statements.Outcome(0x1000, earlier.outcome().result()));
    }

    private Ended run(Session session, String sql, String id) {
        try {
            List<Command> commands = SqlParser.script(sql, Dialect.SNOWFLAKE);
            if (commands.size() != 1) {
                return new Ended(
                        8,
                        "Actual statement count " + commands.size() + " did not match the desired statement count 1.",
                        null);
            }
            return new Ended(0, "", statements.run(session, commands.get(0), id));
        } catch (SqlException e) {
            return new Ended(
                    1003,
                    "SQL compilation error: " + e.getMessage() + ". The sandbox knows only part of Snowflake's SQL.",
                    null);
        } catch (Failure failure) {
            return new Ended(Wire.code(failure.kind()), failure.getMessage(), null);
        } catch (RuntimeException e) {
            Logger.getLogger(SnowflakeApi.class.getName())
                    .log(workers.isShutdown() ? Level.FINE : Level.WARNING, "The sandbox failed on a statement.", e);
            return new Ended(603, "SQL execution internal error: " + e, null);
        }
    }

    private Reply status(String id) {
        boolean isRunning = running.contains(id);
        ObjectNode data = Reply.object();
        ArrayNode queries = data.putArray("queries");
        account.ledger()
                .get(Ended.class, id)
                .ifPresentOrElse(
                        ended -> {
                            ObjectNode query = queries.addObject()
                                    .put("id", id)
                                    .put("status", ended.outcome() == null ? "FAILED_WITH_ERROR" : "SUCCESS");
                            if (ended.outcome() == null) {
                                query.put("errorCode", ended.code()).put("errorMessage", ended.message());
                            }
                        },
                        () -> {
                            if (isRunning) {
                                queries.addObject().put("id", id).put("status", "RUNNING");
                            }
                        });
        return success(data);
    }

    private static Reply success(JsonNode data) {
        return Reply.ok(Reply.object()
                .put("success", true)
                .putNull("code")
                .putNull("message")
                .set("data", data));
    }

    private static Reply failure(int code, String message, String id) {
        String digits = String.format(Locale.ROOT, "%06d", code);
        return Reply.ok(Map.of(
                "success",
                false,
                "code",
                digits,
                "message",
                message,
                "data",
                Map.of("errorCode", digits, "sqlState", "42000", "queryId", id)));
    }
}
