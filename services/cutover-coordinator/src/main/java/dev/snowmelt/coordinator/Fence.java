package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Phase;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.cutover.SourceChange;
import dev.snowmelt.model.ports.SourceAccess;
import dev.snowmelt.model.state.MigrationState;
import java.util.List;
import java.util.UUID;

/**
 * A handler's permit to change the source. It is raised before the log is read, and whoever acts for a later phase
 * first lowers the permits of earlier ones. So a handler that stalls anywhere either sees that the log has moved, or
 * finds its permit gone in Snowflake itself.
 */
final class Fence implements AutoCloseable {
    private final SourceAccess access;
    private final String name;
    private final MigrationState state;

    private Fence(Scene scene, String name) {
        access = scene.source().access();
        this.name = name;
        access.raiseFence(name);
        state = scene.latest().state();
    }

    /** Throws a FENCED fault if the wave has left the scene's phase. */
    static Fence raise(Scene scene) {
        String prefix = Names.fences(requireNonNull(scene.state().run()));
        long entered = scene.cutover().entered();
        Fence fence = new Fence(scene, prefix + entered + "_" + Hashes.brief(UUID.randomUUID()));
        if (fence.state.wave(scene.name()).entered() != entered) {
            fence.close();
            throw new Fault(Fault.Kind.FENCED, "The cutover has moved on.");
        }
        fence.access.lowerFences(prefix, other -> {
            long phase = Long.parseLong(other.substring(prefix.length(), other.lastIndexOf('_')));
            return phase < entered && !fence.isUnderWay(phase);
        });
        return fence;
    }

    /** Another wave's freeze or thaw goes on undisturbed. */
    private boolean isUnderWay(long entered) {
        return state.waves().values().stream()
                .anyMatch(wave -> wave.entered() == entered && (wave.holdsSource() || wave.phase() == Phase.THAWING));
    }

    /** The log as it was once the fence stood. */
    MigrationState state() {
        return state;
    }

    void change(List<SourceChange> changes) {
        access.change(name, changes);
    }

    @Override
    public void close() {
        access.lowerFences(name, any -> true);
    }
}
