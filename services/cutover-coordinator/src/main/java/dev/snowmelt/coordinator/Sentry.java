package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.Freeze;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.logging.Logger;

/** What each tick checks of a wave: that the source and the pointer are as the log says, and that nothing has slipped through. */
record Sentry(Scene scene, Pointer pointer) {
    private static final Duration REPOINT_OVERDUE = Duration.ofMinutes(2);

    /** Well past the longest that a block can run on in Snowflake once its fence is lowered. */
    private static final Duration LATE_EFFECTS = Duration.ofMinutes(15);

    static void undoLateEffects(Scene scene) {
        lastThawed(scene).ifPresent(freeze -> new Freezer(scene, freeze).undoLateEffects());
    }

    /** What Snowflake has taken since the final delta, and BigQuery lacks. */
    static Optional<String> slipped(Scene scene) {
        List<TableName> written = Marks.writtenSinceFinalDelta(scene);
        if (!written.isEmpty()) {
            return Optional.of("Snowflake has changed since the final delta, and BigQuery does not have those changes: "
                    + Words.list(written)
                    + ". Find the writer. Then roll back, or carry its rows over and list the table under `except`.");
        }
        return Optional.of(scene.strays())
                .filter(strays -> !strays.isEmpty())
                .map(
                        strays -> "Snowflake has new tables in this wave, which are not copied: " + Words.list(strays)
                                + ". Find who makes them. Then give them a wave of their own, above this one, or list them under `except`.");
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
            watch(() -> undoLateEffects(scene));
            watch(() -> lastThawed(scene).ifPresent(this::mendPointer));
        } else if (cutover.holdsSource()
                && phase != Phase.CLOSED
                && (phase == cutover.goal() || phase.isHandedOver())) {
            watch(this::hold);
            watch(() -> mendPointer(scene.freeze()));
            if (phase.isHandedOver()) {
                watch(() -> slipped(scene).ifPresent(scene::alert));
                alertIfOverdue(cutover);
            }
        }
    }

    /** One look that fails keeps no other from being taken. */
    private void watch(Runnable look) {
        try {
            look.run();
        } catch (Fault fault) {
            if (fault.is(Fault.Kind.DENIED, Fault.Kind.MISSING)) {
                scene.alert("The source cannot be held or watched. Give our role back what `snowmelt plan` prints.");
            }
            Logger.getLogger(Sentry.class.getName())
                    .warning("Wave " + scene.name() + " is looked at again on the next tick. " + fault.getMessage());
        }
    }

    private void hold() {
        List<String> open = new Freezer(scene, scene.freeze()).hold();
        if (!open.isEmpty()) {
            scene.alert(
                    "These cannot be frozen again: " + Words.list(open) + ". Find out who gives their rights back.");
        }
    }

    private void alertIfOverdue(Cutover cutover) {
        Duration allowed = REPOINT_OVERDUE.plus(
                cutover.phase() == Phase.UNPOINTING ? scene.wave().handover().iamDelay() : Duration.ZERO);
        if (cutover.phase() != cutover.goal()
                && scene.now().isAfter(cutover.enteredAt().plus(allowed))) {
            scene.alert("The cutover is still " + cutover.phase().label()
                    + ", and the source stays frozen. See `snowmelt status`.");
        }
    }

    private void mendPointer(Freeze freeze) {
        pointer.mend(scene, Repointer.planOf(scene, freeze).pointer());
    }
}
