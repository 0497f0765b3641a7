package dev.snowmelt.sandbox.snowflake;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sandbox.compile.Arguments;
import dev.snowmelt.sandbox.compile.Compiler;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Scope;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.snowflake.sql.SnowflakeRules;
import dev.snowmelt.sandbox.snowflake.sql.Stamps;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Store;
import dev.snowmelt.sandbox.store.Transaction;
import dev.snowmelt.sandbox.store.Type;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlParser;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.Relation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One statement's view of the account. It remembers the streams that it read, which a commit consumes. */
final class Reading implements SnowflakeRules.Environment {
    private static final int MAX_VIEW_DEPTH = 20;

    private final Account account;
    private final Session session;
    private final Transaction transaction;
    private final long now;
    private final SnowflakeRules rules;
    private final Compiler compiler;
    private final Map<Account.SnowStream, Long> streams = new HashMap<>();
    private final List<Heap> heaps = new ArrayList<>();
    private final List<Heap> scans = new ArrayList<>();
    private final Set<ObjectName> tablesRead = new LinkedHashSet<>();
    private final Set<ObjectName> named = new LinkedHashSet<>();

    /** Views and policies read with their owner's rights, in their own schema. */
    private final Deque<SnowTable> views = new ArrayDeque<>();

    Reading(Account account, Session session, Transaction transaction) {
        this.account = account;
        this.session = session;
        this.transaction = transaction;
        now = account.ledger().atomically(account.store()::nowMicros);
        rules = new SnowflakeRules(this);
        compiler = new Compiler(rules);
    }

    SnowflakeRules rules() {
        return rules;
    }

    Compiler compiler() {
        return compiler;
    }

    Rel query(Query query) {
        return account.ledger().atomically(() -> compiler.query(query));
    }

    /** The tables that the statement has read so far. */
    List<Heap> heaps() {
        return heaps;
    }

    Set<ObjectName> tablesRead() {
        return tablesRead;
    }

    /** The tables and views that the statement itself names. */
    Set<ObjectName> named() {
        return named;
    }

    /** Gives a catalog view's times, numbers and documents their types, by the columns' names. */
    Rel typed(Rel texts) {
        return texts.map(column -> {
            String typed = column.name().endsWith("_TIME")
                    ? "C::TIMESTAMP_LTZ"
                    : column.name().contains("OBJECTS_")
                            ? "PARSE_JSON(C)"
                            : column.name().contains("BYTES")
                                    ? "C::INT"
                                    : column.name().startsWith("CREDITS")
                                            ? "C::FLOAT"
                                            : column.name().equals("DELETED") ? "C::BOOLEAN" : "C";
            Scope scope = rules.rootScope()
                    .inner(List.of(new Scope.Source(null, List.of(new Rel.Output("C", column.value())))));
            return new Rel.Output(column.name(), compiler.value(SqlParser.expression(typed, Dialect.SNOWFLAKE), scope));
        });
    }

    /** Every read of a table counts it whole. A stream's changes count nothing. */
    long bytesScanned() {
        return scans.stream().mapToLong(account.store()::bytes).sum();
    }

    /** Call it under the catalog lock, with the commit. Two statements cannot consume the same changes. */
    void consumeStreams() {
        streams.forEach((stream, version) -> {
            if (!account.get(Account.SnowStream.class, stream.name()).equals(stream)) {
                throw new Failure(
                        Failure.Kind.CONFLICT, "Stream " + stream.name() + " was consumed by another transaction.");
            }
            transaction
                    .changes()
                    .put(
                            stream.name().key(),
                            new Account.SnowStream(
                                    stream.name(), stream.table(), stream.trackedSince(), version, now, false));
        });
    }

    @Override
    public String parameter(String name) {
        return session.parameter(name);
    }

    @Override
    public long nowMicros() {
        return now;
    }

