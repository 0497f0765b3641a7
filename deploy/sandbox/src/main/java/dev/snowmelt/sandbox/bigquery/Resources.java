package dev.snowmelt.sandbox.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowmelt.sandbox.bigquery.sql.GoogleTypes;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.http.Reply;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Ledger;
import dev.snowmelt.sandbox.store.Type;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Datasets, tables and rows as the REST API spells them. */
final class Resources {
    private static final Map<String, String> LEGACY_NAMES =
            Map.of("INT64", "INTEGER", "FLOAT64", "FLOAT", "BOOL", "BOOLEAN");

    private Resources() {}

    static String standardName(String legacy) {
        return LEGACY_NAMES.entrySet().stream()
                .filter(name -> name.getValue().equals(legacy))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(legacy);
    }

    static ObjectNode dataset(Project.Dataset dataset) {
        ObjectNode resource = Reply.object()
                .put("kind", "bigquery#dataset")
                .put("id", Project.ID + ":" + dataset.name())
                .put("location", dataset.location())
                .put("isCaseInsensitive", dataset.caseInsensitive());
        resource.putObject("datasetReference").put("projectId", Project.ID).put("datasetId", dataset.name());
        return resource.setAll(dataset.settings());
    }

    static ObjectNode reference(String dataset, String table) {
        return Reply.object()
                .put("projectId", Project.ID)
                .put("datasetId", dataset)
                .put("tableId", table);
    }

    static ObjectNode table(Project project, Project.BigTable table) {
        Heap heap = project.store().heap(table.heap());
        ObjectNode resource = Reply.object()
                .put("kind", "bigquery#table")
                .put("id", table.toString())
                .put("type", "TABLE")
                .put("location", project.dataset(table.dataset()).location())
                .put("numRows", "" + project.store().count(heap))
                .put("creationTime", "" + heap.id() / 1000)
                .put("lastModifiedTime", "" + project.modifiedMicros(table) / 1000)
                .putPOJO("labels", table.labels());
        resource.set("tableReference", reference(table.dataset(), table.name()));
        resource.set("schema", schema(Rel.scan(heap, 0).fields()));
        if (table.partitioning() != null) {
            resource.putObject("timePartitioning")
                    .put("field", table.partitioning().column())
                    .put("type", table.partitioning().grain());
        }
        if (!table.clustering().isEmpty()) {
            resource.putObject("clustering").putPOJO("fields", table.clustering());
        }
        return resource;
    }

    static ObjectNode view(Serving.BigView view) {
        ObjectNode resource = Reply.object()
                .put("kind", "bigquery#table")
                .put("type", "VIEW")
                .put("lastModifiedTime", "" + view.changedMicros() / 1000);
        resource.putObject("view").put("query", view.query()).put("useLegacySql", false);
        return resource.set("tableReference", reference(view.dataset(), view.name()));
    }

    static ObjectNode schema(List<Rel.Field> fields) {
        ObjectNode schema = Reply.object();
        ArrayNode list = schema.putArray("fields");
        for (Rel.Field field : fields) {
            String type = GoogleTypes.shown(requireNonNullElse(field.type().element(), field.type()));
            list.addObject()
                    .put("name", field.name())
                    .put("type", LEGACY_NAMES.getOrDefault(type, type))
                    .put("mode", field.type().is(Type.Kind.LIST) ? "REPEATED" : "NULLABLE");
        }
        return schema;
    }

    /** Adds one page of rows, and the token of the next. */
    static ObjectNode page(ObjectNode reply, Result result, Map<String, String> query) {
        int start = Math.min(
                Integer.parseInt(query.getOrDefault("pageToken", query.getOrDefault("startIndex", "0"))),
                result.rows().size());
        int end = (int) Math.min(
                result.rows().size(),
                start + Math.min(Long.parseLong(query.getOrDefault("maxResults", "50000")), 50_000));
        boolean micros = "true".equalsIgnoreCase(query.get("formatOptions.useInt64Timestamp"));
        for (List<@Nullable String> row : result.rows().subList(start, end)) {
            ArrayNode cells = reply.withArrayProperty("rows").addObject().putArray("f");
            for (int i = 0; i < row.size(); i++) {
                cell(cells.addObject(), result.fields().get(i).type(), row.get(i), micros);
            }
        }
        return (end < result.rows().size() ? reply.put("pageToken", "" + end) : reply)
                .put("totalRows", "" + result.rows().size());
    }

    private static void cell(ObjectNode cell, Type type, @Nullable String text, boolean micros) {
        Type element = type.element();
        if (element == null || text == null) {
            cell.put(
                    "v",
                    text != null && type.is(Type.Kind.TIMESTAMP) && !micros
                            ? new BigDecimal(text).movePointLeft(6).toPlainString()
                            : text);
            return;
        }
        try {
            ArrayNode items = cell.putArray("v");
            Ledger.JSON.readTree(text).forEach(item -> cell(items.addObject(), element, item.textValue(), micros));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
