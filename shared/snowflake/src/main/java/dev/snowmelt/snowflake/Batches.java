package dev.snowmelt.snowflake;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Manifest;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.plan.Profile;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.Query;
import dev.snowmelt.model.ports.SourceBatches;
import dev.snowmelt.model.proof.BucketSums;
import dev.snowmelt.model.proof.Grouping;
import dev.snowmelt.model.proof.Sieve;
import dev.snowmelt.model.state.Cut;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Streams, batch tables and unloads. */
final class Batches implements SourceBatches {
    private static final String REMOVED = Quote.name("SNOWMELT$REMOVED");

    private final Sessions sessions;
    private final Stage stage;

    Batches(Sessions sessions, Stage stage) {
        this.sessions = sessions;
        this.stage = stage;
    }

    @Override
    public void prepare() {
        stage.create();
    }

    @Override
    public boolean trackChanges(TableName table) {
        try {
            sessions.rows("ALTER TABLE " + Quote.table(table) + " SET CHANGE_TRACKING = TRUE");
            return true;
        } catch (Fault fault) {
            if (fault.is(Fault.Kind.DENIED)) {
                return false;
            }
            throw fault;
        }
    }

    @Override
    public StreamState stream(Names names, long batch) {
        Optional<Row> stream = sessions.showOne("STREAMS", sessions.workSchema(), names.stream(batch));
        if (stream.isEmpty()
                || stream.get().flag("stale")
                || !isNameOf(names.table(), stream.get().text("table_name"))) {
            return StreamState.BROKEN;
        }
        return hasData(sessions, sessions.work(names.stream(batch))) ? StreamState.HAS_CHANGES : StreamState.EMPTY;
    }

    /** The session's own format for timestamps is fixed at its login. */
    @Override
    public Optional<Instant> staleAt(Names names, long batch) {
        return sessions.showOne("STREAMS", sessions.workSchema(), names.stream(batch))
                .map(stream -> stream.text("stale_after"))
                .filter(text -> !text.isEmpty())
                .map(text -> sessions.rows(
                                "SELECT DATE_PART(EPOCH_SECOND, " + Quote.text(text) + "::TIMESTAMP_LTZ) AS at")
                        .get(0)
                        .number("at"))
                .map(Instant::ofEpochSecond);
    }

    static boolean hasData(Sessions sessions, String stream) {
        return sessions.rows("SELECT SYSTEM$STREAM_HAS_DATA(" + Quote.text(stream) + ") AS has_data")
                .get(0)
                .flag("has_data");
    }

    /** Whether SHOW quotes the parts of a name is not documented. */
    private static boolean isNameOf(TableName table, String shown) {
        return shown.replace("\"", "").equals(Quote.table(table).replace("\"", ""));
    }

    /**
     * Without IF NOT EXISTS: a statement that fails is known not to move the stream's offset, and one that does
     * nothing is not.
     */
    @Override
    public Query<Boolean> save(Names names, Cut.Intent cut, TablePlan plan) {
        String source = Quote.table(names.table());
        String select = "AS SELECT " + Scan.columns(plan.columns());
        String contents = switch (cut.method()) {
            case CLONE -> "CLONE " + source + Scan.at(requireNonNull(cut.at()));
            case COPY -> select + " FROM " + source + Scan.filter(plan);
            case INITIAL_ROWS ->
                select + " FROM " + sessions.work(names.initialRowsStream(cut.batch())) + Scan.filter(plan);
            case CHANGES ->
                select + ", METADATA$ACTION = 'DELETE' AS " + REMOVED + " FROM "
                        + sessions.work(names.stream(cut.batch())) + Scan.filter(plan);
        };
        if (cut.method() == Cut.Method.INITIAL_ROWS) {
            createStream(names.initialRowsStream(cut.batch()), names, " SHOW_INITIAL_ROWS = TRUE");
        }
        return sessions.query(
                "CREATE TRANSIENT TABLE " + sessions.work(names.batchTable(cut.batch())) + " " + contents,
                rows -> true);
    }

    @Override
    public void openNextStream(Names names, Cut.Intent cut) {
        String next = names.stream(cut.batch() + 1);
        // A session that still saw the old offset would give the next batch this one's rows again.
        sessions.catchUp();
        switch (cut.method()) {
            case CLONE -> createStream(next, names, Scan.at(requireNonNull(cut.at())));
            case INITIAL_ROWS -> createStream(next, names, atStream(sessions, names.initialRowsStream(cut.batch())));
            case CHANGES -> createStream(next, names, atStream(sessions, names.stream(cut.batch())));
            case COPY -> {}
        }
    }

    private void createStream(String name, Names names, String start) {
        createStream(sessions, name, names.table(), start);
    }

    static void createStream(Sessions sessions, String name, TableName table, String start) {
        sessions.rows("CREATE STREAM IF NOT EXISTS " + sessions.work(name) + " ON TABLE " + Quote.table(table) + start);
    }

    static String atStream(Sessions sessions, String stream) {
        return " AT(STREAM => " + Quote.text(sessions.work(stream)) + ")";
    }

    @Override
    public Query<Profile> profile(Names names, Cut.Intent cut, TablePlan draft) {
        ProfileScan scan = new ProfileScan(draft);
        return cut.isSnapshot()
                ? scan.ofWhole(sessions, rows(names, cut, draft))
                : scan.ofChanges(sessions, rows(names, cut, draft), REMOVED);
    }

    @Override
    public Query<Profile> profile(TablePlan draft) {
        return new ProfileScan(draft).ofWhole(sessions, Quote.table(draft.source()) + Scan.filter(draft));
    }

    /** A clone holds every row, so it is filtered when read; the other batch tables were filtered when saved. */
    private String rows(Names names, Cut.Intent cut, TablePlan plan) {
        return sessions.work(names.batchTable(cut.batch()))
                + (cut.method() == Cut.Method.CLONE ? Scan.filter(plan) : "");
    }

    @Override
    public Query<BucketSums> sums(Names names, Cut.Intent cut, TablePlan plan, Grouping grouping) {
        return Digests.sums(sessions, plan, Scan.weighted(plan, rows(names, cut, plan)), grouping);
    }

    @Override
    public Query<List<Manifest.DataFile>> unload(
            Names names, Cut.Intent cut, TablePlan plan, Sieve sieve, int chunk, String prefix) {
        List<String> conditions = new ArrayList<>();
        if (cut.chunks() > 1) {
            conditions.add(inChunk(cut, plan, chunk));
        }
        if (!sieve.keepsAll()) {
            conditions.add(Scan.inSieve(plan, sieve));
        }
        return stage.unload(plan, rows(names, cut, plan), cut.isSnapshot() ? "FALSE" : REMOVED, conditions, prefix);
    }

    private static String inChunk(Cut.Intent cut, TablePlan plan, int chunk) {
        String spread = plan.fields().stream()
                .filter(field -> plan.key().isEmpty() || field.column().source().inKey())
                .limit(8)
                .map(Stage::unloaded)
                .collect(joining(", "));
        return "MOD(ABS(HASH(%s)), %d) = %d".formatted(spread, cut.chunks(), chunk);
    }

    @Override
    public void drop(Names names, long batch) {
        sessions.rows("DROP STREAM IF EXISTS " + sessions.work(names.stream(batch)));
        sessions.rows("DROP STREAM IF EXISTS " + sessions.work(names.initialRowsStream(batch)));
        sessions.rows("DROP TABLE IF EXISTS " + sessions.work(names.batchTable(batch)));
    }
}
