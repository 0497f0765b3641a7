package dev.snowmelt.snowflake;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.TablePattern;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.contracts.config.MigrationFile;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.plan.Inspection;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.ports.SourceCatalog;
import dev.snowmelt.model.types.SourceType;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the catalog with SHOW and DESCRIBE, which need no warehouse, wherever they are enough. */
final class Catalog implements SourceCatalog {
    private static final Pattern QUOTED =
            Pattern.compile("\"(?:[^\"]++|\"\")*+\"|'(?:[^'\\\\]++|\\\\.|'')*+'", Pattern.DOTALL);
    private static final Pattern WORD = Pattern.compile(QUOTED.pattern() + "|[A-Za-z_][\\w$]*+(?!\\s*\\()");
    private static final Map<String, Pattern> GUARDS = new TreeMap<>(Map.of(
            "a masking policy", Pattern.compile("(?i)MASKING[ _]POLICY"),
            "a row access policy", Pattern.compile("(?i)ROW[ _]ACCESS[ _]POLICY"),
            "a tag that may carry a masking policy", Pattern.compile("(?i)\\bTAG ?\\(|#UNKNOWN_TAG")));

    private static final int TOKENS_AT_ONCE = 50;
    private static final int WIDTH = 32;

    private final Sessions sessions;

    record Schema(String database, String name, boolean managedAccess) {
        String sql() {
            return Quote.name(database, name);
        }
    }

    Catalog(Sessions sessions) {
        this.sessions = sessions;
    }

    @Override
    public List<TableName> list(Migration migration) {
        Set<TableName> found = new TreeSet<>();
        for (Schema schema : schemas(migration)) {
            for (Row object : sessions.show("SHOW OBJECTS IN SCHEMA " + schema.sql())) {
                TableName name = new TableName(schema.database(), schema.name(), object.text("name"));
                if (migration.includes(name, object.text("kind").contains("VIEW"))) {
                    found.add(name);
                }
            }
        }
        // A table that is named outright but cannot be seen is listed, to be refused: a typo must not drop it silently.
        for (TablePattern pattern : migration.tables()) {
            TableName named = new TableName(
                    pattern.database().resolved(),
                    pattern.schema().resolved(),
                    pattern.table().resolved());
            if (!pattern.schema().isWildcard()
                    && !pattern.table().isWildcard()
                    && found.stream().noneMatch(pattern::matches)
                    && migration.includes(named, false)) {
                found.add(named);
            }
        }
        return List.copyOf(found);
    }

    /** A schema that is named outright must be there. */
    List<Schema> schemas(Migration migration) {
        Map<String, List<Row>> listed = new HashMap<>();
        Set<Schema> schemas = new LinkedHashSet<>();
        for (TablePattern pattern : migration.tables()) {
            String database = pattern.database().resolved();
            List<Schema> matches = listed
                    .computeIfAbsent(database, name -> sessions.show("SHOW SCHEMAS IN DATABASE " + Quote.name(name)))
                    .stream()
                    .map(row -> new Schema(
                            database, row.text("name"), row.text("options").contains("MANAGED ACCESS")))
                    .filter(schema -> pattern.schema().matches(schema.name())
                            && !schema.name().equals("INFORMATION_SCHEMA")
                            && !schema.sql().equals(sessions.workSchema()))
                    .toList();
            if (matches.isEmpty() && !pattern.schema().isWildcard()) {
                throw new Fault(
                        Fault.Kind.MISSING,
                        "The role sees no schema for " + pattern.text()
                                + ". Correct `tables`, or run: GRANT USAGE ON SCHEMA "
                                + Quote.name(database, pattern.schema().resolved()) + " TO ROLE "
                                + Quote.name(migration.source().role()) + ";");
            }
            schemas.addAll(matches);
        }
        return List.copyOf(schemas);
    }

    @Override
    public Optional<SourceTable> describe(TableName name) {
        String schema = Quote.name(name.database(), name.schema());
        try {
            return sessions.showOne("TABLES", schema, name.table())
                    .map(row -> table(name, kindOf(row), row))
                    .or(() -> sessions.showOne("VIEWS", schema, name.table())
                            .map(row -> table(name, SourceTable.Kind.VIEW, row)));
        } catch (Fault fault) {
            if (fault.is(Fault.Kind.MISSING)) {
                return Optional.empty();
            }
            throw fault;
        }
    }

    private static SourceTable.Kind kindOf(Row row) {
        if (row.flag("is_dynamic")) {
            return SourceTable.Kind.DYNAMIC_TABLE;
        }
        if (row.flag("is_external")) {
            return SourceTable.Kind.EXTERNAL_TABLE;
        }
        return Stream.of("is_iceberg", "is_hybrid", "is_event").anyMatch(row::flag)
                ? SourceTable.Kind.OTHER
                : SourceTable.Kind.TABLE;
    }

    private SourceTable table(TableName name, SourceTable.Kind kind, Row row) {
        List<SourceTable.Column> columns = sessions.rows("DESCRIBE TABLE " + Quote.table(name)).stream()
                .map(column -> new SourceTable.Column(
                        column.text("name"),
                        SourceType.parse(column.text("type")),
                        column.flag("null?"),
                        column.flag("primary key")))
                .toList();
        return new SourceTable(
                name,
                kind,
                row.text("created_on"),
                columns,
                columnsIn(row.text("cluster_by"), columns),
                row.flag("change_tracking"),
                row.number("retention_time") > 0,
                row.number("rows"),
                row.number("bytes"));
    }

