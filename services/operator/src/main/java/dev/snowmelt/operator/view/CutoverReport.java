package dev.snowmelt.operator.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.Freeze;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Context;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one wave's cutover stands.
 *
 * @param frozenMillis how long writes have been stopped, or were until the repoint or the thaw
 * @param predictedMillis how long the last rehearsal took over the same steps
 * @param trouble why a repoint or its undo has not got through yet
 * @param consumers those that a person has yet to repoint
 */
public record CutoverReport(
        @Nullable String wave,
        String phase,
        @Nullable Long frozenMillis,
        @Nullable Long predictedMillis,
        @Nullable Instant deadline,
        @Nullable String reason,
        @Nullable String trouble,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> consumers) {

    public static CutoverReport of(Context context, String wave, Cutover cutover) {
        Phase phase = cutover.phase();
        Freeze freeze = cutover.aim().rehearsal()
                ? null
                : phase == Phase.READY ? cutover.past().thawed() : cutover.freeze();
        Cutover.Rehearsal rehearsal = cutover.past().rehearsal();
        TableState.Trouble trouble = cutover.trouble();
        return new CutoverReport(
                Wave.label(wave),
                cutover.label(),
                freeze == null ? null : freeze.millisUntil(context.clock().instant()),
                rehearsal == null ? null : rehearsal.millis(),
                freeze != null && phase.isTimed() ? freeze.deadline() : null,
                cutover.aim().reason(),
                trouble == null ? null : trouble.message(),
                phase == Phase.REPOINTED
                        ? cutover.unticked(context.migration().cutover().waveOrDefault(wave))
                        : List.of());
    }

    boolean isNews() {
        return wave != null || !isIn(Phase.READY) || reason != null || predictedMillis != null;
    }

    public String sentence() {
        boolean ended = isIn(Phase.REPOINTED) || isIn(Phase.CLOSED) || isIn(Phase.UNPOINTING);
        return (wave == null ? "Cutover: " : "Wave " + wave + ": ") + phase + "."
                + (frozenMillis == null || isIn(Phase.READY)
                        ? ""
                        : (ended ? " The freeze lasted " : " Frozen for ") + Terminal.seconds(frozenMillis) + ".")
                + (predictedMillis == null || !isIn(Phase.READY)
                        ? ""
                        : " The last rehearsal predicts a freeze of " + Terminal.seconds(predictedMillis) + ".")
                + (deadline == null
                        ? ""
                        : " The source thaws by itself at " + deadline.truncatedTo(ChronoUnit.SECONDS) + ".")
                + (reason == null
                        ? ""
                        : " It turned round: " + reason + (reason.endsWith(".") || reason.endsWith(";") ? "" : "."))
                + (trouble == null
                        ? ""
                        : " " + trouble + " The source stays frozen, and the step is tried again until it works"
                                + (isIn(Phase.REPOINTING) ? " or you roll back." : "."))
                + (consumers.isEmpty() ? "" : " To repoint by hand, and tick: " + Words.list(consumers) + ".");
    }

    private boolean isIn(Phase other) {
        return phase.equals(other.label());
    }
}
