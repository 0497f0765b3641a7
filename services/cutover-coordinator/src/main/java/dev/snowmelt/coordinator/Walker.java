package dev.snowmelt.coordinator;

import dev.snowmelt.contracts.Payload;
import dev.snowmelt.eventlog.Conflict;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.Sources;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.CutoverEntry;
import dev.snowmelt.model.state.MigrationEntry;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Shift;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.logging.Logger;

/** Walks one wave's cutover towards the phase that its last command asked for. */
final class Walker {
    private static final Duration RUN_LIMIT = Duration.ofMinutes(2);

    private final Context context;
    private final Sources sources;
    private final Pointer pointer;
    private final Notices notices;
    private final String wave;
    private final Shift walking = new Shift();
    private final Shift patrolling = new Shift();

    /** The log says the same only once the cutover rests, which spares the freeze an entry for each phase. */
    private volatile long publishedUpTo;

    private volatile long toldUpTo;

    Walker(Context context, Sources sources, Pointer pointer, Notices notices, String wave) {
        this.context = context;
        this.sources = sources;
        this.pointer = pointer;
        this.notices = notices;
        this.wave = wave;
    }

    /** The deadline is kept also while another thread is stalled in a step. */
    void tick(Cutover cutover) {
        try {
            if (Steps.isOverdue(cutover, now())) {
                stepUntilRest();
            } else {
                walk();
            }
        } finally {
            patrol();
        }
    }

    void walk() {
        walking.run(context.clock(), this::stepUntilRest);
    }

    private void patrol() {
        patrolling.run(context.clock(), () -> {
            try (Source source = sources.fresh()) {
                new Sentry(new Scene(context, source, log().read().state(), wave), pointer).patrol();
            }
            return false;
        });
    }

    /** False if it is left to a continuation. */
    private boolean stepUntilRest() {
        Instant limit = now().plus(RUN_LIMIT);
        while (step()) {
            if (now().isAfter(limit)) {
                context.publish(new Payload.WorkPending(Service.CUTOVER_COORDINATOR.label(), List.of()));
                return false;
            }
        }
        return true;
    }

    /** Whether there may be another step to take now. */
    private boolean step() {
        walking.goOn(now());
        Head<MigrationState> head = log().read();
        try (Source source = sources.fresh()) {
            Scene scene = new Scene(context, source, head.state(), wave);
            Next next = announce(scene) ? Next.Wait.FOR_EVENT : new Steps(scene, pointer, notices).next();
            if (next == Next.Wait.FOR_EVENT
                    && scene.cutover().outbox().stream().anyMatch(notice -> notice.number() <= publishedUpTo)) {
                next = new Next.Log(new CutoverEntry.PhasesAnnounced(scene.label(), publishedUpTo));
            }
            if (next instanceof Next.Log done) {
                append(head, done.entry());
            }
            return next != Next.Wait.FOR_EVENT;
        }
    }

    /** A phase is in the log before it is published. Gives whether people were told, which the log should then say at once. */
    private boolean announce(Scene scene) {
        boolean told = false;
        boolean publishing = true;
        for (Cutover.Notice notice : scene.cutover().outbox()) {
            if (publishing && notice.number() > publishedUpTo) {
                publishing = notices.publish(scene, notice);
                publishedUpTo = publishing ? notice.number() : publishedUpTo;
            }
            if (notice.number() > toldUpTo) {
                toldUpTo = notice.number();
                told |= notices.tellPeople(scene, notice);
            }
        }
        return told && publishing;
    }

    /** Other waves and commands share the series. An entry is dropped only if its own wave has moved. */
    private void append(Head<MigrationState> decidedAt, CutoverEntry entry) {
        for (Head<MigrationState> head = decidedAt;
                head.state().wave(wave).equals(decidedAt.state().wave(wave));
                head = log().read()) {
            try {
                wake(log().append(head, entry));
                return;
            } catch (Conflict e) {
                // Look at what came between.
            }
        }
    }

    /** A tick does the same, if this is lost. */
    private void wake(Head<MigrationState> head) {
        MigrationState state = head.state();
        try {
            context.wake(
                    Service.UNLOAD_ORCHESTRATOR, Scene.having(state.tables(), wants -> wants.sync() == head.number()));
            context.wake(Service.RECONCILER, Scene.having(state.checks(), wants -> wants.proof() == head.number()));
        } catch (Fault fault) {
            Logger.getLogger(Walker.class.getName()).warning(fault.getMessage());
        }
    }

    private Series<MigrationState, MigrationEntry> log() {
        return context.journal().migration();
    }

    private Instant now() {
        return context.clock().instant();
    }
}
