package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.CutoverSettings;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.CutoverEntry;
import dev.snowmelt.model.state.Freeze;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Context;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One wave as the log had it when a step began, with what the step can reach. */
record Scene(Context context, Source source, MigrationState state, String name) {
    Cutover cutover() {
        return state.wave(name);
    }

    CutoverSettings settings() {
        return context.migration().cutover();
    }

    Wave wave() {
        return settings().waveOrDefault(name);
    }

    @Nullable
    String label() {
        return Wave.label(name);
    }

    Freeze freeze() {
        return requireNonNull(cutover().freeze());
    }

    Set<TableName> tables() {
        return state.tablesOf(name, settings());
    }

    Instant now() {
        return context.clock().instant();
    }

    /** For all of them side by side. */
    <T> Map<TableName, T> each(Collection<TableName> tables, Function<TableName, T> task) {
        return Parallel.toMap(tables, settings().concurrency(), task);
    }

    List<TableName> where(Collection<TableName> tables, Predicate<TableName> test) {
        return List.copyOf(Maps.filterValues(each(tables, test::test), Boolean::booleanValue)
                .keySet());
    }

    Map<TableName, TableState> states(Collection<TableName> tables) {
        return each(tables, table -> context.journal().table(table).read().state());
    }

    /** For a condition that stays true once it is. */
    boolean allReached(Collection<TableName> tables, Predicate<TableState> condition) {
        return tables.stream().allMatch(table -> context.journal().table(table).hasReached(condition));
    }

    /** Tables that belong to the wave, and that its cutover does not have. */
    List<TableName> strays() {
        Set<TableName> known = tables();
        return source.catalog().list(context.migration()).stream()
                .filter(table -> !known.contains(table)
                        && state.phaseOf(table) == Phase.READY
                        && settings().waveOf(table).name().equals(name))
                .toList();
    }

    Scene latest() {
        return new Scene(context, source, context.journal().migration().read().state(), name);
    }

    boolean isInPhaseOf(Scene other) {
        return cutover().entered() == other.cutover().entered();
    }

    Next abort(String reason) {
        return new Next.Log(new CutoverEntry.CutoverAborted(label(), reason));
    }

    /** The same message in one phase is one event. If Pub/Sub is down, the cutover goes on without it. */
    void alert(String message) {
        if (latest().isInPhaseOf(this)) {
            Logger.getLogger(Scene.class.getName()).severe(message);
            try {
                context.publish(
                        new Payload.CutoverAlert(message, label()),
                        requireNonNull(state.run()),
                        cutover().entered(),
                        message);
            } catch (Fault fault) {
                Logger.getLogger(Scene.class.getName()).warning(fault.getMessage());
            }
        }
    }

    static <T> List<TableName> havingNamed(Map<TableName, T> values, BiPredicate<TableName, T> condition) {
        return List.copyOf(Maps.filterEntries(values, table -> condition.test(table.getKey(), table.getValue()))
                .keySet());
    }

    static <T> List<TableName> having(Map<TableName, T> values, Predicate<T> condition) {
        return List.copyOf(Maps.filterValues(values, condition::test).keySet());
    }
}
