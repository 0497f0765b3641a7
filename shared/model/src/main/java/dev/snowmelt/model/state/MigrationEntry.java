package dev.snowmelt.model.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The entries of the migration's own series: its tables, its commands and, in {@link CutoverEntry}, its cutovers. */
public sealed interface MigrationEntry extends Entry<MigrationState>
        permits CutoverEntry,
                MigrationEntry.Started,
                MigrationEntry.TablesFound,
                MigrationEntry.TablesLeft,
                MigrationEntry.CommandAccepted,
                MigrationEntry.CommandRejected {
    record Started(String run) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.withRun(run);
        }
    }

    record TablesFound(List<TableName> tables) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.want(tables, wants -> wants.withSync(stamp.number()));
        }
    }

    /** The migration file no longer includes these tables. Their targets stay. */
    record TablesLeft(List<TableName> tables) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            Map<TableName, Wants> kept = new TreeMap<>(state.tables());
            tables.forEach(kept::remove);
            return state.withTables(kept);
        }
    }

    /** @param tables those that the command asks work of */
    record CommandAccepted(
            String commandId,
            Action action,
            Instant keepUntil,
            List<TableName> tables,
            boolean discardTargetWrites,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean full,
            @Nullable Long maxBytesBilled,
            @Nullable Order order)
            implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState before, Stamp stamp) {
            long request = stamp.number();
            MigrationState state =
                    before.answer(commandId, new MigrationState.Answer(request, keepUntil, null, false), stamp.at());
            Order given = requireNonNullElse(order, Order.PLAIN);
            return switch (action) {
                case START, SYNC -> state.want(tables, wants -> wants.withSync(request));
                case PAUSE -> state.want(tables, wants -> wants.pausing(true));
                case RESUME -> state.want(tables, wants -> wants.pausing(false).withSync(request));
                case REPAIR ->
                    state.want(tables, wants -> wants.withSnapshot(request).withProof(request, true, 0));
                case RECONCILE ->
                    state.wantProofs(
                            tables, wants -> wants.withProof(request, full, requireNonNullElse(maxBytesBilled, 0L)));
                case CUTOVER_APPROVE -> state.hold(given.approvals(), false, stamp.at());
                case CUTOVER_TICK ->
                    state.change(
                            given.wave(),
                            cutover -> cutover.with(cutover.handover().tick(requireNonNull(given.consumer()))));
                case CUTOVER_FREEZE,
                        CUTOVER_FINAL_DELTA,
                        CUTOVER_RUN,
                        CUTOVER_REPOINT,
                        CUTOVER_REHEARSE,
                        CUTOVER_ROLLBACK,
                        CUTOVER_CLOSE ->
                    state.hold(given.approvals(), true, stamp.at())
                            .change(
                                    given.wave(),
                                    cutover -> steer(cutover.heard(given.sentAt()), given, before, stamp));
            };
        }

        private Cutover steer(Cutover cutover, Order given, MigrationState state, Stamp stamp) {
            if (action == Action.CUTOVER_ROLLBACK) {
                return cutover.turnBack("rolled back by command " + commandId, discardTargetWrites, stamp);
            }
            Phase goal = switch (action) {
                case CUTOVER_FREEZE -> Phase.FROZEN;
                case CUTOVER_FINAL_DELTA -> Phase.VERIFIED;
                case CUTOVER_CLOSE -> Phase.CLOSED;
                default -> Phase.REPOINTED;
            };
            Cutover.Aim aim = new Cutover.Aim(goal, null, false, action == Action.CUTOVER_REHEARSE, given.overrides());
            if (cutover.phase() == Phase.READY) {
                return cutover.begin(order == null ? state.tables().keySet() : tables, aim, stamp);
            }
            return goal == Phase.CLOSED ? cutover.with(aim).enter(goal, stamp) : cutover.with(aim);
        }
    }

    /** @param order of a rollback that found nothing to roll back, and still overtakes what was sent before it */
    record CommandRejected(
            String commandId,
            Action action,
            Instant keepUntil,
            String reason,
            boolean fault,
            @Nullable Order order) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState before, Stamp stamp) {
            MigrationState state = before.answer(
                    commandId, new MigrationState.Answer(stamp.number(), keepUntil, reason, fault), stamp.at());
            return order == null ? state : state.change(order.wave(), cutover -> cutover.heard(order.sentAt()));
        }
    }
}
