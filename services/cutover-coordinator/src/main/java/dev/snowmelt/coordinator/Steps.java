package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.state.Access;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.Freeze;
import dev.snowmelt.model.state.MigrationEntry;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Turn;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The cutover's steps. Each does what its phase calls for and gives the entry that ends the phase, or nothing while
 * it waits for other services. A step can be repeated, and its entry is refused if the log has moved meanwhile.
 */
final class Steps {
    private final Context context;
    private final Source source;
    private final MigrationState state;
    private final Cutover cutover;
    private final Marks marks;
    private final int width;

    Steps(Context context, Source source, MigrationState state) {
        this.context = context;
        this.source = source;
        this.state = state;
        cutover = state.cutover();
        marks = new Marks(context, source, state);
        width = context.migration().concurrency();
    }

    Optional<MigrationEntry> next() {
        if (cutover.phase().isTimed() && context.clock().instant().isAfter(freeze().deadline())) {
            return abort("The freeze passed its deadline while "
                    + cutover.phase().label() + ". Try again, or raise `cutover.deadline`.");
        }
        if (cutover.phase() == cutover.goal()) {
            return Optional.empty();
        }
        return switch (cutover.phase()) {
            case CATCHING_UP -> abortingOnDenial(this::captureGrants);
            case FREEZING -> abortingOnDenial(this::stopWriters);
            case FROZEN -> beginFinalDelta();
            case APPLYING_FINAL_DELTA -> awaitFinalDelta();
            case FINAL_DELTA_APPLIED -> awaitProof();
            case VERIFIED -> abortingOnDenial(this::proveFreeze);
            case REPOINTING -> repoint();
            case UNPOINTING -> unpoint();
            case THAWING -> thaw();
            case READY, REPOINTED -> Optional.empty();
        };
    }

    private Optional<MigrationEntry> captureGrants() {
        if (!all(table -> table.hasSynced(cutover.entered()))) {
            return Optional.empty();
        }
        Map<TableName, TableState> tables = tables();
        Migration.Cutover settings = context.migration().cutover();
        Optional<String> obstacle = obstacle(tables);
        if (obstacle.isPresent()) {
            return abort(obstacle.get());
        }
        // A pointer that cannot be written must be found out while the source is not yet frozen.
        try {
            new Pointer(context).point("snowflake", cutover);
        } catch (Fault fault) {
            return abort("The pointer cannot be written. " + fault.getMessage());
        }
        if (cutover.freeze() != null) {
            freezer().undoLateEffects(context.clock().instant());
        }
        Map<TableName, Access> captured = capture(source, tables, width);
        List<TableName> frozen = captured.keySet().stream()
                .filter(table ->
                        requireNonNull(captured.get(table)).owner().name().equals(settings.freezeRole()))
                .toList();
        return frozen.isEmpty()
                ? Optional.of(new MigrationEntry.FreezeBegun(settings.deadline(), settings.freezeRole(), captured))
                : abort("The freeze role already owns these tables, so their real grants are not known: "
                        + Words.list(frozen) + ". Give them back to their owners.");
    }

    /** Why a freeze would be in vain. */
    static Optional<String> obstacle(Map<TableName, TableState> tables) {
        return refused(tables).or(() -> failed(tables, result -> result.verdict() == Verdict.DIFFERS));
    }

    /** Nobody writes to views and dynamic tables; their change tokens are watched like the rest. */
    static Map<TableName, Access> capture(Source source, Map<TableName, TableState> tables, int width) {
        Set<SourceTable.Kind> derived = EnumSet.of(SourceTable.Kind.VIEW, SourceTable.Kind.DYNAMIC_TABLE);
        return Parallel.toMap(
                where(
                        tables,
                        table -> table.capture().baseline() == null
                                || !derived.contains(
                                        table.capture().baseline().table().kind())),
                width,
                source.access()::read);
    }

    private Optional<MigrationEntry> stopWriters() {
        List<String> open = freeze().openTransactions();
        if (open == null) {
            List<TableName> writable = freezer().freeze();
            return writable.isEmpty()
                    ? Optional.of(new MigrationEntry.WritersStopped(
                            List.copyOf(source.access().openTransactions())))
                    : stillWritable(writable);
        }
        // A REVOKE is not known to stop a transaction that is already open.
        if (open.isEmpty()
                || Polling.until(
                                Turn.PATIENCE,
                                () -> Optional.of(source.access().openTransactions())
                                        .filter(now -> Collections.disjoint(open, now)))
                        .isPresent()) {
            return Optional.of(new MigrationEntry.Frozen());
        }
        context.publish(new Payload.WorkPending(Service.CUTOVER_COORDINATOR.label(), List.of()));
        return Optional.empty();
    }

    private Optional<MigrationEntry> beginFinalDelta() {
        return Optional.of(new MigrationEntry.FinalDeltaBegun(marks.ofSource()));
    }

    private Optional<MigrationEntry> awaitFinalDelta() {
        if (!all(table -> table.hasSynced(cutover.entered()))) {
            return Optional.empty();
        }
        Map<TableName, TableState> tables = tables();
        return refused(tables)
                .flatMap(Steps::abort)
                .or(() -> Optional.of(new MigrationEntry.FinalDeltaApplied(
                        mapValues(tables, table -> table.delivery().position()), marks.ofTarget())));
    }

