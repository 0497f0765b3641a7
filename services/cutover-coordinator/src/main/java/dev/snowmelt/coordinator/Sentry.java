package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.runtime.Context;
import java.time.Duration;
import java.util.List;
import java.util.logging.Logger;

/** What each tick checks: that the grants are as the log says, and that nothing has slipped through. */
final class Sentry {
    private static final Duration POINTER_OVERDUE = Duration.ofMinutes(2);

    private final Context context;
    private final Source source;

    Sentry(Context context, Source source) {
        this.context = context;
        this.source = source;
    }

    void patrol() {
        MigrationState state = read();
        Cutover cutover = state.cutover();
        if (cutover.phase() == Phase.REPOINTED) {
            List<TableName> written = Marks.moved(
                    requireNonNull(cutover.freeze()).sourceMarks(), new Marks(context, source, state).ofSource());
            if (!written.isEmpty()) {
                alert(
                        state,
                        "Snowflake has changed since the final delta, and BigQuery does not have those changes: "
                                + Words.list(written) + ". Find the writer, then carry its rows over or roll back.");
            }
        } else if (cutover.phase().isHandedOver()
                && context.clock().instant().isAfter(cutover.enteredAt().plus(POINTER_OVERDUE))) {
            alert(
                    state,
                    "The pointer is overdue, and the source stays frozen. Give the coordinator access to "
                            + new Pointer(context).uri() + ".");
        }
        enforceGrants();
    }

    /** Repeats until the log has stood still across one pass, since this pass may itself be the late one. */
    void enforceGrants() {
        MigrationState state = read();
        while (state.cutover().freeze() != null) {
            Cutover cutover = state.cutover();
            Freezer freezer = new Freezer(source, requireNonNull(cutover.freeze()), context.migration());
            if (cutover.phase().isTimed() || cutover.phase().isHandedOver()) {
                List<TableName> writable = freezer.freeze();
                if (!writable.isEmpty() && cutover.phase().isHandedOver()) {
                    alert(
                            state,
                            "These tables can be written in Snowflake again: " + Words.list(writable)
                                    + ". Remove their inherited write grants.");
                }
            } else if (cutover.phase() == Phase.THAWING) {
                freezer.thaw();
            } else {
                freezer.undoLateEffects(context.clock().instant());
            }
            state = read();
            if (state.cutover().entered() == cutover.entered()) {
                return;
            }
        }
    }

    private MigrationState read() {
        return context.journal().migration().read().state();
    }

    private void alert(MigrationState state, String message) {
        if (read().cutover().entered() == state.cutover().entered()) {
            Logger.getLogger(Sentry.class.getName()).severe(message);
            context.publish(
                    new Payload.CutoverAlert(message),
                    requireNonNull(state.run()),
                    state.cutover().entered(),
                    message);
        }
    }
}
