package dev.snowmelt.reconciler;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Payload;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Query;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.TargetProofs;
import dev.snowmelt.model.ports.TargetQuery;
import dev.snowmelt.model.state.Proof;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.LoggedQueries;
import dev.snowmelt.runtime.Turn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One reconciliation's statements, scratch objects and verdict. A turn takes its steps from the top, and a step that
 * the log has only fetches its result.
 */
final class Inquiry {
    /** The scratch tables that a reconciliation can make. The last three also get results tables. */
    enum Part {
        SHAPE,
        DIFFERENCES,
        GROUPS,
        KEYS
    }

    private final Context context;
    private final Turn turn;
    private final Source source;
    private final Budget budget;
    private final LoggedQueries queries;
    private final long request;
    private final Map<String, Long> billed = new HashMap<>();

    Inquiry(Context context, Turn turn, Source source, Budget budget) {
        this.context = context;
        this.turn = turn;
        this.source = source;
        this.budget = budget;
        queries = LoggedQueries.ofProof(turn);
        request = check().request();
    }

    Context context() {
        return context;
    }

    Turn turn() {
        return turn;
    }

    Source source() {
        return source;
    }

    LoggedQueries queries() {
        return queries;
    }

    Proof.Check check() {
        return requireNonNull(turn.state().proof().check());
    }

    String scratch(Part part) {
        return turn.names().scratch(request, part.name());
    }

    TargetName results(Part part) {
        return turn.names().results(request, part.name());
    }

    String pin(long batch) {
        return turn.names().pin(request, batch);
    }

    String idOf(String step) {
        return requireNonNull(queries.steps().get(step));
    }

    long bytesBilled() {
        return billed.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The most that a statement may be billed, or null if the run has no cap. Refuses one that does not fit. */
    @Nullable
    Long reserve(String step, TargetQuery<?> query) {
        Long cap = turn.wants().maxBytes() > 0
                ? Long.valueOf(turn.wants().maxBytes())
                : context.migration().monitoring().maxBytesBilled();
        // A cutover, and the proof that ends a repair, are never held back by what a nightly run may cost.
        boolean exempt = turn.migration().isAwaitedByCutover(turn.table())
                || turn.wants().snapshot() == request;
        return cap == null || exempt ? null : budget.reserve(request, cap, turn.table() + " " + step, query);
    }

    <T> T scan(String step, TargetQuery<T> query) {
        Long most = reserve(step, query);
        TargetQuery.Billed<T> done = queries.job(step, job -> query.run(job, most, Turn.PATIENCE));
        billed.put(step, done.bytes());
        return done.result();
    }

    /** Brings a scratch table from Snowflake to staging tables in BigQuery, through the staging bucket. */
    List<String> ferry(Part part, TablePlan plan) {
        String prefix = queries.unloadPrefix(turn.names().proofPrefix(request) + part + "-");
        List<String> tables = new ArrayList<>();
        for (List<String> files :
                context.loadsOf(queries.await(prefix, source.scratch().unload(scratch(part), plan, prefix)))) {
            String table = scratch(part) + "_" + tables.size();
            queries.job("load " + table, job -> context.target().loads().load(job, table, plan, files, Turn.PATIENCE));
            tables.add(table);
        }
        return tables;
    }

    void save(Part part, Query<Boolean> query) {
        queries.create("save " + part, query);
    }

    void record(Payload.ReconcileCompleted result) {
        boolean pinned = check().pin() != null || turn.migration().checks().containsKey(turn.table());
        turn.record(
                new TableEntry.VerdictReached(request, result),
                state -> pinned && state.proof().served() < request);
    }

    /** The verdict is in the log before it is published, and is published again until the log says that it was. */
    void announce() {
        Proof proof = turn.state().proof();
        Payload.ReconcileCompleted result = requireNonNull(proof.last());
        context.publish(result, turn.names().key(), request);
        new Thresholds(context, turn).judge(result, request);
        clear(proof, result);
        turn.record(
                new TableEntry.VerdictAnnounced(),
                state -> Objects.equals(proof.check(), state.proof().check()));
    }

    /** Leaves nothing but the new verdict's results tables. A step that failed may have left something too. */
    private void clear(Proof proof, Payload.ReconcileCompleted result) {
        TargetProofs target = context.target().proofs();
        Set<String> begun = check().begun();
        for (String step : begun) {
            if (step.startsWith("pin ")) {
                String pin = pin(Long.parseLong(step.substring("pin ".length())));
                source.proofs().unpin(pin);
                target.drop(turn.names().work(pin));
            } else if (step.startsWith("load ")) {
                target.drop(turn.names().work(step.substring("load ".length())));
            }
        }
        List<Part> saved = Stream.of(Part.values())
                .filter(part -> begun.contains("save " + part))
                .toList();
        saved.forEach(part -> source.scratch().drop(scratch(part)));
        if (!saved.isEmpty()) {
            context.clearStaging(turn.names().proofPrefix(request));
        }
        List<String> kept =
                result.differences() == null ? List.of() : result.differences().results();
        Stream.concat(
                        proof.results().stream().map(TargetName::parse),
                        saved.stream().map(this::results))
                .filter(table -> !kept.contains(table.toString()))
                .forEach(target::drop);
    }
}
