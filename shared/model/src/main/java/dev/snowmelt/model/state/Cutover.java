package dev.snowmelt.model.state;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Wave;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where one wave's cutover stands.
 *
 * @param entered the number of the entry that began this phase
 * @param tables the wave's, as they were when its cutover began
 * @param freeze of the attempt under way
 */
public record Cutover(
        Phase phase,
        Aim aim,
        long entered,
        Instant enteredAt,
        Set<TableName> tables,
        @Nullable Round round,
        @Nullable Freeze freeze,
        Handover handover,
        Past past,
        List<Notice> outbox) {
    static final Cutover NONE = new Cutover(
            Phase.READY,
            Aim.at(Phase.READY),
            0,
            Instant.EPOCH,
            Set.of(),
            null,
            null,
            Handover.NONE,
            Past.NONE,
            List.of());

    /**
     * The phase that the cutover is heading for.
     *
     * @param reason why it turned round
     * @param discarding a rollback may give up what BigQuery has taken since the repoint
     * @param rehearsal it takes the steps, and stops no writer and repoints nobody
     */
    public record Aim(
            Phase goal, @Nullable String reason, boolean discarding, boolean rehearsal, Map<String, String> overrides) {
        static Aim at(Phase goal) {
            return new Aim(goal, null, false, false, Map.of());
        }
    }

    /**
     * One pass at the tables that have changed since the pass before: a catch-up, or the final delta.
     *
     * @param request the entry that asked those tables for a sync and a proof
     * @param marks every table's, from before that sync
     */
    public record Round(
            int number, long request, Instant begunAt, Map<TableName, String> marks, Set<TableName> moved) {}

    /**
     * The target's side of a repoint.
     *
     * @param marks each target's last-modified time, as it was proved
     * @param direct the repoint follows on that proof with no command between
     * @param attempt the entry that names the jobs of this phase's attempt
     * @param forward the same for the last attempt at handing over, whose jobs an undo must outlast
     * @param trouble why this phase's last attempt failed
     * @param revokedAt when a rollback took the grants back
     * @param ticked the consumers that a person has repointed
     */
    public record Handover(
            Map<TableName, Long> marks,
            boolean direct,
            long attempt,
            long forward,
            TableState.@Nullable Trouble trouble,
            @Nullable Instant revokedAt,
            List<String> ticked) {
        static final Handover NONE = proved(Map.of(), false);

        static Handover proved(Map<TableName, Long> marks, boolean direct) {
            return new Handover(marks, direct, 0, 0, null, null, List.of());
        }

        Handover attempt(long entry, boolean isForward) {
            return new Handover(marks, direct, entry, isForward ? entry : forward, null, null, ticked);
        }

        Handover failed(String message, Entry.Stamp stamp, boolean isForward) {
            TableState.Trouble next =
                    new TableState.Trouble(message, trouble == null ? 1 : trouble.count() + 1, stamp.at());
            return new Handover(
                    marks, direct, stamp.number(), isForward ? stamp.number() : forward, next, null, ticked);
        }

        Handover revoked(Instant at) {
            return new Handover(marks, direct, attempt, forward, trouble, at, ticked);
        }

        Handover tick(String consumer) {
            return new Handover(marks, direct, attempt, forward, trouble, revokedAt, Immutable.plus(ticked, consumer));
        }
    }

    /**
     * What outlasts an attempt.
     *
     * @param sentAt when the last command was published. One from before that has been overtaken
     * @param thawed the last freeze that was undone
     */
    public record Past(
            Instant sentAt,
            @Nullable Freeze thawed,
            @Nullable Rehearsal rehearsal,
            @Nullable Instant decommissionedAt) {
        static final Past NONE = new Past(Instant.EPOCH, null, null, null);
    }

    public record Rehearsal(Instant at, long millis) {}

    /** An event that the log holds and Pub/Sub may not have yet. */
    public record Notice(
            long number,
            Phase phase,
            @Nullable Long frozenMillis,
            @Nullable String reason) {}

    public Phase goal() {
        return aim.goal();
    }

    public boolean isRehearsing() {
        return aim.rehearsal() && phase != Phase.READY;
    }

    /** Its phase, as people are told it. */
    public String label() {
        return isRehearsing() ? "rehearsing" : phase.label();
    }

    /** Why the repoint, or its undo, has not got through yet. */
    public TableState.@Nullable Trouble trouble() {
        return phase == Phase.REPOINTING || phase == Phase.UNPOINTING ? handover.trouble() : null;
    }

    /** The consumers that a person has yet to repoint. */
    public List<String> unticked(Wave wave) {
        return wave.consumers().stream()
                .filter(name -> !handover.ticked().contains(name))
                .toList();
    }

    /** Whether the log says that the source cannot be written. */
    public boolean holdsSource() {
        return !aim.rehearsal() && (phase.isTimed() || phase.isHandedOver());
    }

    /** A rehearsal is announced to nobody, since subscribers would take it for a freeze. */
    Cutover enter(Phase next, Entry.Stamp stamp) {
        Notice notice =
                new Notice(stamp.number(), next, freeze == null ? null : freeze.millisUntil(stamp.at()), aim.reason());
        boolean over = next == Phase.READY;
        return new Cutover(
                next,
                aim,
                stamp.number(),
                stamp.at(),
                tables,
                over ? null : round,
                over ? null : freeze,
                next == Phase.REPOINTING || next == Phase.UNPOINTING
                        ? handover.attempt(stamp.number(), next == Phase.REPOINTING)
                        : handover,
                over && freeze != null && !aim.rehearsal()
                        ? new Past(past.sentAt(), freeze, past.rehearsal(), past.decommissionedAt())
                        : past,
                aim.rehearsal() ? outbox : Immutable.plus(outbox, notice));
    }

    Cutover begin(Collection<TableName> members, Aim first, Entry.Stamp stamp) {
        return new Cutover(
                        phase,
                        first,
                        entered,
                        enteredAt,
                        new TreeSet<>(members),
                        null,
                        null,
                        Handover.NONE,
                        past,
                        outbox)
                .enter(Phase.CATCHING_UP, stamp);
    }

    /** Enters the first phase on the way back from this one. */
    Cutover turnBack(String why, boolean discarding, Entry.Stamp stamp) {
        Phase next = phase == Phase.CATCHING_UP || aim.rehearsal()
                ? Phase.READY
                : phase.isHandedOver() ? Phase.UNPOINTING : Phase.THAWING;
        return with(new Aim(Phase.READY, why, discarding, aim.rehearsal(), Map.of()))
                .enter(next, stamp);
    }

    Cutover nextRound(Map<TableName, String> marks, Collection<TableName> moved, Entry.Stamp stamp) {
        Round next = new Round(
                round == null ? 1 : round.number() + 1, stamp.number(), stamp.at(), marks, new TreeSet<>(moved));
        return new Cutover(phase, aim, entered, enteredAt, tables, next, freeze, handover, past, outbox);
    }

    Cutover with(Aim next) {
        return new Cutover(phase, next, entered, enteredAt, tables, round, freeze, handover, past, outbox);
    }

    Cutover with(Freeze next) {
        return new Cutover(phase, aim, entered, enteredAt, tables, round, next, handover, past, outbox);
    }

    Cutover with(Handover next) {
        return new Cutover(phase, aim, entered, enteredAt, tables, round, freeze, next, past, outbox);
    }

    Cutover with(Past next) {
        return new Cutover(phase, aim, entered, enteredAt, tables, round, freeze, handover, next, outbox);
    }

    Cutover change(UnaryOperator<Freeze> change) {
        return with(change.apply(requireNonNull(freeze)));
    }

    Cutover heard(@Nullable Instant sentAt) {
        return sentAt == null || sentAt.isBefore(past.sentAt())
                ? this
                : with(new Past(sentAt, past.thawed(), past.rehearsal(), past.decommissionedAt()));
    }

    Cutover announced(long upTo) {
        List<Notice> left =
                outbox.stream().filter(notice -> notice.number() > upTo).toList();
        return new Cutover(phase, aim, entered, enteredAt, tables, round, freeze, handover, past, left);
    }
}
