package dev.snowmelt.sandbox.bigquery;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowmelt.sandbox.bigquery.sql.JsonText;
import dev.snowmelt.sandbox.compile.Scope;
import dev.snowmelt.sandbox.compile.Writer;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Ledger;
import dev.snowmelt.sandbox.store.Store;
import dev.snowmelt.sandbox.store.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The project's datasets and tables, with the limits on changing them. */
public final class Project {
    public static final String ID = "sandbox";

    private static final int UPDATES_PER_WINDOW = 5;
    private static final int PARTITIONED_UPDATES_PER_WINDOW = 50;
    private static final long WINDOW_MICROS = 10_000_000;
    private static final int MAX_PARTITIONS_WRITTEN = 4_000;
    private static final Pattern COLUMN_NAME = Pattern.compile(
            "(?i)(?!_TABLE_|_FILE_|_PARTITION|_ROW_TIMESTAMP|__ROOT__|_COLIDENTIFIER|_CHANGE_(SEQUENCE_NUMBER|TYPE|TIMESTAMP))[^!\"$()*,./;?@\\[\\\\\\]^`{}~]{1,300}");

    private final Store store;
    private final Ledger ledger;
    private final Map<String, Deque<Long>> updates = new HashMap<>();

    /** @param settings the access list and the default expirations, which are shown but have no effect */
    record Dataset(String name, String location, boolean caseInsensitive, ObjectNode settings) {}

    record Partitioning(String column, String grain) {}

    /** @param changedMicros when its definition last changed */
    record BigTable(
            String dataset,
            String name,
            long heap,
            long changedMicros,
            Map<String, String> labels,
            @Nullable Partitioning partitioning,
            List<String> clustering) {
        BigTable changed(long now, Map<String, String> nextLabels, List<String> nextClustering) {
            return new BigTable(dataset, name, heap, now, nextLabels, partitioning, nextClustering);
        }

        @Override
        public String toString() {
            return ID + ":" + dataset + "." + name;
        }
    }

    public Project(Store store) {
        this.store = store;
        ledger = store.ledger();
        JsonText.define(store.duck());
    }

    Store store() {
        return store;
    }

    Stream<Dataset> datasets() {
        return ledger.all(Dataset.class, "");
    }

    Optional<Dataset> findDataset(String name) {
        return ledger.get(Dataset.class, name)
                .or(() -> datasets()
                        .filter(dataset ->
                                dataset.caseInsensitive() && dataset.name().equalsIgnoreCase(name))
                        .findFirst());
    }

    Dataset dataset(String name) {
        return findDataset(name)
                .orElseThrow(() -> new Failure(Failure.Kind.MISSING, "Not found: Dataset " + ID + ":" + name));
    }

    /** A new dataset is open to the project's viewers and editors. */
    Dataset createDataset(String name, String location, boolean caseInsensitive) {
        if (findDataset(name).isPresent() || !name.matches("\\w{1,1024}")) {
            throw new Failure(Failure.Kind.EXISTS, "Already Exists, or not a valid name: Dataset " + ID + ":" + name);
        }
        ObjectNode settings = Ledger.JSON.createObjectNode();
        ArrayNode access = settings.putArray("access");
        Map.of("projectReaders", "READER", "projectWriters", "WRITER", "projectOwners", "OWNER")
                .forEach((group, role) ->
                        access.addObject().put("specialGroup", group).put("role", role));
        return save(new Dataset(name, location, caseInsensitive, settings));
    }

    Dataset save(Dataset dataset) {
        ledger.put(dataset.name(), dataset);
        return dataset;
    }

    void dropDataset(Dataset dataset) {
        tables(dataset).toList().forEach(this::drop);
        ledger.remove(Dataset.class, dataset.name());
    }

    Stream<BigTable> tables(Dataset dataset) {
        return ledger.all(BigTable.class, dataset.name() + "/");
    }

    String key(String dataset, String table) {
        Dataset found = dataset(dataset);
        return found.name() + "/" + (found.caseInsensitive() ? table.toUpperCase(Locale.ROOT) : table);
    }

    Optional<BigTable> find(String dataset, String table) {
        return ledger.get(BigTable.class, key(dataset, table));
    }

    BigTable table(String dataset, String table) {
        return find(dataset, table)
                .orElseThrow(() ->
                        new Failure(Failure.Kind.MISSING, "Not found: Table " + ID + ":" + dataset + "." + table));
    }

    void save(BigTable table) {
        ledger.put(key(table.dataset(), table.name()), table);
    }

    void drop(BigTable table) {
        ledger.remove(BigTable.class, key(table.dataset(), table.name()));
        new Serving(this).forget(table.dataset(), table.name());
        store.drop(table.heap());
    }

    long modifiedMicros(BigTable table) {
        return Math.max(
                table.changedMicros(), store.version(store.heap(table.heap())).atMicros());
    }

    /** DML uses up a table's allowance of updates, but only other updates are refused by it. */
    synchronized void countUpdate(BigTable table, boolean refusable) {
        Deque<Long> recent = updates.computeIfAbsent(table.toString(), name -> new ArrayDeque<>());
        long now = store.nowMicros();
        recent.removeIf(at -> at < now - WINDOW_MICROS);
        if (refusable
                && recent.size()
                        >= (table.partitioning() == null ? UPDATES_PER_WINDOW : PARTITIONED_UPDATES_PER_WINDOW)) {
            throw new Failure(
                    Failure.Kind.RATE_LIMIT, "Exceeded rate limits: too many table update operations for this table.");
        }
        recent.add(now);
    }

    static void checkPartitions(BigTable table, Writer.Written written) {
        Partitioning by = table.partitioning();
        if (by != null) {
            String column = Writer.columnOf(written.heap(), by.column(), Scope.root(true))
                    .physical();
            long touched = written.work()
                    .number("SELECT count(DISTINCT date_trunc('%s', %s)) FROM %s WHERE _born = %d"
                            .formatted(by.grain(), column, written.heap().table(), written.version()));
            if (touched > MAX_PARTITIONS_WRITTEN) {
                throw Failure.invalid("Too many partitions produced by query, allowed " + MAX_PARTITIONS_WRITTEN
                        + ", query produces at least " + touched + " partitions");
            }
        }
    }

    static void checkColumns(List<Heap.Column> columns, List<String> clustering) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Heap.Column column : columns) {
            if (!COLUMN_NAME.matcher(column.name()).matches() || !names.add(column.name())) {
                throw Failure.invalid("Invalid or duplicate field name \"" + column.name() + "\".");
            }
            if (clustering.contains(column.name())
                    && column.type()
                            .is(Type.Kind.FLOAT, Type.Kind.BYTES, Type.Kind.TIME, Type.Kind.JSON, Type.Kind.LIST)) {
                throw Failure.invalid("Field " + column.name() + " of type " + column.declared()
                        + " is not supported for clustering.");
            }
        }
        if (clustering.size() > 4 || !names.containsAll(clustering)) {
            throw Failure.invalid("A table clusters by at most four of its own columns.");
        }
    }
}