    /** The columns that a clustering key such as {@code LINEAR(TO_DATE(at), "region")} mentions, in order. */
    private static List<String> columnsIn(String clusterBy, List<SourceTable.Column> columns) {
        return WORD.matcher(clusterBy)
                .results()
                .map(word -> word.group())
                .filter(word -> !word.startsWith("'"))
                .map(MigrationFile::identifier)
                .filter(word ->
                        columns.stream().anyMatch(column -> column.name().equals(word)))
                .distinct()
                .toList();
    }

    /**
     * No one source shows every guard: the DDL lacks inherited tags, and the reference functions hide policies from
     * a role that can only read.
     */
    @Override
    public Inspection inspect(SourceTable table) {
        TableName name = table.name();
        String catalog = Quote.name(name.database()) + ".INFORMATION_SCHEMA";
        String lastDdl =
                "SELECT 'ddl' AS fact, TO_VARCHAR(LAST_DDL) AS value FROM %s.TABLES WHERE TABLE_SCHEMA = %s AND TABLE_NAME = %s"
                        .formatted(catalog, Quote.text(name.schema()), Quote.text(name.table()));
        if (table.kind() == SourceTable.Kind.VIEW) {
            return new Inspection(
                    valuesOf("ddl", sessions.rows(lastDdl)), List.of("tables behind the view that may have policies"));
        }
        List<Row> facts = sessions.rows("""
                %1$s
                UNION ALL SELECT 'guard', GET_DDL('TABLE', %3$s)
                UNION ALL SELECT 'guard', POLICY_KIND FROM TABLE(%2$s.POLICY_REFERENCES(REF_ENTITY_NAME => %3$s, REF_ENTITY_DOMAIN => 'table'))
                UNION ALL SELECT 'guard', 'TAG (' FROM TABLE(%2$s.TAG_REFERENCES_ALL_COLUMNS(%3$s, 'table'))""".formatted(lastDdl, catalog, Quote.text(Quote.table(name))));
        String definition = QUOTED.matcher(valuesOf("guard", facts)).replaceAll("");
        return new Inspection(
                valuesOf("ddl", facts),
                GUARDS.entrySet().stream()
                        .filter(guard -> guard.getValue().matcher(definition).find())
                        .map(Map.Entry::getKey)
                        .toList());
    }

    private static String valuesOf(String fact, List<Row> rows) {
        return rows.stream()
                .filter(row -> row.text("fact").equals(fact))
                .map(row -> row.text("value"))
                .collect(joining("\n"));
    }

    @Override
    public String changeToken(TableName table) {
        return changeTokens(List.of(table)).get(0);
    }

    @Override
    public Map<TableName, String> marks(Set<TableName> tables) {
        Map<TableName, String> created =
                bySchema(tables, schema -> sessions.show("SHOW OBJECTS IN SCHEMA " + schema.sql()), "created_on");
        List<TableName> present = List.copyOf(created.keySet());
        Iterator<String> tokens =
                Parallel.map(Lists.partition(present, TOKENS_AT_ONCE), WIDTH, this::changeTokens).stream()
                        .flatMap(List::stream)
                        .iterator();
        Map<TableName, String> marks = new TreeMap<>();
        present.forEach(table -> marks.put(table, Hashes.brief(created.get(table), tokens.next())));
        return marks;
    }

    @Override
    public Map<TableName, String> lastDdl(Set<TableName> tables) {
        return bySchema(
                tables,
                schema -> sessions.rows(
                        "SELECT TABLE_NAME AS name, TO_VARCHAR(LAST_DDL) AS last_ddl FROM %s.INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = %s"
                                .formatted(Quote.name(schema.database()), Quote.text(schema.name()))),
                "last_ddl");
    }

    /** One column of a listing for each of the tables' schemas. A schema that is gone has no tables. */
    private Map<TableName, String> bySchema(Set<TableName> tables, Function<Schema, List<Row>> listing, String column) {
        Map<TableName, String> values = new ConcurrentSkipListMap<>();
        Set<Schema> schemas = tables.stream()
                .map(table -> new Schema(table.database(), table.schema(), false))
                .collect(Collectors.toSet());
        Parallel.each(schemas, WIDTH, schema -> {
            try {
                for (Row row : listing.apply(schema)) {
                    TableName name = new TableName(schema.database(), schema.name(), row.text("name"));
                    if (tables.contains(name)) {
                        values.put(name, row.text(column));
                    }
                }
            } catch (Fault fault) {
                if (!fault.is(Fault.Kind.MISSING)) {
                    throw fault;
                }
            }
        });
        return values;
    }

    private List<String> changeTokens(List<TableName> tables) {
        Row row = sessions.rows(IntStream.range(0, tables.size())
                        .mapToObj(i -> "TO_VARCHAR(SYSTEM$LAST_CHANGE_COMMIT_TIME("
                                + Quote.text(Quote.table(tables.get(i))) + ")) AS token_" + i)
                        .collect(joining(",\n  ", "SELECT ", "")))
                .get(0);
        return IntStream.range(0, tables.size())
                .mapToObj(i -> row.text("token_" + i))
                .toList();
    }

    @Override
    public String now() {
        return sessions.rows("SELECT TO_VARCHAR(CURRENT_TIMESTAMP(), 'YYYY-MM-DD HH24:MI:SS.FF3') AS now")
                .get(0)
                .text("now");
    }
}
