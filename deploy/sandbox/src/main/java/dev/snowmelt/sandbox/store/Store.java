package dev.snowmelt.sandbox.store;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Versioned rows. A row is born in one version of its table and dead from another; nothing is overwritten. Streams,
 * time travel, clones and isolation are all filters on those two numbers, and a version counts once the ledger has it.
 */
public final class Store implements AutoCloseable {
    public static final long ALIVE = Long.MAX_VALUE;

    /** A statement that was compiled before a table was dropped may still be about to read it. */
    private static final Duration DROP_DELAY = Duration.ofSeconds(20);

    private final Ledger ledger;
    private final Duck duck;
    private final AtomicLong clock = new AtomicLong();
    private final Map<String, Semaphore> locks = new ConcurrentHashMap<>();
    private final Map<Long, Instant> unused = new ConcurrentHashMap<>();

    private final Cache<Version, Long> counts =
            CacheBuilder.newBuilder().maximumSize(10_000).build();

    public record Version(long storage, long number, long atMicros) {}

    public Store(Path folder) throws IOException {
        duck = new Duck(folder.resolve("warehouses.duckdb"));
        ledger = new Ledger(folder.resolve("ledger.jsonl"));
        Set<String> used = ledger.all(Heap.class, "").map(Heap::table).collect(Collectors.toSet());
        for (List<@Nullable String> row : duck.rows("SELECT table_name FROM duckdb_tables()")) {
            String table = requireNonNull(row.get(0));
            if (used.contains(table)) {
                undo(Long.parseLong(table.substring(1)));
            } else {
                duck.run("DROP TABLE " + table);
            }
        }
    }

    public Ledger ledger() {
        return ledger;
    }

    public Duck duck() {
        return duck;
    }

