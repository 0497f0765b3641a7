package dev.snowmelt.sandbox.snowflake;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Writer;
import dev.snowmelt.sandbox.snowflake.sql.SnowflakeTypes;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Ledger;
import dev.snowmelt.sandbox.store.Store;
import dev.snowmelt.sandbox.store.Transaction;
import dev.snowmelt.sandbox.store.Type;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CREATE and DROP. */
final class Definitions {
    private final Account account;
    private final Ledger ledger;
    private final Store store;
    private final Session session;
    private final Transaction transaction;
    private final Reading reading;

    Definitions(Account account, Session session, Transaction transaction, Reading reading) {
        this.account = account;
        this.session = session;
        this.transaction = transaction;
        this.reading = reading;
        ledger = account.ledger();
        store = account.store();
    }

    void createTable(Ddl.CreateTable create) {
        ObjectName name = session.resolve(create.header().name());
        if (create.header().modifiers().contains("TEMP")) {
            throw Failure.unsupported("temporary tables in Snowflake");
        }
        if (isFree(name, create.header())) {
            createTable(name, create, create.query() == null ? null : reading.query(create.query()));
        }
    }

    void createTable(ObjectName name, Rel rows) {
        Ddl.Header header = new Ddl.Header(new Name(List.of(name.name()), new Position(1, 1)), false, false, Set.of());
        createTable(
                name,
                new Ddl.CreateTable(
                        header,
                        List.of(),
                        new Ddl.Layout(List.of(), null, List.of(), List.of(), Map.of()),
                        null,
                        null,
                        null),
                rows);
    }

    private void createTable(ObjectName name, Ddl.CreateTable create, @Nullable Rel rows) {
        Name model = create.cloned() != null ? create.cloned().name() : create.like();
        SnowTable original = model == null ? null : account.table(session.resolve(model), session.role, "SELECT");
        Heap heap = original == null ? store.create(columns(create, rows)) : copyOf(original, create.cloned());
        try {
            if (rows != null) {
                new Writer(
                                store,
                                transaction,
                                reading.compiler(),
                                transaction.hold(heap.id(), name.toString()),
                                written -> {})
                        .fill(rows);
            }
            SnowTable.Settings settings = original == null
                    ? SnowTable.Settings.DEFAULT.with(
                            create.layout().primaryKey(), create.layout().clusterBy(), guards(create))
                    : SnowTable.Settings.DEFAULT.with(
                            original.settings().key(),
                            original.settings().clusterBy(),
                            original.settings().guards());
            SnowTable.Kind kind =
                    create.header().modifiers().contains("TRANSIENT") ? SnowTable.Kind.TRANSIENT : SnowTable.Kind.TABLE;
            install(
                    create.header(),
                    create.layout().options(),
                    now -> new SnowTable(
                            name,
                            now,
                            kind,
                            heap.id(),
                            null,
                            now,
                            settings.with(create.layout().options(), now)));
        } catch (Failure failure) {
            transaction.close();
            store.drop(heap.id());
            throw failure;
        }
    }

    void createView(Ddl.CreateView create) {
        ObjectName name = session.resolve(create.header().name());
        if (isFree(name, create.header())) {
            reading.query(create.query());
            SnowTable.Kind kind =
                    create.header().modifiers().contains("DYNAMIC") ? SnowTable.Kind.DYNAMIC : SnowTable.Kind.VIEW;
            install(
                    create.header(),
                    Map.of(),
                    now -> new SnowTable(
                            name,
                            now,
                            kind,
                            0,
                            create.queryText(),
                            now,
                            SnowTable.Settings.DEFAULT.with(create.columns(), List.of(), List.of())));
        }
    }

    /** The new table, its rows and the offsets of the streams that it read count in one commit. */
    private void install(Ddl.Header header, Map<String, Expr> options, LongFunction<SnowTable> make) {
        List<SnowTable> replaced = new ArrayList<>();
        transaction.commit(() -> {
            SnowTable table = make.apply(store.nowMicros());
            if (!isFree(table.name(), header)) {
                throw Account.exists(table.name());
            }
            account.find(table.name()).ifPresent(replaced::add);
            SnowTable grantsFrom = options.containsKey("COPY GRANTS") && !replaced.isEmpty() ? replaced.get(0) : null;
            Account.put(transaction.changes(), table)
                    .put(table.rightsKey(), account.roles().initial(session.role, table, grantsFrom));
            if (table.query() == null) {
                reading.consumeStreams();
            }
        });
        replaced.forEach(this::forget);
    }

    private boolean isFree(ObjectName name, Ddl.Header header) {
        account.schema(name.database(), name.schema());
        if (account.find(name).isEmpty()) {
            return true;
        }
        if (header.orReplace()) {
            account.table(name, session.role, Roles.OWNERSHIP);
        } else if (!header.ifNotExists()) {
            throw Account.exists(name);
        }
        return header.orReplace();
    }

