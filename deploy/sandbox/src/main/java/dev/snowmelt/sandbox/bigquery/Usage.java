package dev.snowmelt.sandbox.bigquery;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Store;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a job has read, and which tables it has written. A read counts every column of the partitions that it needs. */
final class Usage {
    private static final long SMALLEST_BILL = 10L << 20;

    private final Store store;
    private final Set<Project.BigTable> referenced = new LinkedHashSet<>();
    private final ListMultimap<Long, Long> scans = ArrayListMultimap.create();
    private final List<List<String>> written = new ArrayList<>();
    private long scanned;
    private long billed;

    Usage(Store store) {
        this.store = store;
    }

    void read(Project.BigTable table, Heap heap, double share) {
        referenced.add(table);
        scans.put(heap.id(), Math.round(share * (double) store.bytes(heap)));
    }

    void wrote(String dataset, String table) {
        written.add(List.of(dataset, table));
    }

    /** Ends a statement, which is billed each table once. */
    void settle() {
        scanned += scans.values().stream().mapToLong(Long::longValue).sum();
        billed += scans.asMap().values().stream()
                .mapToLong(reads -> Math.max(Collections.max(reads), SMALLEST_BILL))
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
        return List.copyOf(referenced);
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
