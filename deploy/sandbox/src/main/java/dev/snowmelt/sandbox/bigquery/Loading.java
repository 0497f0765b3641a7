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
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A load job of Parquet or CSV files. It converts only what BigQuery is documented to. */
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
        String format = load.path("sourceFormat").asText("CSV");
        boolean ofTexts = load.has("schema")
                && load.at("/schema/fields").findValuesAsText("type").stream().allMatch("STRING"::equals);
        if (!(format.equals("PARQUET") || (format.equals("CSV") && ofTexts))
                || !load.path("writeDisposition").asText().equals("WRITE_EMPTY")) {
            throw Failure.unsupported("loads other than of Parquet, or of CSV as text, into an empty table");
        }
        if (load.path("sourceUris").size() > MAX_URIS) {
            throw Failure.invalid("Too many sources provided: limit is " + MAX_URIS + ".");
        }
        List<String> files = load.path("sourceUris")
                .valueStream()
                .map(uri -> file(uri.asText()))
                .toList();
        return format.equals("CSV") ? csv(load, files) : parquet(load, files);
    }

    private long csv(JsonNode load, List<String> files) {
        List<String> names = load.at("/schema/fields").findValuesAsText("name");
        String scratch = "import" + store.nowMicros();
        try {
            store.duck()
                    .fill(
                            scratch,
                            names.size(),
                            new CsvLoad(load, files.stream().map(Path::of).toList())::rows);
            return store(
                    load,
                    IntStream.range(0, names.size())
                            .mapToObj(i -> new Rel.Output(names.get(i), new Val("c" + i, Type.TEXT)))
                            .toList(),
                    scratch);
        } finally {
            store.duck().run("DROP TABLE IF EXISTS " + scratch);
        }
    }

    private long parquet(JsonNode load, List<String> paths) {
        String files = paths.stream().map(Duck::text).collect(joining(", ", "read_parquet([", "])"));
        Map<String, String> found = new LinkedHashMap<>();
        store.duck()
                .rows("DESCRIBE SELECT * FROM " + files)
                .forEach(row -> found.put(requireNonNull(row.get(0)), requireNonNull(row.get(1))));
        String decimals = load.path("decimalTargetTypes").toString();
        if (!load.has("schema")) {
            boolean respelled = load.path("columnNameCharacterMap").asText().matches("V[12]");
            List<Rel.Output> inferred = found.entrySet().stream()
                    .map(column -> new Rel.Output(
                            respelled ? column.getKey().replaceAll("\\W", "_") : column.getKey(),
                            value(column.getKey(), column.getValue(), decimals)))
                    .toList();
            Project.checkColumns(
                    inferred.stream()
                            .map(column -> BigDefinitions.column(
                                    column.name(), column.value().type()))
                            .toList(),
                    List.of());
            return store(load, inferred, files);
        }
        List<Rel.Output> columns = load.at("/schema/fields")
                .valueStream()
                .map(field -> column(field, found, decimals))
                .toList();
        if (columns.size() != found.size()) {
            throw Failure.invalid("The files have columns that the schema lacks.");
        }
        return store(load, columns, files);
    }

    private long store(JsonNode load, List<Rel.Output> columns, String files) {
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
        String physical = found.keySet().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(found::get)
                .orElse("nothing");
        Val value = value(name, physical, decimalTargets);
        if (!GoogleTypes.shown(value.type()).equals(wanted)) {
            throw Failure.invalid(
                    wanted.equals("JSON")
                            ? "Unsupported field type: JSON"
                            : "Field " + name + " is " + wanted + " in the schema, but the files have " + physical
                                    + ".");
        }
        return new Rel.Output(name, value);
    }

    private static Val value(String name, String physical, String decimalTargets) {
        Matcher decimal = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)").matcher(physical);
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(decimal.group(2));
            boolean narrow = (scale <= 9 && precision - scale <= 29) || !decimalTargets.contains("BIGNUMERIC");
            return Val.as(
                    Type.decimal(narrow ? Type.Kind.NUMERIC : Type.Kind.BIGNUMERIC, precision, scale),
                    "%s",
                    Duck.name(name));
        }
        Type type = switch (physical) {
            case "BOOLEAN" -> Type.BOOL;
            case "TINYINT", "SMALLINT", "INTEGER", "BIGINT" -> Type.INT64;
            case "FLOAT", "DOUBLE" -> Type.FLOAT;
            case "VARCHAR" -> Type.TEXT;
            case "BLOB" -> Type.BYTES;
            case "DATE" -> Type.DATE;
            case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" -> GoogleTypes.TIMESTAMP;
            default -> throw Failure.invalid("Field " + name + " cannot be loaded: the files have " + physical + ".");
        };
        return Val.as(
                type,
                type.is(Type.Kind.TIMESTAMP)
                        ? "CASE WHEN year(%1$s::TIMESTAMP) NOT BETWEEN 1 AND 9999 THEN error('Out of range') ELSE %1$s END"
                        : "%s",
                Duck.name(name));
    }
}