    private Heap copyOf(SnowTable original, Relation.@Nullable Table cloned) {
        return ledger.atomically(() -> {
            Heap heap = account.heap(original);
            return cloned == null
                    ? store.create(heap.columns())
                    : store.cloneOf(
                            heap,
                            cloned.asOf() == null
                                    ? transaction.version(heap)
                                    : reading.versionAt(original, cloned.asOf()));
        });
    }

    private List<Heap.Column> columns(Ddl.CreateTable create, @Nullable Rel rows) {
        List<Heap.Column> columns = create.columns().isEmpty()
                ? InformationSchema.columnsOf(requireNonNull(rows))
                : create.columns().stream()
                        .map(column -> column(column)
                                .withNotNull(column.notNull()
                                        || create.layout().primaryKey().contains(column.name())))
                        .toList();
        if (columns.stream().map(Heap.Column::name).distinct().count() < columns.size()) {
            throw Failure.invalid("SQL compilation error:\nduplicate column name");
        }
        return columns;
    }

    static Heap.Column column(Ddl.ColumnDef column) {
        Type plain = SnowflakeTypes.of(column.type());
        Type type = column.collation() == null
                ? plain
                : new Type(plain.kind(), plain.precision(), 0, null, column.collation());
        return new Heap.Column(
                column.name(),
                type,
                SnowflakeTypes.shown(column.type(), type),
                column.notNull(),
                column.identity() ? Heap.Column.IDENTITY : column.defaultText(),
                0);
    }

    private List<SnowTable.Guard> guards(Ddl.CreateTable create) {
        return Stream.concat(
                        create.columns().stream()
                                .flatMap(column -> column.guards().stream()
                                        .map(guard -> guard(account, session, column.name(), guard))),
                        create.layout().guards().stream().map(guard -> guard(account, session, null, guard)))
                .toList();
    }

    static SnowTable.Guard guard(Account account, Session session, @Nullable String column, Ddl.Guard guard) {
        ObjectName name = session.resolve(guard.name());
        Class<? extends Record> type = guard.kind().equals("TAG") ? Account.Tag.class : Account.Policy.class;
        account.get(type, name);
        return new SnowTable.Guard(
                guard.kind(), name, guard.columns().isEmpty() && column != null ? List.of(column) : guard.columns());
    }

    void createStream(Ddl.CreateStream create) {
        ObjectName name = session.resolve(create.header().name());
        SnowTable table = account.table(session.resolve(create.table()), session.role, "SELECT");
        Heap borrowed = account.heap(table);
        Heap heap = borrowed.borrowedAt() == null
                ? borrowed
                : transaction.hold(table.heap(), table.name().toString());
        transaction.commit(() -> {
            if (isFree(Account.SnowStream.class, name.key(), name, create.header())) {
                transaction
                        .changes()
                        .put(
                                name.key(),
                                stream(name, tracked(account.get(SnowTable.class, table.name())), heap, create));
            }
        });
    }

    /** The first stream switches change tracking on, which only the owner may. */
    private SnowTable tracked(SnowTable table) {
        if (table.settings().trackedSince() != null) {
            return table;
        }
        long now = store.nowMicros();
        SnowTable tracked = account.table(table.name(), session.role, Roles.OWNERSHIP)
                .altered(table.name(), table.settings().tracked(now), now);
        Account.put(transaction.changes(), tracked);
        return tracked;
    }

    private Account.SnowStream stream(ObjectName name, SnowTable table, Heap heap, Ddl.CreateStream create) {
        long since = requireNonNull(table.settings().trackedSince());
        Relation.AsOf at = create.at();
        if (at != null && at.value() instanceof Expr.Literal model && at.kind().equals("STREAM")) {
            Account.SnowStream other = account.get(Account.SnowStream.class, session.resolve(model.text()));
            if (other.table() != table.id() || account.isStale(other)) {
                throw new Failure(
                        Failure.Kind.NO_TRACKING,
                        "Change tracking is not enabled or has been missing for the time range requested on table '"
                                + table.name() + "'.");
            }
            return new Account.SnowStream(name, table.id(), since, other.offset(), other.movedAt(), false);
        }
        if (at != null && reading.instant(at) / 1000 < since / 1000) {
            throw new Failure(
                    Failure.Kind.NO_TRACKING,
                    "Change tracking is not enabled or has been missing for the time range requested on table '"
                            + table.name() + "'.");
        }
        long offset = at == null ? store.version(heap).number() : reading.versionAt(table, at);
        return new Account.SnowStream(
                name,
                table.id(),
                since,
                offset,
                store.nowMicros(),
                Options.flag(create.options(), "SHOW_INITIAL_ROWS"));
    }

