package dev.snowmelt.sandbox.snowflake;

import dev.snowmelt.sandbox.snowflake.sql.Shapes;
import dev.snowmelt.sandbox.snowflake.sql.Stamps;
import dev.snowmelt.sandbox.snowflake.sql.VariantText;
import dev.snowmelt.sandbox.storage.ObjectStore;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Ledger;
import dev.snowmelt.sandbox.store.Store;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The account's objects. Names resolve only to what the role may see, as in Snowflake. */
public final class Account {
    public static final String DATABASE = "SANDBOX";
    public static final String ROLE = "SNOWMELT";
    public static final String INTEGRATION = "SANDBOX_GCS";

    private final Store store;
    private final Ledger ledger;
    private final ObjectStore objects;
    private final Roles roles;
    private final AccountUsage usage = new AccountUsage();
    private final Set<ObjectName> busyGraphs = ConcurrentHashMap.newKeySet();

    record SnowSchema(String database, String name, List<SnowTable.Guard> tags) {}

    /**
     * An offset between two versions of a table.
     *
     * @param initialRows the next read gives the rows at the offset, not the changes after it
     */
    record SnowStream(ObjectName name, long table, long trackedSince, long offset, long movedAt, boolean initialRows) {}

    record Stage(ObjectName name, String bucket, String prefix) {}

    record Policy(ObjectName name, List<String> parameters, String body) {}

    record Tag(ObjectName name, @Nullable ObjectName maskingPolicy) {}

    /** Finds a table by its id, which a rename or a swap does not change. */
    record TableId(ObjectName name) {}

    public Account(Store store, ObjectStore objects) {
        this.store = store;
        this.objects = objects;
        ledger = store.ledger();
        roles = new Roles(ledger);
        VariantText.define(store.duck());
        Stamps.define(store.duck());
        Shapes.define(store.duck());
        if (ledger.get(SnowSchema.class, ObjectName.keyOf(DATABASE, "PUBLIC")).isEmpty()) {
            roles.setUp(ObjectName.keyOf(DATABASE, "PUBLIC"));
            createSchema(DATABASE, "SNOWMELT");
            createSchema(DATABASE, "PUBLIC");
        }
    }

    Store store() {
        return store;
    }

    Ledger ledger() {
        return ledger;
    }

    ObjectStore objects() {
        return objects;
    }

    Roles roles() {
        return roles;
    }

    AccountUsage usage() {
        return usage;
    }

    /** The roots of the task graphs that are in a run. */
    Set<ObjectName> busyGraphs() {
        return busyGraphs;
    }

    void createSchema(String database, String name) {
        ledger.put(ObjectName.keyOf(database, name), new SnowSchema(database, name, List.of()));
    }

    SnowSchema schema(String database, String name) {
        return ledger.get(SnowSchema.class, ObjectName.keyOf(database, name))
                .orElseThrow(() -> missing("Schema", database + "." + name));
    }

    Optional<SnowTable> find(ObjectName name) {
        return ledger.get(SnowTable.class, name.key());
    }

    Optional<SnowTable> find(long id) {
        return ledger.get(TableId.class, "" + id)
                .flatMap(known -> find(known.name()))
                .filter(table -> table.id() == id);
    }

    Stream<SnowTable> visibleTables(String keyPrefix, String role) {
        Set<String> active = roles.active(role);
        return ledger.all(SnowTable.class, keyPrefix)
                .filter(table -> roles.held(active, table.rightsKey()).findAny().isPresent());
    }

    SnowTable table(ObjectName name, String role) {
        return find(name).filter(table -> roles.sees(role, table)).orElseThrow(() -> missing("Object", name));
    }

    SnowTable table(ObjectName name, String role, String privilege) {
        SnowTable table = table(name, role);
        if (!roles.may(role, table, privilege)) {
            throw new Failure(
                    Failure.Kind.DENIED,
                    "SQL access control error:\nInsufficient privileges to operate on table '" + name.name() + "'");
        }
        return table;
    }

    <T extends Record> T get(Class<T> type, ObjectName name) {
        return ledger.get(type, name.key()).orElseThrow(() -> missing("Object", name));
    }

    Heap heap(SnowTable table) {
        if (table.heap() == 0) {
            throw Failure.invalid("Object found is of type 'VIEW', not specified type 'TABLE'.");
        }
        return store.heap(table.heap());
    }

    static Ledger.Changes put(Ledger.Changes changes, SnowTable table) {
        return changes.put(table.name().key(), table).put("" + table.id(), new TableId(table.name()));
    }

    /** Whether the changes since its offset can no longer be had. */
    boolean isStale(SnowStream stream) {
        return find(stream.table())
                .filter(table -> Objects.equals(table.settings().trackedSince(), stream.trackedSince()))
                .filter(table -> store.version(heap(table)).number() == stream.offset()
                        || staleAfter(stream, table) > store.nowMicros())
                .isEmpty();
    }

    long staleAfter(SnowStream stream, SnowTable table) {
        return stream.movedAt()
                + TimeUnit.DAYS.toMicros(Math.max(
                        table.settings().retentionDays(), table.settings().extensionDays()));
    }

    static Failure missing(String kind, Object name) {
        return new Failure(
                Failure.Kind.MISSING,
                "SQL compilation error:\n" + kind + " '" + name + "' does not exist or not authorized.");
    }

    static Failure exists(Object name) {
        return new Failure(Failure.Kind.EXISTS, "SQL compilation error:\nObject '" + name + "' already exists.");
    }
}
