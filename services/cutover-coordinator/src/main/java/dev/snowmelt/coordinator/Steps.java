package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.CutoverEntry;
import java.time.Instant;
import java.util.List;

/**
 * Chooses the cutover's next step. Each does what its phase calls for and gives the entry that ends the phase. A step
 * can be repeated, and its entry is refused if the wave has moved meanwhile.
 */
record Steps(Scene scene, Pointer pointer, Notices notices) {
    static boolean isOverdue(Cutover cutover, Instant now) {
        return cutover.phase().isTimed()
                && now.isAfter(requireNonNull(cutover.freeze()).deadline());
    }

    Next next() {
        Cutover cutover = scene.cutover();
        if (isOverdue(cutover, scene.now())) {
            return scene.abort("The freeze passed its deadline while "
                    + cutover.phase().label() + ". Try again, or raise `cutover.deadline`.");
        }
        if (cutover.phase() == cutover.goal()) {
            return Next.Wait.FOR_EVENT;
        }
        try {
            return take(cutover.phase());
        } catch (Fault fault) {
            if (fault.is(Fault.Kind.FENCED)) {
                return Next.Wait.AGAIN;
            }
            if (cutover.phase() == Phase.CATCHING_UP || (cutover.phase().isTimed() && fault.isLasting())) {
                return scene.abort(fault.getMessage());
            }
            throw fault;
        } catch (Refusal refusal) {
            return scene.abort(refusal.getMessage());
        }
    }

    private Next take(Phase phase) {
        FinalDelta delta = new FinalDelta(scene);
        Repointer repointer = new Repointer(scene, pointer, notices);
        return switch (phase) {
            case CATCHING_UP -> new CatchUp(scene, pointer).step();
            case FREEZING -> new Freezing(scene).step();
            case FROZEN -> delta.begin();
            case APPLYING_FINAL_DELTA -> delta.awaitBatches();
            case FINAL_DELTA_APPLIED -> delta.awaitProofs();
            case VERIFIED -> scene.cutover().isRehearsing() ? repointer.rehearse() : delta.confirm();
            case REPOINTING -> repointer.repoint();
            case UNPOINTING -> repointer.unpoint();
            case THAWING -> thaw();
            case READY, REPOINTED, CLOSED -> Next.Wait.FOR_EVENT;
        };
    }

    private Next thaw() {
        List<String> frozen;
        try (Fence fence = Fence.raise(scene)) {
            frozen = new Freezer(scene, scene.freeze()).thaw(fence);
        }
        if (frozen.isEmpty()) {
            return new Next.Log(new CutoverEntry.Thawed(scene.label()));
        }
        if (!scene.latest().isInPhaseOf(scene)) {
            return Next.Wait.AGAIN;
        }
        String message = "These could not be thawed, and are tried again: " + Words.list(frozen)
                + ". `snowmelt cutover thaw-script` prints the statements that do it by hand.";
        scene.alert(message);
        throw new Fault(Fault.Kind.TRANSIENT, message);
    }
}
