package dev.snowmelt.operator.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Lists;
import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.coordinator.Briefing;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.eventlog.Journal;
import dev.snowmelt.eventlog.Stored;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.cutover.ChecklistLine;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.Sources;
import dev.snowmelt.model.state.CutoverEntry;
import dev.snowmelt.model.state.MigrationEntry;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.Order;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.runtime.CommandDesk;
import dev.snowmelt.runtime.Context;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A wave's timeline and checklist. */
final class Waves {
    private static final int ENTRIES_SHOWN = 300;

    private final Context context;
    private final Sources sources;
    private final LoadingCache<Long, Stored> entries;

    record Step(Instant at, String what, @Nullable String detail) {}

    /** @param logged it is the one that the freeze passed, and not a new reading */
    record Checklist(boolean logged, List<ChecklistLine> lines) {}

    Waves(Context context, Sources sources) {
        this.context = context;
        this.sources = sources;
        entries = CacheBuilder.newBuilder()
                .maximumSize(2 * ENTRIES_SHOWN)
                .build(CacheLoader.from(context.journal().migration()::entry));
    }

    List<Step> timeline(String wave) {
        return recent(wave).stream()
                .filter(stored -> !(Journal.migrationEntry(stored) instanceof CutoverEntry.PhasesAnnounced))
                .map(stored -> new Step(
                        stored.at(),
                        stored.data().has("action")
                                ? "command "
                                        + stored.data().get("action").asText().replace('.', ' ')
                                : stored.type().replace('-', ' '),
                        stored.data()
                                .path("reason")
                                .asText(stored.data().path("message").textValue())))
                .toList();
    }

    /** While the wave is ready this asks both warehouses, as {@code cutover check} does. */
    Checklist checklist(String wave) {
        if (context.journal().migration().read().state().wave(wave).phase() != Phase.READY) {
            return new Checklist(
                    true,
                    Lists.reverse(recent(wave)).stream()
                            .flatMap(stored -> Journal.migrationEntry(stored) instanceof CutoverEntry.FreezeBegun begun
                                    ? Stream.ofNullable(begun.checklist())
                                    : Stream.empty())
                            .findFirst()
                            .orElse(List.of()));
        }
        try (Source source = sources.fresh()) {
            return new Checklist(
                    false,
                    new Briefing(
                                    context,
                                    source,
                                    Payload.Command.ofWave(Action.CUTOVER_RUN, Instant.MAX, wave, Map.of(), false))
                            .checklist());
        } catch (CommandDesk.Rejection rejection) {
            throw new Refusal(requireNonNull(rejection.getMessage()));
        }
    }

    /** Up to where its phase began, and a little further: nightly runs must not push a cutover out of sight. */
    private List<Stored> recent(String wave) {
        Head<MigrationState> head = context.journal().migration().read();
        long entered = head.state().wave(wave).entered();
        long last = entered == 0 ? 0 : Math.min(head.number(), entered + ENTRIES_SHOWN / 3);
        return Parallel.map(
                        LongStream.rangeClosed(Math.max(1, last - ENTRIES_SHOWN), last)
                                .boxed()
                                .toList(),
                        Deployment.READ_WIDTH,
                        entries::getUnchecked)
                .stream()
                .filter(stored -> isOf(wave, Journal.migrationEntry(stored)))
                .toList();
    }

    private static boolean isOf(String wave, MigrationEntry entry) {
        if (entry instanceof MigrationEntry.CommandAccepted command
                && command.action().isCutover()) {
            return Objects.equals(
                    Wave.label(wave),
                    Wave.label(requireNonNullElse(
                            requireNonNullElse(command.order(), Order.PLAIN).wave(), Wave.DEFAULT)));
        }
        return entry instanceof CutoverEntry step && Objects.equals(Wave.label(wave), step.wave());
    }
}
