package dev.snowmelt.coordinator;

import com.google.common.collect.Maps;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.ports.Courier;
import dev.snowmelt.model.ports.SecretVersions;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.Sources;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.Freeze;
import dev.snowmelt.runtime.CommandDesk;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Handler;
import dev.snowmelt.runtime.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Answers the cutover commands, and has each wave walked on its own. */
public final class Coordinator implements Handler {
    private static final Service SERVICE = Service.CUTOVER_COORDINATOR;

    private final Context context;
    private final Sources sources;
    private final Function<String, Walker> walkerOf;

    public Coordinator(Context context, Sources sources, Courier courier, SecretVersions secrets) {
        this.context = context;
        this.sources = sources;
        Map<String, Walker> walkers = new ConcurrentHashMap<>();
        walkerOf = wave -> walkers.computeIfAbsent(
                wave, name -> new Walker(context, sources, new Pointer(secrets), new Notices(courier), name));
    }

    @Override
    public void onEvent(Event event) {
        Optional<Payload.Command> command = CommandDesk.commandFor(SERVICE, event);
        Payload data = event.data();
        if (command.isPresent()) {
            try (Source source = sources.fresh()) {
                new CommandDesk(context)
                        .answer(
                                event.id(),
                                command.get(),
                                state -> Admission.of(context, source, state, command.get(), event.publishedAt())
                                        .decide());
            }
        }
        if (data instanceof Payload.Tick) {
            context.journal().migration().read().state().waves().forEach(this::measure);
            eachWave(cutover -> true, (walker, cutover) -> walker.tick(cutover));
        } else if (command.isPresent()
                || (data instanceof Payload.OfTable && !(data instanceof Payload.BatchLoaded))
                || (data instanceof Payload.WorkPending pending
                        && pending.service().equals(SERVICE.label()))) {
            eachWave(
                    cutover -> cutover.phase() != cutover.goal()
                            || !cutover.outbox().isEmpty(),
                    (walker, cutover) -> walker.walk());
        }
    }

    private void measure(String wave, Cutover cutover) {
        Freeze freeze = cutover.freeze();
        Instant now = context.clock().instant();
        if (freeze != null && cutover.holdsSource() && freeze.endedAt() == null) {
            Metric.FROZEN_SECONDS.record(wave, freeze.millisUntil(now) / 1000);
            Metric.FREEZE_SECONDS_LEFT.record(
                    wave, Math.max(0, Duration.between(now, freeze.deadline()).toSeconds()));
        }
    }

    private void eachWave(Predicate<Cutover> which, BiConsumer<Walker, Cutover> task) {
        Map<String, Cutover> waves =
                Maps.filterValues(context.journal().migration().read().state().waves(), which::test);
        Parallel.each(
                waves.entrySet(), waves.size(), wave -> task.accept(walkerOf.apply(wave.getKey()), wave.getValue()));
    }
}
