package dev.snowmelt.model.state;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Digest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The entries of the migration's own series: its tables, its commands and its cutovers. */
public sealed interface MigrationEntry extends Entry<MigrationState> {
    record Started(String run) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return new MigrationState(
                    run, state.tables(), state.checks(), state.answers(), state.lastCommandAt(), state.cutover());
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
            @Nullable Long maxBytesBilled)
            implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState before, Stamp stamp) {
            long request = stamp.number();
            MigrationState state =
                    before.answer(commandId, new MigrationState.Answer(request, keepUntil, null, false), stamp.at());
            Cutover cutover = state.cutover();
            return switch (action) {
                case START, SYNC -> state.want(tables, wants -> wants.withSync(request));
                case REPAIR ->
                    state.want(tables, wants -> wants.withSnapshot(request).withProof(request, true, 0));
                case RECONCILE ->
                    state.wantProofs(
                            tables, wants -> wants.withProof(request, full, requireNonNullElse(maxBytesBilled, 0L)));
                case CUTOVER_FREEZE -> aim(state, Phase.FROZEN, stamp);
                case CUTOVER_FINAL_DELTA -> aim(state, Phase.VERIFIED, stamp);
                case CUTOVER_RUN, CUTOVER_REPOINT -> aim(state, Phase.REPOINTED, stamp);
                case CUTOVER_ROLLBACK ->
                    state.with(cutover.turnBack("rolled back by command " + commandId, discardTargetWrites, stamp));
            };
        }

        private static MigrationState aim(MigrationState state, Phase goal, Stamp stamp) {
            Cutover aimed = state.cutover().with(new Cutover.Aim(goal, null, false));
            return aimed.phase() == Phase.READY
                    ? state.with(aimed.enter(Phase.CATCHING_UP, stamp))
                            .want(state.tables().keySet(), wants -> wants.withSync(stamp.number()))
                    : state.with(aimed);
        }
    }

    record CommandRejected(String commandId, Action action, Instant keepUntil, String reason, boolean fault)
            implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.answer(
                    commandId, new MigrationState.Answer(stamp.number(), keepUntil, reason, fault), stamp.at());
        }
    }

    record FreezeBegun(Duration limit, String freezeRole, Map<TableName, Access> captured) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover()
                    .with(Freeze.begin(stamp.at(), limit, freezeRole, captured))
                    .enter(Phase.FREEZING, stamp));
        }
    }

    /** The grants were read back, and no role but the freeze role can begin to write. */
    record WritersStopped(List<String> openTransactions) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover().change(freeze -> freeze.waitingFor(openTransactions)));
        }
    }

    /** The transactions that were open then have ended. */
    record Frozen() implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover().enter(Phase.FROZEN, stamp));
        }
    }

    record FinalDeltaBegun(Map<TableName, String> sourceMarks) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover()
                            .change(freeze -> freeze.withMarks(sourceMarks, Map.of()))
                            .enter(Phase.APPLYING_FINAL_DELTA, stamp))
                    .want(sourceMarks.keySet(), wants -> wants.withSync(stamp.number()));
        }
    }

    record FinalDeltaApplied(Map<TableName, Long> positions, Map<TableName, Long> targetMarks)
            implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover()
                            .change(freeze -> freeze.withMarks(freeze.sourceMarks(), targetMarks))
                            .enter(Phase.FINAL_DELTA_APPLIED, stamp))
                    .want(positions.keySet(), wants -> wants.withProof(stamp.number(), true, 0));
        }
    }

    record Verified(Map<TableName, Digest> digests) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover().enter(Phase.VERIFIED, stamp));
        }
    }

    record RepointBegun() implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover().enter(Phase.REPOINTING, stamp));
        }
    }

    record Repointed(String pointer) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover()
                    .change(freeze -> freeze.ended(requireNonNullElse(freeze.endedAt(), stamp.at())))
                    .enter(Phase.REPOINTED, stamp));
        }
    }

    /** Competes with {@link RepointBegun} for one place in the log, so only one of them happens. */
    record CutoverAborted(String reason) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover().turnBack(reason, false, stamp));
        }
    }

    /** @param discarded the tables whose targets have taken writes, and get a new snapshot */
    record Unpointed(List<TableName> discarded) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover().enter(Phase.THAWING, stamp))
                    .want(discarded, wants -> wants.withSnapshot(stamp.number()));
        }
    }

    /** BigQuery took a write while the pointer was being turned back, so it is turned forward again. */
    record RollbackAborted(String reason) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover()
                    .with(new Cutover.Aim(Phase.REPOINTED, reason, false))
                    .enter(Phase.REPOINTING, stamp));
        }
    }

    /** The grants were read back, and are as they were captured. */
    record Thawed() implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(
                    state.cutover().change(freeze -> freeze.ended(stamp.at())).enter(Phase.READY, stamp));
        }
    }

    record PhasesAnnounced(long upTo) implements MigrationEntry {
        @Override
        public MigrationState applyTo(MigrationState state, Stamp stamp) {
            return state.with(state.cutover().announced(upTo));
        }
    }
}
