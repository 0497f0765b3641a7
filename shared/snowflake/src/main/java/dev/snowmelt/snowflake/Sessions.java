package dev.snowmelt.snowflake;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.config.SnowflakeSettings;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.ports.Query;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import net.snowflake.client.api.connection.SnowflakeConnection;
import net.snowflake.client.api.resultset.QueryStatus;
import net.snowflake.client.api.resultset.SnowflakeResultSet;
import net.snowflake.client.api.statement.SnowflakeStatement;

/** One role's sessions in one run of a handler. Each thread keeps to one, and so sees its own commits. */
final class Sessions implements AutoCloseable {
    /** SHOW commands fail or are cut short past 10,000 rows. */
    static final int PAGE_ROWS = 10_000;

    /** Anything that can take longer runs asynchronously. */
    private static final int SHORT_STATEMENT_SECONDS = 120;

    private final SnowflakeSettings settings;
    private final SessionPool pool;
    private final long notBeforeNanos;
    private final Map<Thread, SessionPool.Session> inUse = new ConcurrentHashMap<>();

    private interface Call<T> {
        T on(Connection connection, Statement statement) throws SQLException;
    }

    Sessions(SnowflakeSettings settings, SessionPool pool, long notBeforeNanos) {
        this.settings = settings;
        this.pool = pool;
        this.notBeforeNanos = notBeforeNanos;
    }

    /** The quoted name of an object in the work schema. */
    String work(String name) {
        return workSchema() + "." + Quote.name(name);
    }

    String workSchema() {
        return Quote.name(settings.database(), settings.workSchema());
    }

    /** Through executeQuery, since execute would drop an unload's rows. */
    List<Row> rows(String sql) {
        return call((connection, statement) -> {
            statement.setQueryTimeout(SHORT_STATEMENT_SECONDS);
            try (ResultSet result = statement.executeQuery(sql)) {
                return Row.all(result);
            }
        });
    }

    /** Every row of a SHOW command that lists objects by name. */
    List<Row> show(String command) {
        return paged(command, this::rows, row -> row.text("name"));
    }

    static <T> List<T> paged(String command, Function<String, List<T>> rows, Function<T, String> name) {
        Map<String, T> found = new LinkedHashMap<>();
        String from = "";
        while (true) {
            List<T> page = rows.apply(command + " LIMIT " + PAGE_ROWS + from);
            page.forEach(row -> found.put(name.apply(row), row));
            if (page.size() < PAGE_ROWS) {
                return List.copyOf(found.values());
            }
            from = " FROM " + Quote.text(name.apply(page.get(PAGE_ROWS - 1)));
        }
    }

    /** For objects in several schemas, whose names cannot page a listing. A full page counts as cut short. */
    List<Row> showAll(String objects) {
        List<Row> rows = rows("SHOW " + objects);
        if (rows.size() >= PAGE_ROWS) {
            throw new Fault(
                    Fault.Kind.TOO_LARGE, "SHOW " + objects + " has more than the 10,000 rows that Snowflake lists.");
        }
        return rows;
    }

    /** LIKE ignores case and has wildcards, so an object is found by its prefix and then its exact name. */
    Optional<Row> showOne(String objects, String schema, String name) {
        return starting(objects, schema, name)
                .filter(row -> row.text("name").equals(name))
                .findFirst();
    }

    /** The names in the work schema that start so. */
    List<String> workObjects(String objects, String prefix) {
        return starting(objects, workSchema(), prefix)
                .map(row -> row.text("name"))
                .toList();
    }

    private Stream<Row> starting(String objects, String schema, String prefix) {
        String start = prefix.isEmpty() ? "" : " STARTS WITH " + Quote.text(prefix);
        return rows("SHOW " + objects + " IN SCHEMA " + schema + start + " LIMIT " + PAGE_ROWS).stream();
    }

    /** A statement that runs asynchronously. */
    <T> Query<T> query(String sql, Function<List<Row>, T> reader) {
        return new Query<>() {
            @Override
            public String start() {
                String id = call((connection, statement) -> statement
                        .unwrap(SnowflakeStatement.class)
                        .executeAsyncQuery(sql)
                        .unwrap(SnowflakeResultSet.class)
                        .getQueryID());
                session().started = id;
                return id;
            }

            @Override
            public Optional<T> await(String queryId, Duration limit) {
                session().sawCommit = false;
                if (!hasSucceeded(queryId, limit)) {
                    return Optional.empty();
                }
                session().sawCommit = session().started.equals(queryId);
                return Optional.of(reader.apply(result(queryId)));
            }

            @Override
            public void cancel(String queryId) {
                rows("SELECT SYSTEM$CANCEL_QUERY(" + Quote.text(queryId) + ")");
            }
        };
    }

    /** Makes sure that this thread's next statement sees what the statement that it waited for last has committed. */
    void catchUp() {
        if (!session().sawCommit) {
            requireNonNull(inUse.put(Thread.currentThread(), pool.open())).close();
        }
    }

    /** The driver's own createResultSet sleeps half a second, and loses an error's code. */
    private List<Row> result(String queryId) {
        try {
            return rows("SELECT * FROM TABLE(RESULT_SCAN(" + Quote.text(queryId) + "))");
        } catch (Fault fault) {
            // An expired result says nothing about the table: the statement is simply run again.
            throw fault.hasEnded() ? new Fault(Fault.Kind.TRANSIENT, fault.getMessage()) : fault;
        }
    }

    private boolean hasSucceeded(String queryId, Duration limit) {
        AtomicBoolean known = new AtomicBoolean();
        Optional<QueryStatus> ended = Polling.until(limit, () -> {
            QueryStatus status = call((connection, statement) ->
                    connection.unwrap(SnowflakeConnection.class).getQueryStatus(queryId));
            known.compareAndSet(false, status.getStatus() != QueryStatus.Status.NO_DATA);
            // A blocked query is both running and in error, and a restarted one is neither.
            return Optional.of(status).filter(s -> s.isSuccess() || (s.isAnError() && !s.isStillRunning()));
        });
        if (!known.get()) {
            throw new Fault(Fault.Kind.TRANSIENT, "Snowflake knows no query " + queryId + ".");
        }
        if (ended.isPresent() && !ended.get().isSuccess()) {
            Fault fault = Faults.of(ended.get().getErrorCode(), ended.get().getErrorMessage(), queryId);
            throw fault.hasEnded() ? fault : new Fault(Fault.Kind.TRANSIENT, fault.getMessage());
        }
        return ended.isPresent();
    }

    private <T> T call(Call<T> call) {
        SessionPool.Session session = session();
        try (Statement statement = session.connection.createStatement()) {
            return call.on(session.connection, statement);
        } catch (SQLException e) {
            Fault fault = Faults.of(e);
            if (!fault.hasEnded()) {
                inUse.remove(Thread.currentThread());
                session.close();
            }
            throw fault;
        }
    }

    private SessionPool.Session session() {
        SessionPool.Session session = inUse.get(Thread.currentThread());
        if (session == null) {
            inUse.forEach((thread, left) -> {
                if (!thread.isAlive() && inUse.remove(thread, left)) {
                    pool.giveBack(left);
                }
            });
            session = pool.take(notBeforeNanos);
            inUse.put(Thread.currentThread(), session);
        }
        return session;
    }

    @Override
    public void close() {
        inUse.values().forEach(pool::giveBack);
        inUse.clear();
    }
}
