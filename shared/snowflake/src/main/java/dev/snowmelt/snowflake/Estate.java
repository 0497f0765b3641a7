package dev.snowmelt.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.cutover.SourceChange;
import dev.snowmelt.model.cutover.SourceObject;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.ports.SourceEstate;
import dev.snowmelt.model.state.Access;
import dev.snowmelt.model.state.Freeze;
import java.io.Reader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tasks, pipes, dynamic tables, views and streams. They are listed by the role that sees most, and handled by ours. */
final class Estate implements SourceEstate {
    private final Sessions sessions;
    private final Sessions overseer;
    private final Stage stage;

    Estate(Sessions sessions, Sessions overseer, Stage stage) {
        this.overseer = overseer;
        this.sessions = sessions;
        this.stage = stage;
    }

    @Override
    public List<SourceObject> routines() {
        List<SourceObject> found = new ArrayList<>(tasks());
        if (!found.isEmpty()) {
            for (Row row : overseer.showAll("STREAMS IN ACCOUNT")) {
                Set<TableName> bases = Stream.of(row.text("table_name"), row.text("base_tables"))
                        .flatMap(names -> new Mentions(names, nameOf(row)).all().stream())
                        .collect(Collectors.toSet());
                found.add(new SourceObject(
                        SourceObject.Kind.STREAM, nameOf(row), nameOf(row), false, bases, Set.of(), false));
            }
        }
        for (Row row : overseer.showAll("PIPES IN ACCOUNT")) {
            // Its state takes a privilege that only the wave's own pipes are worth asking for.
            Set<TableName> written = new Mentions(row.text("definition"), nameOf(row)).written();
            found.add(
                    new SourceObject(SourceObject.Kind.PIPE, nameOf(row), nameOf(row), true, Set.of(), written, false));
        }
        for (Row row : overseer.showAll("DYNAMIC TABLES IN ACCOUNT")) {
            found.add(derived(SourceObject.Kind.DYNAMIC_TABLE, row, isScheduled(row), Set.of(nameOf(row))));
        }
        return found;
    }

    @Override
    public List<SourceObject> views(String database) {
        return overseer.showAll("VIEWS IN DATABASE " + Quote.name(database)).stream()
                .filter(row -> !row.text("schema_name").equals("INFORMATION_SCHEMA"))
                .map(row -> derived(SourceObject.Kind.VIEW, row, true, Set.of()))
                .toList();
    }

    private List<SourceObject> tasks() {
        Map<TableName, Row> tasks = new TreeMap<>();
        overseer.showAll("TASKS IN ACCOUNT").forEach(row -> tasks.put(nameOf(row), row));
        return tasks.values().stream()
                .map(row -> {
                    TableName root = rootOf(nameOf(row), tasks);
                    Mentions text = new Mentions(row.text("condition") + "\n" + row.text("definition"), nameOf(row));
                    return new SourceObject(
                            SourceObject.Kind.TASK,
                            nameOf(row),
                            root,
                            isStarted(row) && isStarted(requireNonNull(tasks.get(root))),
                            text.all(),
                            text.written(),
                            text.isOpaque());
                })
                .toList();
    }

    /** A graph has one root and no cycle, so any line of predecessors leads to it. A finalizer names it outright. */
    private static TableName rootOf(TableName task, Map<TableName, Row> tasks) {
        Row row = requireNonNull(tasks.get(task));
        String relations = row.text("task_relations");
        JsonNode finalized = Json.read((relations.isBlank() ? "{}" : relations).getBytes(UTF_8), JsonNode.class)
                .path("FinalizedRootTask");
        JsonNode predecessors = Json.read(
                (row.text("predecessors").isBlank() ? "[]" : row.text("predecessors")).getBytes(UTF_8), JsonNode.class);
        return Stream.concat(predecessors.valueStream(), Stream.of(finalized))
                .flatMap(name -> new Mentions(name.asText(), task).all().stream())
                .filter(tasks::containsKey)
                .findFirst()
                .map(before -> rootOf(before, tasks))
                .orElse(task);
    }

    private static SourceObject derived(SourceObject.Kind kind, Row row, boolean running, Set<TableName> writes) {
        return new SourceObject(
                kind,
                nameOf(row),
                nameOf(row),
                running,
                new Mentions(row.text("text"), nameOf(row)).all(),
                writes,
                row.text("text").isBlank());
    }

    @Override
    public boolean isRunning(Feeder feeder) {
        TableName name = feeder.name();
        if (feeder.kind() == SourceObject.Kind.PIPE) {
            String status = sessions.rows("SELECT SYSTEM$PIPE_STATUS(" + Quote.text(Quote.table(name)) + ") AS status")
                    .get(0)
                    .text("status");
            return !Json.read(status.getBytes(UTF_8), JsonNode.class)
                    .path("executionState")
                    .asText()
                    .matches("PAUSED|READ_ONLY|STOPPED.*");
        }
        Row row = sessions.showOne(
                        feeder.kind().words() + "S", Quote.name(name.database(), name.schema()), name.table())
                .orElseThrow(() -> new Fault(Fault.Kind.MISSING, "There is no " + feeder + "."));
        return feeder.kind() == SourceObject.Kind.TASK ? isStarted(row) : isScheduled(row);
    }

