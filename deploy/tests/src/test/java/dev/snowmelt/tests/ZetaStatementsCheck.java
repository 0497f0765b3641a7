package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.zetasql.Analyzer;
import com.google.zetasql.AnalyzerOptions;
import com.google.zetasql.SimpleCatalog;
import com.google.zetasql.SimpleColumn;
import com.google.zetasql.SimpleTable;
import com.google.zetasql.SqlException;
import com.google.zetasql.Type;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedAlterTableStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedCreateTableAsSelectStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedDropColumnAction;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedQueryStmt;
import com.google.zetasql.resolvedast.ResolvedNodes.ResolvedStatement;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** ZetaSQL analyzes each GoogleSQL statement that the tests made the product send, against its tables as they were. */
class ZetaStatementsCheck {
    private static final String DIGEST = "TO_HEX(MD5(CONCAT(";
    private static final Pattern DECLARE = Pattern.compile("DECLARE (.*) (\\w+)");
    /** A check's query, or a view that a rollback puts back, whose tables were not recorded. It is only parsed. */
    private static final Pattern USERS_QUERY =
            Pattern.compile("(FROM \\(\n|VIEW `[^`]+` AS\\s)SELECT .* FROM \\w+\\.\\w+");

    private static final Pattern SET = Pattern.compile("(?s)SET \\(.*?\\) = (.*)");

    private final SimpleCatalog catalog = Zeta.catalog();
    private final Map<String, Type> types = new HashMap<>();

    @Test
    void everyStatementIsValidAndWellTyped() throws IOException {
        List<String> kinds = new ArrayList<>();
        SoftAssertions softly = new SoftAssertions();
        try (Stream<Path> files = Files.list(StatementRecorder.FOLDER)) {
            for (Path file : files.toList()) {
                for (String line : Files.readAllLines(file)) {
                    JsonNode job = Json.read(line.getBytes(UTF_8), JsonNode.class);
                    if (job.get("dialect").asText().equals("google_sql")) {
                        softly.check(() -> kinds.addAll(analyze(job)));
                    }
                }
            }
        }
        softly.assertAll();
        assertThat(kinds)
                .contains(
                        "ResolvedDeleteStmt",
                        "ResolvedInsertStmt",
                        "ResolvedAlterTableStmt",
                        "ResolvedCreateTableStmt",
                        "ResolvedTruncateStmt");
        Files.writeString(
                StatementRecorder.FOLDER.resolveSibling("zetasql.txt"),
                "ZetaSQL analyzed " + kinds.size() + " statements\n");
    }

    @Test
    void aWrongStatementIsRejected() {
        JsonNode job = Json.MAPPER.valueToTree(Map.of(
                "sql",
                "DELETE FROM `p.d.t` AS t WHERE t.doc = t.doc",
                "tables",
                Map.of("p.d.t", Map.of("doc", "JSON"))));

        assertThatThrownBy(() -> analyze(job)).hasMessageContaining("Equality is not defined");
    }

    private List<String> analyze(JsonNode job) {
        String script = job.get("sql").asText();
        AnalyzerOptions options = Zeta.options();
        Zeta.parse(script);
        options.addSystemVariable(List.of("row_count"), type("INT64"));
        List.copyOf(catalog.getTableNameList()).forEach(catalog::removeSimpleTable);
        job.get("tables").properties().stream()
                .filter(table -> !table.getValue().isEmpty()
                        && !table.getValue().toString().contains("GEOGRAPHY"))
                .forEach(table -> add(
                        table.getKey(),
                        table.getValue()
                                .propertyStream()
                                .map(column -> new SimpleColumn(
                                        table.getKey(),
                                        column.getKey(),
                                        type(column.getValue().asText())))
                                .toList()));
        add(
                "jobs",
                Map.of(
                                "job_id",
                                "STRING",
                                "parent_job_id",
                                "STRING",
                                "creation_time",
                                "TIMESTAMP",
                                "end_time",
                                "TIMESTAMP",
                                "destination_table",
                                "STRUCT<project_id STRING, dataset_id STRING, table_id STRING>")
                        .entrySet()
                        .stream()
                        .map(column -> new SimpleColumn("jobs", column.getKey(), type(column.getValue())))
                        .toList());
        List<String> kinds = new ArrayList<>();
        Map<String, String> variables = new HashMap<>();
        for (SqlParser.Piece piece : SqlParser.split(script, Dialect.GOOGLE_SQL)) {
            // Scripting only parses in ZetaSQL, so each variable stands as a NULL of its type.
            Matcher declare = DECLARE.matcher(piece.text());
            if (declare.matches()) {
                Stream.of(declare.group(1).split(", ", -1))
                        .forEach(name -> variables.put(name, "CAST(NULL AS " + declare.group(2) + ")"));
                continue;
            }
            String sql = Pattern.compile("snowmelt_(low|high)_C\\d+")
                    .matcher(SET.matcher(piece.text()).replaceFirst("SELECT $1"))
                    .replaceAll(name -> variables.get(name.group()))
                    .replaceAll("`region-[a-z0-9-]+`\\.INFORMATION_SCHEMA\\.JOBS", "jobs");
            // ZetaSQL's Java client cannot read a GEOGRAPHY type.
            if (!namesMissingTable(job)
                    && !USERS_QUERY.matcher(sql).find()
                    && !job.toString().contains("GEOGRAPHY")) {
                kinds.add(analyze(sql, options));
            }
        }
        return kinds;
    }

