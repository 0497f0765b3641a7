package dev.snowmelt.sandbox.bigquery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.sandbox.bigquery.sql.GoogleRules;
import dev.snowmelt.sandbox.bigquery.sql.GoogleTypes;
import dev.snowmelt.sandbox.compile.Compiler;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.compile.Writer;
import dev.snowmelt.sandbox.storage.ObjectStore;
import dev.snowmelt.sandbox.store.Duck;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Store;
import dev.snowmelt.sandbox.store.Transaction;
import dev.snowmelt.sandbox.store.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A load job of Parquet files under a given schema. It converts only what BigQuery is documented to. */
final class Loading {
    private static final int MAX_URIS = 10_000;

    private final Project project;
    private final Store store;
    private final ObjectStore objects;

    Loading(Project project, ObjectStore objects) {
        this.project = project;
        this.objects = objects;
        store = project.store();
    }

    /** The number of rows loaded. */
    long run(JsonNode load) {
        if (!load.path("sourceFormat").asText().equals("PARQUET")
                || !load.has("schema")
                || !load.path("writeDisposition").asText().equals("WRITE_EMPTY")) {
            throw Failure.unsupported("loads other than of Parquet, with a schema, into an empty table");
        }
        if (load.path("sourceUris").size() > MAX_URIS) {
            throw Failure.invalid("Too many sources provided: limit is " + MAX_URIS + ".");
        }
        String files = "read_parquet(["
                + load.path("sourceUris")
                        .valueStream()
                        .map(uri -> Duck.text(file(uri.asText())))
                        .collect(joining(", ")) + "])";
        Map<String, String> found = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        store.duck()
                .rows("DESCRIBE SELECT * FROM " + files)
                .forEach(row -> found.put(requireNonNull(row.get(0)), requireNonNull(row.get(1))));
        List<Rel.Output> columns = load.path("schema")
                .path("fields")
                .valueStream()
                .map(field ->
                        column(field, found, load.path("decimalTargetTypes").toString()))
                .toList();
        if (columns.size() != found.size()) {
            throw Failure.invalid("The files have columns that the schema lacks.");
        }
        String dataset = project.dataset(
                        load.path("destinationTable").path("datasetId").asText())
                .name();
        String name = load.path("destinationTable").path("tableId").asText();
        Heap heap = store.create(columns.stream()
                .map(column ->
                        BigDefinitions.column(column.name(), column.value().type()))
                .toList());
        try (Transaction transaction = new Transaction(store, false);
                Script script = new Script(project, null, "")) {
            long rows = new Writer(
                            store,
                            transaction,
                            new Compiler(new GoogleRules(script)),
                            transaction.hold(heap.id(), name),
                            written -> {})
                    .fill(Rel.select(columns, "FROM " + files));
            transaction.commit(() -> {
                if (project.find(dataset, name).isPresent()) {
                    throw new Failure(
                            Failure.Kind.EXISTS, "Already Exists: Table " + Project.ID + ":" + dataset + "." + name);
                }
                transaction
                        .changes()
                        .put(
                                project.key(dataset, name),
                                new Project.BigTable(
                                        dataset, name, heap.id(), store.nowMicros(), Map.of(), null, List.of()));
            });
            return rows;
        }
    }

    private String file(String uri) {
        String[] parts = uri.split("/", 4);
        return Optional.of(parts)
                .filter(name -> name.length == 4)
                .flatMap(name -> objects.find(name[2], name[3]))
                .map(blob -> objects.file(blob).toString())
                .orElseThrow(() -> new Failure(Failure.Kind.MISSING, "Not found: URI " + uri));
    }

    private static Rel.Output column(JsonNode field, Map<String, String> found, String decimalTargets) {
        String name = field.path("name").asText();
        String wanted = Resources.standardName(field.path("type").asText());
        String physical = found.getOrDefault(name, "nothing");
        Matcher decimal = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)").matcher(physical);
        Type type = switch (physical) {
            case "BOOLEAN" -> Type.BOOL;
            case "INTEGER", "BIGINT" -> Type.INT64;
            case "FLOAT", "DOUBLE" -> Type.FLOAT;
            case "VARCHAR" -> Type.TEXT;
            case "BLOB" -> Type.BYTES;
            case "DATE" -> Type.DATE;
            case "TIMESTAMP" -> GoogleTypes.TIMESTAMP;
            default -> Type.NULL;
        };
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(decimal.group(2));
            boolean narrow = (scale <= 9 && precision - scale <= 29) || !decimalTargets.contains("BIGNUMERIC");
            type = Type.decimal(narrow ? Type.Kind.NUMERIC : Type.Kind.BIGNUMERIC, precision, scale);
        }
        if (type.is(Type.Kind.NULL) || !GoogleTypes.shown(type).equals(wanted)) {
            throw Failure.invalid(
                    wanted.equals("JSON")
                            ? "Unsupported field type: JSON"
                            : "Field " + name + " is " + wanted + " in the schema, but the files have " + physical
                                    + ".");
        }
        return new Rel.Output(name, Val.as(type, "%s", Duck.name(name)));
    }
}
