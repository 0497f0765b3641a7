package dev.snowmelt.model.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.cutover.ChecklistLine;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.cutover.Repoint;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The entries of a wave's cutover, in the order in which it meets them. The default wave's have no {@code wave}. */
public sealed interface CutoverEntry extends MigrationEntry {
    @Nullable
    String wave();

    Cutover advance(Cutover cutover, Stamp stamp);

    /** What it asks of tables and checks. */
    default MigrationState ask(MigrationState state, long request) {
        return state;
    }

    @Override
    default MigrationState applyTo(MigrationState state, Stamp stamp) {
        return ask(state.change(wave(), cutover -> advance(cutover, stamp)), stamp.number());
    }

    /**
     * A pass while the source still takes writes.
     *
     * @param scanning the proofs must scan the targets, as they must once before the freeze
     */
    record CatchUpBegun(
            @Nullable String wave,
            Map<TableName, String> sourceMarks,
            List<TableName> moved,
            List<TableName> checks,
            boolean scanning)
            implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.nextRound(sourceMarks, moved, stamp);
        }

        @Override
        public MigrationState ask(MigrationState state, long request) {
            return state.want(moved, wants -> wants.withSync(request).withCutoverProof(request, scanning))
                    .wantProofs(checks, wants -> wants.withCutoverProof(request, false));
        }
    }

    record FreezeBegun(
            @Nullable String wave,
            Duration limit,
            String freezeRole,
            Map<TableName, Access> captured,
            @Nullable List<Feeder> feeders,
            @Nullable Repoint repoint,
            @Nullable String script,
            @Nullable List<ChecklistLine> checklist)
            implements CutoverEntry {
        public Freeze at(Instant start) {
            return new Freeze(
                    start,
                    start.plus(limit),
                    freezeRole,
                    captured,
                    requireNonNullElse(feeders, List.of()),
                    repoint,
                    script,
                    null,
                    0,
                    null,
                    null);
        }

        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.with(at(stamp.at())).enter(Phase.FREEZING, stamp);
        }
    }

    /** The tables that no task drains into are frozen. The drain waits for these transactions, which may still write to them. */
    record InputsFrozen(@Nullable String wave, List<String> openTransactions) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.change(freeze -> freeze.draining(openTransactions, 0));
        }
    }

    /** These task graphs were run once more, to consume what their streams still held. */
    record Drained(@Nullable String wave, List<TableName> tasks) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.change(freeze -> freeze.draining(List.of(), freeze.drains() + 1));
        }
    }

    /** Grants were read back, the feeders are stopped, and no role but the freeze role can begin to write. */
    record WritersStopped(@Nullable String wave, List<String> openTransactions) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.change(freeze -> freeze.waitingFor(openTransactions));
        }
    }

    /** The transactions that were open then have ended. */
    record Frozen(@Nullable String wave) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.enter(Phase.FROZEN, stamp);
        }
    }

    /** @param moved the tables that need it; null for all */
    record FinalDeltaBegun(
            @Nullable String wave,
            Map<TableName, String> sourceMarks,
            @Nullable List<TableName> moved) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.nextRound(sourceMarks, tables(), stamp).enter(Phase.APPLYING_FINAL_DELTA, stamp);
        }

        @Override
        public MigrationState ask(MigrationState state, long request) {
            return state.want(tables(), wants -> wants.withSync(request).withCutoverProof(request, false));
        }

        private Collection<TableName> tables() {
            return moved == null ? sourceMarks.keySet() : moved;
        }
    }

    /** @param targetMarks only in logs whose {@link Verified} lacks them */
    record FinalDeltaApplied(
            @Nullable String wave,
            Map<TableName, Long> positions,
            @Nullable Map<TableName, Long> targetMarks,
            @Nullable List<TableName> smokeTests)
            implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.with(Cutover.Handover.proved(requireNonNullElse(targetMarks, Map.of()), false))
                    .enter(Phase.FINAL_DELTA_APPLIED, stamp);
        }

        @Override
        public MigrationState ask(MigrationState state, long request) {
            return state.wantProofs(
                    requireNonNullElse(smokeTests, List.of()), wants -> wants.withCutoverProof(request, false));
        }
    }

    /** The last entry of a table's or a check's series, which ties that series to this one. */
    record Anchor(long number, String hash) {}

    /** Every proof stands, and neither side has moved. */
    record Verified(
            @Nullable String wave,
            Map<TableName, Digest> digests,
            @Nullable Map<TableName, Long> targetMarks,
            @Nullable Map<TableName, Anchor> anchors)
            implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.with(Cutover.Handover.proved(
                            requireNonNullElse(targetMarks, cutover.handover().marks()),
                            cutover.goal() == Phase.REPOINTED))
                    .enter(Phase.VERIFIED, stamp);
        }
    }

    record Rehearsed(@Nullable String wave) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            Cutover.Past past = cutover.past();
            Cutover.Rehearsal rehearsal = new Cutover.Rehearsal(
                    stamp.at(), requireNonNull(cutover.freeze()).millisUntil(stamp.at()));
            return cutover.with(new Cutover.Past(past.sentAt(), past.thawed(), rehearsal, past.decommissionedAt()))
                    .with(new Cutover.Aim(Phase.READY, null, false, true, Map.of()))
                    .enter(Phase.READY, stamp);
        }
    }

    record RepointBegun(@Nullable String wave) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.enter(Phase.REPOINTING, stamp);
        }
    }

    /** An attempt at a repoint or its undo has failed, and all its jobs have ended. The next gets new ids. */
    record HandoverFailed(@Nullable String wave, String message) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.with(cutover.handover().failed(message, stamp, cutover.phase() == Phase.REPOINTING));
        }
    }

    record Repointed(@Nullable String wave, String pointer) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.change(freeze -> freeze.ended(requireNonNullElse(freeze.endedAt(), stamp.at())))
                    .enter(Phase.REPOINTED, stamp);
        }
    }

    /** Competes with {@link RepointBegun} for one place in the log, so only one of them happens. */
    record CutoverAborted(@Nullable String wave, String reason) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.turnBack(reason, false, stamp);
        }
    }

    /** The repoint's actions are undone, and its grants were read back as gone. */
    record HandoverUndone(@Nullable String wave) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.with(cutover.handover().revoked(stamp.at()));
        }
    }

    /** @param discarded the tables whose targets have taken writes, and are mended */
    record Unpointed(@Nullable String wave, List<TableName> discarded) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.enter(Phase.THAWING, stamp);
        }

        @Override
        public MigrationState ask(MigrationState state, long request) {
            return state.want(discarded, wants -> wants.withSnapshot(request));
        }
    }

    /** BigQuery took a write while applications were being turned back, so they are turned forward again. */
    record RollbackAborted(@Nullable String wave, String reason) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.with(new Cutover.Aim(Phase.REPOINTED, reason, false, false, Map.of()))
                    .enter(Phase.REPOINTING, stamp);
        }
    }

    /** Grants and feeders were read back, and are as they were captured. */
    record Thawed(@Nullable String wave) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.change(freeze -> freeze.ended(stamp.at())).enter(Phase.READY, stamp);
        }
    }

    /** Our streams, files and work tables for the wave are removed. */
    record Decommissioned(@Nullable String wave) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            Cutover.Past past = cutover.past();
            return cutover.with(new Cutover.Past(past.sentAt(), past.thawed(), past.rehearsal(), stamp.at()));
        }
    }

    record PhasesAnnounced(@Nullable String wave, long upTo) implements CutoverEntry {
        @Override
        public Cutover advance(Cutover cutover, Stamp stamp) {
            return cutover.announced(upTo);
        }
    }
}