    /** A late handler's job, whose staging table is gone. */
    private static boolean namesMissingTable(JsonNode job) {
        return job.get("tables")
                .propertyStream()
                .anyMatch(table -> table.getValue().isEmpty()
                        && !job.get("sql")
                                .asText()
                                .matches("(?s).*(IF NOT EXISTS|VIEW|VIEW IF EXISTS) `" + Pattern.quote(table.getKey())
                                        + ".*"));
    }

    /** Gives the kind of statement. */
    private String analyze(String sql, AnalyzerOptions options) {
        try {
            ResolvedStatement statement = Analyzer.analyzeStatement(sql, options, catalog);
            if (statement instanceof ResolvedCreateTableAsSelectStmt created && sql.startsWith("CREATE TEMP")) {
                String name = created.getNamePath().get(0);
                add(
                        name,
                        created.getColumnDefinitionList().stream()
                                .map(column -> new SimpleColumn(name, column.getName(), column.getType()))
                                .toList());
            }
            if (statement instanceof ResolvedAlterTableStmt altered) {
                forgetDropped(altered);
            }
            return statement.getClass().getSimpleName();
        } catch (SqlException e) {
            if (!Zeta.isOnlyTooDeep(e)) {
                throw new AssertionError(e.getMessage() + "\n" + sql, e);
            }
            // Only a temporary table's columns are still needed.
            return sql.contains(DIGEST) ? analyze(withoutFirstDigest(sql), options) : "a deep one";
        }
    }

    private void forgetDropped(ResolvedAlterTableStmt altered) {
        String name = altered.getNamePath().get(0);
        List<String> dropped = altered.getAlterActionList().stream()
                .flatMap(action ->
                        action instanceof ResolvedDropColumnAction drop ? Stream.of(drop.getName()) : Stream.empty())
                .toList();
        List<SimpleColumn> kept = catalog.getTable(name, null).getColumnList().stream()
                .filter(column -> !dropped.contains(column.getName()))
                .toList();
        catalog.removeSimpleTable(name);
        add(name, kept);
    }

    private static String withoutFirstDigest(String sql) {
        int start = sql.indexOf(DIGEST);
        Matcher token = Pattern.compile("`[^`]*`|'(?:[^'\\\\]|\\\\.)*'|[()]")
                .matcher(sql)
                .region(start, sql.length());
        int depth = 0;
        do {
            depth += !token.find()
                    ? -depth
                    : token.group().equals("(") ? 1 : token.group().equals(")") ? -1 : 0;
        } while (depth > 0);
        return sql.substring(0, start) + "'digest'" + sql.substring(token.end());
    }

    private void add(String name, List<SimpleColumn> columns) {
        catalog.addSimpleTable(name, new SimpleTable(name, columns));
    }

    private Type type(String name) {
        return types.computeIfAbsent(
                name,
                key -> ((ResolvedQueryStmt)
                                Analyzer.analyzeStatement("SELECT CAST(NULL AS " + key + ")", Zeta.options(), catalog))
                        .getOutputColumnList()
                        .get(0)
                        .getColumn()
                        .getType());
    }
}