    @Override
    public Rel table(Relation.Table reference, Compiler ignored) {
        SnowTable view = views.peek();
        List<String> parts = reference.name().parts();
        ObjectName name = view == null || parts.size() == 3
                ? session.resolve(reference.name())
                : new ObjectName(
                        view.name().database(),
                        parts.size() == 2 ? parts.get(0) : view.name().schema(),
                        reference.name().last());
        String role = view == null ? session.role : account.roles().owner(view);
        if (name.schema().equals("INFORMATION_SCHEMA")) {
            return new InformationSchema(account, session, this).view(name);
        }
        if (name.database().equals("SNOWFLAKE") && name.schema().equals("ACCOUNT_USAGE")) {
            return account.usage().view(name.name(), account, this);
        }
        Optional<Account.SnowStream> stream = account.ledger().get(Account.SnowStream.class, name.key());
        if (stream.isPresent()) {
            return changes(stream.get(), role);
        }
        SnowTable table = account.table(name, role, "SELECT");
        if (view == null) {
            named.add(name);
        }
        if (table.query() != null) {
            return guarded(table, view(table));
        }
        Heap heap = account.heap(table);
        heaps.add(heap);
        scans.add(heap);
        tablesRead.add(name);
        return guarded(
                table,
                Rel.scan(
                        heap,
                        reference.asOf() == null ? transaction.version(heap) : versionAt(table, reference.asOf())));
    }

    Rel view(SnowTable view) {
        return asOwnerOf(
                view,
                () -> compiler.query(SqlParser.query(requireNonNull(view.query()), Dialect.SNOWFLAKE))
                        .renamed(view.settings().key()));
    }

    /** Timestamps have the resolution of a millisecond. */
    long versionAt(SnowTable table, Relation.AsOf asOf) {
        long micros = instant(asOf) / 1000 * 1000 + 999;
        if (micros > now + 999) {
            throw new Failure(
                    Failure.Kind.NO_HISTORY,
                    "Future data is not yet available for table " + table.name().name() + ".");
        }
        if (micros < table.id()
                || micros
                        < now
                                - Duration.ofDays(table.settings().retentionDays())
                                                .toNanos()
                                        / 1000) {
            throw new Failure(
                    Failure.Kind.NO_HISTORY,
                    "Time travel data is not available for table "
                            + table.name().name() + ".");
        }
        return account.store().version(account.heap(table), micros).number();
    }

    long instant(Relation.AsOf asOf) {
        Val value = compiler.value(asOf.value());
        return switch (asOf.kind()) {
            case "OFFSET" -> now + (long) (Double.parseDouble(scalar(value.sql())) * 1e6);
            // An uncast literal is read as UTC, whatever the session's zone.
            case "TIMESTAMP" ->
                Long.parseLong(scalar("epoch_us("
                        + (value.type().isStamp() ? value : rules.cast(value, Stamps.NTZ))
                                .parts()
                                .micros() + ")"));
            default -> throw Failure.unsupported("AT(" + asOf.kind() + ") here");
        };
    }

    @Override
    public Optional<Val> function(Arguments call) {
        return Optional.ofNullable(new SystemFunctions(account, session, this).call(call));
    }

    @Override
    public Rel tableFunction(Arguments call) {
        return new InformationSchema(account, session, this).function(call);
    }

    private Rel changes(Account.SnowStream stream, String role) {
        SnowTable table = account.find(stream.table())
                .filter(known -> account.roles().may(role, known, "SELECT"))
                .orElseThrow(() -> new Failure(
                        Failure.Kind.STALE_STREAM,
                        "Base table dropped, cannot read from stream '"
                                + stream.name().name() + "'."));
        if (account.isStale(stream)) {
            throw Failure.invalid("The stream '" + stream.name().name() + "' has become stale.");
        }
        Heap heap = account.heap(table);
        heaps.add(heap);
        // Reads repeat within an explicit transaction.
        long upTo = stream.initialRows()
                ? stream.offset()
                : session.transaction == null
                        ? transaction.version(heap)
                        : account.store()
                                .version(heap, transaction.begunMicros())
                                .number();
        streams.put(stream, upTo);
        // Two halves, each of which DuckDB can prune, as Snowflake reads only the partitions that changed.
        String changed =
                "(SELECT rowid, * FROM %1$s WHERE _born > %2$d AND %4$s UNION ALL SELECT rowid, * FROM %1$s WHERE _born <= %2$d AND _dead > %2$d AND _dead <= %3$d)"
                        .formatted(
                                heap.table(), stream.initialRows() ? -1 : stream.offset(), upTo, Store.visibleAt(upTo));
        String after = "(" + Store.visibleAt(upTo) + ")";
        List<Rel.Output> columns = new ArrayList<>(Rel.columnsOf(heap));
        columns.add(new Rel.Output(
                "METADATA$ACTION", Val.of(Type.TEXT, "CASE WHEN %s THEN 'INSERT' ELSE 'DELETE' END", after)));
        columns.add(new Rel.Output(
                "METADATA$ISUPDATE", Val.of(Type.BOOL, "count(*) OVER (PARTITION BY coalesce(_origin, rowid)) > 1")));
        columns.add(new Rel.Output("METADATA$ROW_ID", Val.of(Type.TEXT, "sha1(coalesce(_origin, rowid)::VARCHAR)")));
        return guarded(table, Rel.select(columns, "FROM " + changed));
    }