    @Override
    public Set<TableName> busyGraphs() {
        return sessions.rows("""
                        SELECT DATABASE_NAME, SCHEMA_NAME, ROOT_TASK_NAME AS name
                        FROM TABLE(INFORMATION_SCHEMA.CURRENT_TASK_GRAPHS(RESULT_LIMIT => 10000))
                        WHERE STATE = 'EXECUTING' OR SCHEDULED_TIME <= CURRENT_TIMESTAMP()""").stream().map(Estate::nameOf).collect(Collectors.toSet());
    }

    @Override
    public boolean hasData(TableName stream) {
        return Batches.hasData(sessions, Quote.table(stream));
    }

    @Override
    public List<Reader> readers(Set<TableName> tables, Instant since) {
        Map<String, TableName> byText = new HashMap<>();
        tables.forEach(table -> byText.put(Quote.table(table).replace("\"", ""), table));
        return sessions.query(
                        """
                        SELECT REPLACE(o.VALUE:objectName::VARCHAR, '"', '') AS name, q.USER_NAME, q.ROLE_NAME,
                          COUNT(*) AS queries, TO_VARCHAR(MAX(q.START_TIME), 'YYYY-MM-DD HH24:MI') AS last_at
                        FROM SNOWFLAKE.ACCOUNT_USAGE.QUERY_HISTORY AS q
                        JOIN SNOWFLAKE.ACCOUNT_USAGE.ACCESS_HISTORY AS a ON a.QUERY_ID = q.QUERY_ID,
                        LATERAL FLATTEN(INPUT => a.BASE_OBJECTS_ACCESSED) AS o
                        WHERE q.START_TIME > %1$s AND a.QUERY_START_TIME > %1$s AND COALESCE(q.QUERY_TAG, '') <> 'snowmelt'
                          AND REPLACE(o.VALUE:objectName::VARCHAR, '"', '') IN (%2$s)
                        GROUP BY 1, 2, 3 ORDER BY 1, 2, 3""".formatted(
                                Quote.text(since.toString()) + "::TIMESTAMP_LTZ",
                                byText.keySet().stream().map(Quote::text).collect(joining(", "))),
                        rows -> rows.stream()
                                .map(row -> new Reader(
                                        requireNonNull(byText.get(row.text("name"))),
                                        row.text("user_name"),
                                        row.text("role_name"),
                                        row.number("queries"),
                                        row.text("last_at") + " UTC"))
                                .toList())
                .run();
    }

    @Override
    public void dropOurs(Predicate<String> which) {
        drop(objects -> sessions.show("SHOW " + objects + " IN SCHEMA " + sessions.workSchema()).stream()
                .map(row -> row.text("name"))
                .filter(which)
                .toList());
    }

    @Override
    public void dropOurs(String prefix) {
        drop(objects -> sessions.workObjects(objects, prefix));
    }

    /** Tables are listed first and dropped last, so no batch table goes while its stream is left to a late cut. */
    private void drop(Function<String, List<String>> listing) {
        List<String> tables = listing.apply("TABLES");
        listing.apply("STREAMS").forEach(name -> sessions.rows("DROP STREAM IF EXISTS " + sessions.work(name)));
        tables.forEach(name -> sessions.rows("DROP TABLE IF EXISTS " + sessions.work(name)));
    }

    @Override
    public boolean dropStage() {
        boolean unused = sessions.workObjects("STREAMS", "").isEmpty();
        if (unused) {
            stage.drop();
        }
        return unused;
    }

    @Override
    public String retirement(Freeze freeze, Map<TableName, SourceTable.Kind> tables) {
        Access.Grantee frozen = Access.Grantee.role(freeze.freezeRole());
        String revokes = freeze.captured().entrySet().stream()
                .flatMap(table -> table.getValue().frozenBy(frozen).grants().stream()
                        .filter(grant -> grant.privilege().equals("SELECT") && !grant.inherited())
                        .map(grant -> Changes.sql(new SourceChange.Take(table.getKey(), grant)) + " CASCADE;\n"))
                .distinct()
                .collect(joining());
        String drops = Stream.concat(
                        freeze.feeders().stream()
                                .filter(feeder -> feeder.kind() != SourceObject.Kind.DYNAMIC_TABLE)
                                .map(feeder -> feeder.kind().words() + " IF EXISTS " + Quote.table(feeder.name())),
                        tables.entrySet().stream()
                                .map(table -> (table.getValue() == SourceTable.Kind.OTHER
                                                ? "TABLE"
                                                : table.getValue().name().replace('_', ' '))
                                        + " IF EXISTS " + Quote.table(table.getKey())))
                .map(object -> ("DROP " + object + ";").replaceAll("(?m)^", "-- ") + "\n")
                .collect(joining());
        return """
                -- Retires the source. Snowmelt never runs this. Read it, and run it as ACCOUNTADMIN.

                -- 1. Take the old tables from their readers. A GRANT undoes this, so wait some days for complaints.
                %s
                -- 2. Drop them. UNDROP works only within their time travel, so these lines are comments until you are sure.
                -- GRANT ROLE %s TO ROLE ACCOUNTADMIN;
                %s""".formatted(revokes, Quote.name(freeze.freezeRole()).replaceAll("\\R", " "), drops);
    }

    private static boolean isStarted(Row task) {
        return task.text("state").equalsIgnoreCase("started");
    }

    private static boolean isScheduled(Row table) {
        return !table.text("scheduling_state").equalsIgnoreCase("SUSPENDED");
    }

    private static TableName nameOf(Row row) {
        return new TableName(row.text("database_name"), row.text("schema_name"), row.text("name"));
    }
}
