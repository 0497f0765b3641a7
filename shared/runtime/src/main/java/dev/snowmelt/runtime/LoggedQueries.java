package dev.snowmelt.runtime;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.eventlog.Conflict;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.plan.Masking;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.Query;
import dev.snowmelt.model.ports.SourceProofs;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs Snowflake statements and BigQuery jobs whose ids are in the log, so that any later handler can follow them. */
public final class LoggedQueries {
    private final Turn turn;
    private final Function<TableState, @Nullable Map<String, String>> ids;
    private final BiFunction<String, String, TableEntry> started;
    private final Function<String, TableEntry> failed;

    private LoggedQueries(
            Turn turn,
            Function<TableState, @Nullable Map<String, String>> ids,
            BiFunction<String, String, TableEntry> started,
            Function<String, TableEntry> failed) {
        this.turn = turn;
        this.ids = ids;
        this.started = started;
        this.failed = failed;
    }

    public static LoggedQueries ofCut(Turn turn) {
        long batch = turn.state().capture().lastBatch();
        return new LoggedQueries(
                turn,
                state -> state.capture().cut() != null && state.capture().lastBatch() == batch
                        ? state.capture().cut().queries()
                        : null,
                TableEntry.QueryStarted::new,
                TableEntry.QueryFailed::new);
    }

    public static LoggedQueries ofProof(Turn turn) {
        long request = requireNonNull(turn.state().proof().check()).request();
        return new LoggedQueries(
                turn,
                state -> state.proof().check() != null
                                && state.proof().check().request() == request
                                && state.proof().served() < request
                        ? state.proof().check().queries()
                        : null,
                TableEntry.ScanStarted::new,
                TableEntry.ScanFailed::new);
    }

    /** The step's query id. The statement is sent unless the log has one. */
    public String start(String step, Query<?> query) {
        Map<String, String> seen = steps();
        String known = seen.get(step);
        if (known != null) {
            return known;
        }
        String id = query.start();
        try {
            // Another handler may have begun the same work under another step's name, so no step may have moved.
            turn.record(started.apply(step, id), state -> seen.equals(ids.apply(state)));
        } catch (Conflict conflict) {
            query.cancel(id);
            throw conflict;
        }
        return id;
    }

    /** The step's result. Ends the turn while the statement runs; a failed one is forgotten, to be sent again. */
    public <T> T await(String step, Query<T> query) {
        String id = start(step, query);
        try {
            return Turn.done(query.await(id, Turn.PATIENCE));
        } catch (Fault fault) {
            if (fault.hasEnded()) {
                turn.record(failed.apply(step), state -> holds(state, step, id));
            }
            throw fault;
        }
    }

    /** For a statement that creates a table. If that exists, an earlier attempt has made it. */
    public void create(String step, Query<Boolean> query) {
        try {
            var unused = await(step, query);
        } catch (Fault fault) {
            if (!fault.is(Fault.Kind.EXISTS)) {
                throw fault;
            }
        }
    }

    /** A job's id is logged before the job is sent, so no two handlers pay for one step. */
    public <T> T job(String step, Function<String, Optional<T>> run) {
        return await(step, new Query<T>() {
            @Override
            public String start() {
                return turn.names().job(Hashes.brief(UUID.randomUUID()), turn.entryNumber());
            }

            @Override
            public Optional<T> await(String job, Duration limit) {
                return run.apply(job);
            }

            @Override
            public void cancel(String job) {}
        });
    }

    /** Each attempt has a fresh prefix, which names its step in the log: an earlier one may still be writing. */
    public String unloadPrefix(String stem) {
        return steps().keySet().stream()
                .filter(step -> step.startsWith(stem))
                .findFirst()
                .orElseGet(() -> stem + Hashes.brief(UUID.randomUUID()) + "/");
    }

    /** The id of each step that has been started and has not failed. */
    public Map<String, String> steps() {
        return requireNonNull(ids.apply(turn.state()));
    }

    /** Refuses the table unless our role reads what the witness reads. */
    public void requireSameReads(SourceProofs proofs, TablePlan plan, @Nullable String at, String witness) {
        Masking.requireSameReads(witness, at, attempt -> {
            Query<Digest> theirs = proofs.digest(plan, at, witness);
            start("read-as-witness-" + attempt, theirs);
            return await("read-as-us-" + attempt, proofs.digest(plan, at, null))
                    .equals(await("read-as-witness-" + attempt, theirs));
        });
    }

    private boolean holds(TableState state, String step, String id) {
        Map<String, String> queries = ids.apply(state);
        return queries != null && id.equals(queries.get(step));
    }
}
