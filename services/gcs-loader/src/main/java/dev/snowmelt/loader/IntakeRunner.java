package dev.snowmelt.loader;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.eventlog.Conflict;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.intake.IntakePlan;
import dev.snowmelt.model.ports.TargetLoads;
import dev.snowmelt.model.state.ArrivalEntry;
import dev.snowmelt.model.state.Arrivals;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Shift;
import dev.snowmelt.runtime.Tray;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** Works one intake's files off in rounds. The first file starts one at once, and those that follow wait for the next. */
final class IntakeRunner {
    private static final Duration RUN_LIMIT = Duration.ofMinutes(2);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);
    private static final Duration PLAN_LASTS = Duration.ofSeconds(5);

    /** In units of the intake's lag: an hour by default. */
    private static final int LAGS_BETWEEN_SWEEPS = 60;

    private final Context context;
    private final Series<Arrivals, ArrivalEntry> log;
    private final Shift working = new Shift();
    private final LoadingCache<Intake, IntakePlan> plans;
    private volatile Instant nextSweep = Instant.EPOCH;

    IntakeRunner(Context context, String name) {
        this.context = context;
        log = context.journal().intake(name);
        plans = CacheBuilder.newBuilder()
                .expireAfterWrite(PLAN_LASTS)
                .build(CacheLoader.from(context.target().intakes()::plan));
    }

    void onFile(Intake intake, String name, long generation) {
        try {
            receiving(intake).receive(name, generation);
        } catch (Fault fault) {
            if (!fault.isLasting()) {
                throw fault;
            }
            // No redelivery would cure it. The next sweep meets it again, and logs it.
            nextSweep = Instant.EPOCH;
        }
        work(intake, false);
    }

    void work(Intake intake, boolean ticking) {
        Instant limit = now().plus(RUN_LIMIT);
        working.run(context.clock(), () -> {
            while (step(intake, ticking)) {
                working.goOn(now());
                if (now().isAfter(limit)) {
                    context.publish(new Payload.WorkPending(Service.GCS_LOADER.label(), List.of()));
                    return false;
                }
            }
            return true;
        });
    }

    /** Whether there may be another step to take now. A fault of one intake is logged, and holds up no other. */
    private boolean step(Intake intake, boolean ticking) {
        Head<Arrivals> head = log.read();
        TableState.Trouble trouble = head.state().trouble();
        Duration pause = trouble == null ? Duration.ZERO : Duration.between(now(), trouble.retryAt());
        if (pause.compareTo(LONGEST_PAUSE) > 0) {
            return false;
        }
        Polling.sleep(pause);
        try {
            try {
                return head.state().groups().isEmpty() ? betweenRounds(intake, head, ticking) : load(intake, head);
            } catch (Fault | Refusal e) {
                log.append(head, new ArrivalEntry.IntakeTroubled(requireNonNull(e.getMessage()), false));
                return true;
            }
        } catch (Conflict e) {
            return true;
        }
    }

    private boolean load(Intake intake, Head<Arrivals> head) {
        GroupLoad group = new GroupLoad(receiving(intake), head.state());
        group.attempt().ifPresent(entry -> {
            log.append(head, entry);
            group.cleanUp(entry);
        });
        return true;
    }

    private boolean betweenRounds(Intake intake, Head<Arrivals> head, boolean ticking) {
        Arrivals state = head.state();
        Optional<ArrivalEntry> next;
        if (state.run() == null) {
            next = Optional.of(new ArrivalEntry.IntakeStarted(UUID.randomUUID().toString()));
        } else if (!state.replaying().isEmpty()) {
            plans.invalidateAll();
            Parallel.each(
                    state.replaying(),
                    context.migration().concurrency(),
                    file -> receiving(intake).receive(file.name(), file.generation()));
            next = Optional.of(new ArrivalEntry.FilesRetaken(
                    state.replaying().stream().map(Arrivals.Rejected::id).toList()));
        } else {
            next = sweep(intake, state, ticking)
                    .or(() -> now().isBefore(state.roundAt().plus(intake.lag()))
                            ? Optional.empty()
                            : round(intake, state));
        }
        next.ifPresent(entry -> log.append(head, entry));
        return next.isPresent();
    }

    private Optional<ArrivalEntry> sweep(Intake intake, Arrivals state, boolean ticking) {
        if (!ticking || now().isBefore(nextSweep)) {
            return Optional.empty();
        }
        Optional<Instant> upTo = receiving(intake).sweep(state.sweptUpTo());
        dropLeftovers(intake, state);
        nextSweep = now().plus(intake.lag().multipliedBy(LAGS_BETWEEN_SWEEPS));
        return upTo.map(ArrivalEntry.PrefixSwept::new);
    }

    /** The staging tables that a crash has left, of positions that have been passed. */
    private void dropLeftovers(Intake intake, Arrivals state) {
        if (state.position() > 0) {
            String key = Names.ofIntake(context.migration(), requireNonNull(state.run()), intake.name())
                    .key();
            context.target()
                    .applies()
                    .dropStaging(context.target().tables().workTables().stream()
                            .filter(name -> Names.purposeOf(name)
                                    .filter(purpose -> purpose.key().equals(key) && purpose.number() < state.position())
                                    .isPresent())
                            .toList());
        }
    }

    /** A round with no file only ends a trouble. A file that waits under two shapes, as the table has changed, is taken once. */
    private Optional<ArrivalEntry> round(Intake intake, Arrivals state) {
        Tray tray = new Tray(context, intake);
        Set<String> ids = new HashSet<>();
        Map<String, List<String>> byShape = new TreeMap<>();
        Parallel.toMap(tray.waiting(TargetLoads.MAX_FILES), context.migration().concurrency(), file -> {
                    String id = Arrivals.idOf(file);
                    // A handler that wakes late may remove a copy only if no replay can want it.
                    boolean done = tray.isDone(id);
                    if (done) {
                        tray.remove(file);
                    }
                    return !done && !state.aside().containsKey(id);
                })
                .forEach((file, due) -> {
                    if (due && ids.add(Arrivals.idOf(file))) {
                        byShape.computeIfAbsent(file.substring(0, file.indexOf('/')), shape -> new ArrayList<>())
                                .add(file);
                    }
                });
        return byShape.isEmpty() && state.trouble() == null
                ? Optional.empty()
                : Optional.of(new ArrivalEntry.FilesTaken(List.copyOf(byShape.values())));
    }

    private Receiving receiving(Intake intake) {
        return new Receiving(context, intake, () -> {
            try {
                return plans.getUnchecked(intake);
            } catch (UncheckedExecutionException e) {
                // A table that is missing or does not fit is no fault of a file.
                throw e.getCause() instanceof Refusal refusal
                        ? new Fault(Fault.Kind.MISSING, refusal.getMessage())
                        : (RuntimeException) requireNonNull(e.getCause());
            }
        });
    }

    private Instant now() {
        return context.clock().instant();
    }
}
