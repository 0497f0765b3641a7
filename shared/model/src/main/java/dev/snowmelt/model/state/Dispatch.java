package dev.snowmelt.model.state;

import dev.snowmelt.model.Service;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest scheduled report, on its way to its channels.
 *
 * @param triedAt when a handler last took it on
 * @param failure the last time that one did not reach a channel
 */
public record Dispatch(Instant due, Instant triedAt, List<String> sent, Watch.@Nullable Setback failure) {
    public static final Dispatch NONE = new Dispatch(Instant.EPOCH, Instant.EPOCH, List.of(), null);

    /** The entries of the reports' series. */
    public sealed interface Step extends Entry<Dispatch> {}

    public record ReportBegun(Instant due) implements Step {
        @Override
        public Dispatch applyTo(Dispatch state, Stamp stamp) {
            return new Dispatch(due, stamp.at(), due.equals(state.due) ? state.sent : List.of(), state.failure);
        }
    }

    public record ReportSent(String channel) implements Step {
        @Override
        public Dispatch applyTo(Dispatch state, Stamp stamp) {
            return new Dispatch(state.due, state.triedAt, Immutable.plus(state.sent, channel), state.failure);
        }
    }

    public record ReportFailed(String message) implements Step {
        @Override
        public Dispatch applyTo(Dispatch state, Stamp stamp) {
            return new Dispatch(
                    state.due, state.triedAt, state.sent, new Watch.Setback(stamp.at(), Service.RECONCILER, message));
        }
    }
}
