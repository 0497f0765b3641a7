package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.Freeze;
import dev.snowmelt.model.state.TableState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What each tick checks of a wave: that the source and the pointer are as the log says, and that nothing has slipped through. */
record Sentry(Scene scene, Pointer pointer) {
    private static final Duration REPOINT_OVERDUE = Duration.ofMinutes(2);

    /** Well past the longest that a block can run on in Snowflake once its fence is lowered. */
    private static final Duration LATE_EFFECTS = Duration.ofMinutes(15);

    static void undoLateEffects(Scene scene) {
        lastThawed(scene).ifPresent(freeze -> new Freezer(scene, freeze).undoLateEffects());
    }

    private static Optional<Freeze> lastThawed(Scene scene) {
        return Optional.ofNullable(scene.cutover().past().thawed())
                .filter(freeze ->
                        scene.now().isBefore(requireNonNull(freeze.endedAt()).plus(LATE_EFFECTS)));
    }

    void patrol() {
        Cutover cutover = scene.cutover();
        Phase phase = cutover.phase();
        if (phase == Phase.READY) {
            undoLateEffects(scene);
            lastThawed(scene).ifPresent(this::mendPointer);
        } else if (phase == Phase.REPOINTING || phase == Phase.UNPOINTING) {
            alertIfOverdue(cutover);
        } else if (cutover.holdsSource() && phase == cutover.goal() && phase != Phase.CLOSED) {
            List<String> open = new Freezer(scene, scene.freeze()).hold();
            if (!open.isEmpty()) {
                scene.alert("These can write or be written in Snowflake again: " + Words.list(open)
                        + ". Find out who gives their rights back.");
            }
            mendPointer(scene.freeze());
            List<TableName> written = phase == Phase.REPOINTED ? Marks.writtenSinceFinalDelta(scene) : List.of();
            if (!written.isEmpty()) {
                scene.alert(Marks.sourceWasWritten(written));
            }
        }
    }

    private void alertIfOverdue(Cutover cutover) {
        TableState.Trouble trouble = cutover.handover().trouble();
        Duration allowed = REPOINT_OVERDUE.plus(
                cutover.phase() == Phase.UNPOINTING ? scene.wave().handover().iamDelay() : Duration.ZERO);
        if (scene.now().isAfter(cutover.enteredAt().plus(allowed))) {
            scene.alert("The cutover is still " + cutover.phase().label() + ", and the source stays frozen."
                    + (trouble == null ? "" : " `snowmelt status` has the cause."));
        }
    }

    private void mendPointer(Freeze freeze) {
        pointer.mend(scene, Repointer.planOf(scene, freeze).pointer());
    }
}
