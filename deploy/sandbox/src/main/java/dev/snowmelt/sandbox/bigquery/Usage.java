package dev.snowmelt.sandbox.bigquery;

import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Store;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a job has read, and which tables it has written. Every read counts the whole table, in every column. */
final class Usage {
    private static final long SMALLEST_BILL = 10L << 20;

    private final Store store;
    private final Map<Project.BigTable, Heap> referenced = new LinkedHashMap<>();
    private final List<Heap> scans = new ArrayList<>();
    private final List<List<String>> written = new ArrayList<>();
    private long scanned;
    private long billed;

    Usage(Store store) {
        this.store = store;
    }

    void read(Project.BigTable table, Heap heap) {
        referenced.put(table, heap);
        scans.add(heap);
    }

    void wrote(String dataset, String table) {
        written.add(List.of(dataset, table));
    }

    /** Ends a statement, which is billed each table once. */
    void settle() {
        scanned += scans.stream().mapToLong(store::bytes).sum();
        billed += referenced.values().stream()
                .mapToLong(heap -> Math.max(store.bytes(heap), SMALLEST_BILL))
                .sum();
        waive();
    }

    /** Ends a statement that was only compiled. */
    void waive() {
        scans.clear();
        referenced.clear();
    }

    /** Those of the statement that has not been settled yet. */
    List<Project.BigTable> referenced() {
        return List.copyOf(referenced.keySet());
    }

    /** Each as its dataset and name. */
    List<List<String>> written() {
        return written;
    }

    long scanned() {
        return scanned;
    }

    long billed() {
        return billed;
    }
}