    /** Never the same twice, so it also serves as an id. */
    public long nowMicros() {
        return clock.updateAndGet(last -> Math.max(last + 1, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now())));
    }

    public Heap heap(long id) {
        return ledger.get(Heap.class, "" + id)
                .orElseThrow(() -> new Failure(Failure.Kind.MISSING, "The table was dropped meanwhile."));
    }

    public Heap save(Heap heap) {
        ledger.put("" + heap.id(), heap);
        return heap;
    }

    public Heap create(List<Heap.Column> columns) {
        long id = nowMicros();
        Heap heap = new Heap(
                id,
                id,
                null,
                IntStream.range(0, columns.size())
                        .mapToObj(i -> columns.get(i).inSlot(i))
                        .toList(),
                columns.size());
        createStorage(heap);
        return save(heap);
    }

    public Heap cloneOf(Heap heap, long version) {
        return save(new Heap(nowMicros(), heap.storage(), version, heap.columns(), heap.nextSlot()));
    }

    public void drop(long id) {
        ledger.get(Heap.class, "" + id).ifPresent(heap -> {
            ledger.remove(Heap.class, "" + id);
            unused.put(heap.storage(), Instant.now());
        });
    }

    /** Removes the rows of tables that were dropped a while ago, unless a clone still reads them. */
    public void collect() {
        unused.forEach((storage, since) -> {
            if (since.plus(DROP_DELAY).isBefore(Instant.now())
                    && unused.remove(storage, since)
                    && ledger.all(Heap.class, "").noneMatch(heap -> heap.storage() == storage)) {
                duck.run("DROP TABLE IF EXISTS s" + storage);
                Ledger.Changes changes = new Ledger.Changes();
                versions(storage).forEach(version -> changes.remove(Version.class, key(version)));
                ledger.commit(changes);
            }
        });
    }

    /** The last version that was committed by then. */
    public Version version(Heap heap, long atMicros) {
        Long borrowedAt = heap.borrowedAt();
        return versions(heap.storage())
                .filter(version -> borrowedAt == null ? version.atMicros() <= atMicros : version.number() <= borrowedAt)
                .findFirst()
                .orElse(new Version(heap.storage(), 0, 0));
    }

    public Version version(Heap heap) {
        return version(heap, Long.MAX_VALUE);
    }

    public static String visibleAt(long version) {
        return "_born <= " + version + " AND _dead > " + version;
    }

    /** Counted once for each version. */
    public long count(Heap heap) {
        Version version = version(heap);
        return counts.asMap()
                .computeIfAbsent(
                        version,
                        key -> Long.valueOf(requireNonNull(duck.rows("SELECT count(*) FROM " + heap.table() + " WHERE "
                                        + visibleAt(version.number()))
                                .get(0)
                                .get(0))));
    }

    /** A stand-in for a table's size: eight bytes a value. */
    public long bytes(Heap heap) {
        return count(heap) * heap.columns().size() * Long.BYTES;
    }

    /** Old rows get the initial value too, and no version shows the change. The heap must be locked. */
    public Heap addColumn(Heap heap, Heap.Column column, String initialSql) {
        Heap.Column added = column.inSlot(heap.nextSlot());
        duck.run("ALTER TABLE %s ADD COLUMN IF NOT EXISTS %s %s"
                .formatted(heap.table(), added.physical(), added.type().physical()));
        if (!initialSql.equals("NULL")) {
            duck.run("UPDATE %s SET %s = %s".formatted(heap.table(), added.physical(), initialSql));
        }
        return save(new Heap(
                heap.id(),
                heap.storage(),
                null,
                Stream.concat(heap.columns().stream(), Stream.of(added)).toList(),
                heap.nextSlot() + 1));
    }

    /** The heap must be locked, and the new type must hold every value. */
    public Heap retype(Heap heap, Heap.Column column, Type type, String declared) {
        if (!type.physical().equals(column.type().physical())) {
            duck.run("ALTER TABLE %s ALTER %s TYPE %s".formatted(heap.table(), column.physical(), type.physical()));
        }
        return save(heap.replace(column.withType(type, declared)));
    }

    /** Gives a clone rows of its own. */
    Heap own(Heap heap) {
        Long borrowedAt = heap.borrowedAt();
        if (borrowedAt == null) {
            return heap;
        }
        Heap owned = new Heap(heap.id(), nowMicros(), null, heap.columns(), heap.nextSlot());
        createStorage(owned);
        duck.run("INSERT INTO %s SELECT 0, %d, NULL, %s FROM %s WHERE %s"
                .formatted(
                        owned.table(),
                        ALIVE,
                        heap.columns().stream().map(Heap.Column::physical).collect(joining(", ")),
                        heap.table(),
                        visibleAt(borrowedAt)));
        unused.put(heap.storage(), Instant.now());
        return save(owned);
    }

    /** Takes back whatever was written past the last committed version. */
    void undo(long storage) {
        long committed = versions(storage).findFirst().map(Version::number).orElse(0L);
        var unused = duck.transaction(work -> work.run("DELETE FROM s%d WHERE _born > %d".formatted(storage, committed))
                + work.run("UPDATE s%1$d SET _dead = %3$d WHERE _dead > %2$d AND _dead < %3$d"
                        .formatted(storage, committed, ALIVE)));
    }

    Semaphore lock(String name) {
        return locks.computeIfAbsent(name, key -> new Semaphore(1, true));
    }

    static String key(Version version) {
        return String.format(Locale.ROOT, "%d/%012d", version.storage(), version.number());
    }

    private Stream<Version> versions(long storage) {
        return ledger.allBackwards(Version.class, storage + "/");
    }

    /** An updated row keeps the id of its first version in {@code _origin}. */
    private void createStorage(Heap heap) {
        duck.run("CREATE TABLE %s (_born BIGINT, _dead BIGINT, _origin BIGINT, %s)"
                .formatted(
                        heap.table(),
                        heap.columns().stream()
                                .map(column ->
                                        column.physical() + " " + column.type().physical())
                                .collect(joining(", "))));
    }

    @Override
    public void close() throws IOException {
        ledger.close();
        duck.close();
    }
}