    /** Policies apply silently, also through a tag on the column, the table or the schema. */
    private Rel guarded(SnowTable table, Rel rows) {
        List<SnowTable.Guard> guards = guardsOf(table);
        if (guards.isEmpty()) {
            return rows;
        }
        List<Rel.Output> plain = rows.columns("g");
        Function<String, Val> column = name -> plain.stream()
                .filter(output -> output.name().equals(name))
                .findFirst()
                .orElseThrow()
                .value();
        String filter = guards.stream()
                .filter(guard -> guard.kind().equals("ROW ACCESS POLICY"))
                .map(guard -> " WHERE "
                        + policy(
                                        table,
                                        guard.name(),
                                        guard.columns().stream().map(column).toList())
                                .sql())
                .collect(joining());
        List<Rel.Output> masked = plain.stream()
                .map(output -> new Rel.Output(output.name(), masked(table, guards, output, column)))
                .toList();
        return Rel.select(masked, "FROM (" + rows.sql() + ") AS g" + filter);
    }

    List<SnowTable.Guard> guardsOf(SnowTable table) {
        return Stream.concat(
                        table.settings().guards().stream(),
                        account.schema(table.name().database(), table.name().schema()).tags().stream())
                .toList();
    }

    private Val masked(SnowTable table, List<SnowTable.Guard> guards, Rel.Output output, Function<String, Val> column) {
        for (SnowTable.Guard guard : guards) {
            boolean mine = guard.columns().isEmpty()
                    ? output.value().is(Type.Kind.TEXT) && !output.name().startsWith("METADATA$")
                    : guard.columns().get(0).equals(output.name());
            ObjectName policy = guard.kind().equals("TAG")
                    ? account.get(Account.Tag.class, guard.name()).maskingPolicy()
                    : guard.kind().equals("MASKING POLICY") ? guard.name() : null;
            if (mine && policy != null) {
                Val result = policy(
                        table,
                        policy,
                        guard.columns().isEmpty()
                                ? List.of(output.value())
                                : guard.columns().stream().map(column).toList());
                return result.is(Type.Kind.TEXT)
                        ? result.computed()
                        : rules.cast(result, output.value().type());
            }
        }
        return output.value();
    }

    private Val policy(SnowTable table, ObjectName name, List<Val> arguments) {
        Account.Policy policy = account.get(Account.Policy.class, name);
        if (arguments.size() != policy.parameters().size()) {
            throw Failure.invalid(
                    "Policy " + name + " takes " + policy.parameters().size() + " columns.");
        }
        List<Rel.Output> parameters = IntStream.range(0, arguments.size())
                .mapToObj(i -> new Rel.Output(policy.parameters().get(i), arguments.get(i)))
                .toList();
        return asOwnerOf(
                table,
                () -> compiler.value(
                        SqlParser.expression(policy.body(), Dialect.SNOWFLAKE),
                        rules.rootScope().inner(List.of(new Scope.Source(null, parameters)))));
    }

    private <T> T asOwnerOf(SnowTable table, Supplier<T> work) {
        if (views.size() >= MAX_VIEW_DEPTH) {
            throw Failure.invalid("Views are nested more than " + MAX_VIEW_DEPTH + " deep.");
        }
        views.push(table);
        try {
            return work.get();
        } finally {
            views.pop();
        }
    }

    private String scalar(String sql) {
        return String.valueOf(
                account.store().duck().rows("SELECT " + sql).get(0).get(0));
    }
}