    void createPolicy(Ddl.CreatePolicy create) {
        ObjectName name = session.resolve(create.header().name());
        put(
                name.key(),
                create.header(),
                new Account.Policy(
                        name,
                        create.parameters().stream().map(Ddl.ColumnDef::name).toList(),
                        create.bodyText()));
    }

    void createCode(Ddl.CreateFunction create) {
        ObjectName name = session.resolve(create.header().name());
        account.schema(name.database(), name.schema());
        put(name.key(), create.header(), SchemaText.Code.of(name, create));
    }

    void createObject(Ddl.CreateObject create) {
        Ddl.Header header = create.header();
        ObjectName name = session.resolve(header.name());
        switch (create.kind()) {
            case "ROLE", "DATABASE ROLE" -> put(name.name(), header, new Roles.Role(name.name(), List.of()));
            case "TAG" -> put(name.key(), header, new Account.Tag(name, null));
            case "STAGE" -> put(name.key(), header, stage(name, create.options()));
            case "SEQUENCE" -> throw Failure.unsupported("sequences");
            default -> {
                List<String> schema = create.kind().equals("DATABASE")
                        ? List.of(name.name(), "PUBLIC")
                        : session.resolveSchema(header.name());
                String key = ObjectName.keyOf(schema.get(0), schema.get(1));
                if (header.orReplace()) {
                    dropTables(key);
                }
                put(key, header, new Account.SnowSchema(schema.get(0), schema.get(1), List.of()));
            }
        }
    }

    private Account.Stage stage(ObjectName name, Map<String, Expr> options) {
        Matcher url = Pattern.compile("gcs://([^/]+)/?(.*)").matcher(Options.text(options, "URL", ""));
        if (!url.matches()) {
            throw Failure.unsupported("stages other than gcs://");
        }
        String integration = Options.text(options, "STORAGE_INTEGRATION", "");
        if (!integration.equals(Account.INTEGRATION)) {
            throw Account.missing("Integration", integration);
        }
        return new Account.Stage(name, url.group(1), url.group(2));
    }

    private void put(String key, Ddl.Header header, Record object) {
        transaction.commit(() -> {
            if (isFree(object.getClass(), key, header.name(), header)) {
                transaction.changes().put(key, object);
            }
        });
    }

    private boolean isFree(Class<? extends Record> type, String key, Object name, Ddl.Header header) {
        boolean taken = ledger.get(type, key).isPresent() && !header.orReplace();
        if (taken && !header.ifNotExists()) {
            throw Account.exists(name);
        }
        return !taken;
    }

    void drop(Ddl.Drop drop) {
        ObjectName name = session.resolve(drop.name());
        String key = switch (drop.kind()) {
            case "ROLE", "DATABASE ROLE" -> name.name();
            case "SCHEMA" -> ObjectName.keyOf(session.resolveSchema(drop.name()).toArray(String[]::new));
            default -> name.key();
        };
        Class<? extends Record> type = switch (drop.kind()) {
            case "ROLE", "DATABASE ROLE" -> Roles.Role.class;
            case "SCHEMA" -> Account.SnowSchema.class;
            case "STREAM" -> Account.SnowStream.class;
            case "STAGE" -> Account.Stage.class;
            case "TAG" -> Account.Tag.class;
            case "FUNCTION", "PROCEDURE" -> SchemaText.Code.class;
            case "SEQUENCE" -> throw Failure.unsupported("sequences");
            case "MASKING POLICY", "ROW ACCESS POLICY" -> Account.Policy.class;
            case "DATABASE" -> throw Failure.unsupported("DROP DATABASE");
            default -> SnowTable.class;
        };
        transaction.commit(() -> {
            if (ledger.get(type, key).isEmpty() && !drop.ifExists()) {
                throw Account.missing("Object", drop.name());
            }
            if (type == SnowTable.class || type == Account.SnowSchema.class) {
                dropTables(key);
            }
            transaction.changes().remove(type, key);
        });
    }

    private void dropTables(String keyPrefix) {
        List<SnowTable> tables = ledger.all(SnowTable.class, keyPrefix)
                .map(table -> account.table(table.name(), session.role, Roles.OWNERSHIP))
                .toList();
        for (SnowTable table : tables) {
            ledger.remove(SnowTable.class, table.name().key());
            forget(table);
        }
    }

    private void forget(SnowTable table) {
        ledger.commit(new Ledger.Changes()
                .remove(Account.TableId.class, "" + table.id())
                .remove(Roles.Rights.class, table.rightsKey()));
        store.drop(table.heap());
    }
}