    private Optional<MigrationEntry> awaitProof() {
        if (!all(table -> table.proof().served() >= cutover.entered())) {
            return Optional.empty();
        }
        Map<TableName, TableState> tables = tables();
        Optional<MigrationEntry> failure =
                failed(tables, result -> !result.verdict().passes()).flatMap(Steps::abort);
        if (failure.isPresent()) {
            return marks.ofSource().equals(freeze().sourceMarks()) ? failure : beginFinalDelta();
        }
        return Optional.of(new MigrationEntry.Verified(mapValues(tables, table -> {
            Payload.Side proved =
                    requireNonNull(requireNonNull(table.proof().last()).target());
            return new Digest(proved.rows(), requireNonNull(proved.digest()));
        })));
    }

    /** Anything that has moved since the final delta began sends the cutover round again, until its deadline. */
    private Optional<MigrationEntry> proveFreeze() {
        List<TableName> writable = freezer().freeze();
        if (!writable.isEmpty()) {
            return stillWritable(writable);
        }
        List<TableName> unknown = source.catalog().list(context.migration()).stream()
                .filter(table -> !state.tables().containsKey(table))
                .toList();
        if (!unknown.isEmpty()) {
            return abort("Tables appeared during the cutover, and are not copied yet: " + Words.list(unknown)
                    + ". Run it again.");
        }
        boolean still = tables().values().stream().allMatch(TableState::isAtRest)
                && marks.ofTarget().equals(freeze().targetMarks())
                && marks.ofSource().equals(freeze().sourceMarks());
        return still ? Optional.of(new MigrationEntry.RepointBegun()) : beginFinalDelta();
    }

    private Optional<MigrationEntry> repoint() {
        Pointer pointer = new Pointer(context);
        pointer.point("bigquery", cutover);
        return Optional.of(new MigrationEntry.Repointed(pointer.uri()));
    }

    private Optional<MigrationEntry> unpoint() {
        new Pointer(context).point("snowflake", cutover);
        // Applications could write until now, so the admission's look is not enough.
        List<TableName> written = Marks.moved(freeze().targetMarks(), marks.ofTarget());
        return Optional.of(
                written.isEmpty() || cutover.aim().discarding()
                        ? new MigrationEntry.Unpointed(written)
                        : new MigrationEntry.RollbackAborted(Marks.writtenTargets(written)));
    }

    private Optional<MigrationEntry> thaw() {
        List<TableName> frozen = freezer().thaw();
        if (frozen.isEmpty()) {
            return Optional.of(new MigrationEntry.Thawed());
        }
        String message = "These tables could not be thawed, and are tried again: " + Words.list(frozen)
                + ". The log's freeze-begun entry has their grants.";
        context.publish(new Payload.CutoverAlert(message), requireNonNull(state.run()), cutover.entered());
        throw new Fault(Fault.Kind.TRANSIENT, message);
    }

    private Optional<MigrationEntry> abortingOnDenial(Supplier<Optional<MigrationEntry>> step) {
        try {
            return step.get();
        } catch (Fault fault) {
            if (fault.is(Fault.Kind.DENIED, Fault.Kind.MISSING)) {
                return abort(fault.getMessage());
            }
            throw fault;
        }
    }

    private static Optional<MigrationEntry> stillWritable(List<TableName> tables) {
        return abort("These tables can still be written after the freeze: " + Words.list(tables)
                + ". Remove their inherited write grants.");
    }

    private static Optional<String> refused(Map<TableName, TableState> tables) {
        List<TableName> refused = where(tables, table -> table.refused() != null);
        return refused.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "These tables are refused: " + Words.list(refused) + ". `snowmelt status` has the remedies.");
    }

    private static Optional<String> failed(
            Map<TableName, TableState> tables, Predicate<Payload.ReconcileCompleted> fails) {
        List<TableName> failed = where(
                tables,
                table ->
                        table.proof().last() != null && fails.test(table.proof().last()));
        return failed.isEmpty()
                ? Optional.empty()
                : Optional.of("These tables are not proved equal: " + Words.list(failed)
                        + ". Run `snowmelt reconcile`, and `snowmelt repair --execute` where they differ.");
    }

    private static Optional<MigrationEntry> abort(String reason) {
        return Optional.of(new MigrationEntry.CutoverAborted(reason));
    }

    private boolean all(Predicate<TableState> reached) {
        return state.tables().keySet().stream()
                .allMatch(table -> context.journal().table(table).hasReached(reached));
    }

    private Map<TableName, TableState> tables() {
        return tables(context, state);
    }

    static Map<TableName, TableState> tables(Context context, MigrationState state) {
        return Parallel.toMap(
                state.tables().keySet(),
                context.migration().concurrency(),
                table -> context.journal().table(table).read().state());
    }

    private static List<TableName> where(Map<TableName, TableState> tables, Predicate<TableState> condition) {
        return tables.entrySet().stream()
                .filter(table -> condition.test(table.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static <T> Map<TableName, T> mapValues(Map<TableName, TableState> tables, Function<TableState, T> value) {
        Map<TableName, T> values = new TreeMap<>();
        tables.forEach((name, table) -> values.put(name, value.apply(table)));
        return values;
    }

    private Freezer freezer() {
        return new Freezer(source, freeze(), context.migration());
    }

    private Freeze freeze() {
        return requireNonNull(cutover.freeze());
    }
}
