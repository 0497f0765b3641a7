package dev.snowmelt.loader;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Payload;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.intake.FileShape;
import dev.snowmelt.model.intake.IntakePlan;
import dev.snowmelt.model.ports.FileStore;
import dev.snowmelt.model.ports.TargetIntakes;
import dev.snowmelt.model.ports.TargetTables;
import dev.snowmelt.model.state.ArrivalEntry;
import dev.snowmelt.model.state.Arrivals;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Tray;
import dev.snowmelt.runtime.Turn;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One attempt at a round's first group of files: load, apply, and the entry that says how it ended. */
final class GroupLoad {
    /** Bounds the jobs that a round spends on looking for bad files. */
    private static final int MOST_SPLITS = 250;

    private final Context context;
    private final Receiving receiving;
    private final Tray tray;
    private final Arrivals state;
    private final List<String> files;
    private final Names names;
    private final String stagingTable;

    GroupLoad(Receiving receiving, Arrivals state) {
        this.receiving = receiving;
        this.state = state;
        context = receiving.context();
        tray = new Tray(context, receiving.intake());
        files = state.groups().get(0);
        names = Names.ofIntake(
                context.migration(),
                requireNonNull(state.run()),
                receiving.intake().name());
        stagingTable =
                names.stagingTables(state.position(), (int) state.attempt(), 1).get(0);
    }

    /** Empty while a job runs. */
    Optional<ArrivalEntry> attempt() {
        IntakePlan plan = receiving.plan().get();
        if (files.get(0).startsWith(Tray.UNREADABLE)) {
            return Optional.of(setAside(file -> causeOf(file, plan)));
        }
        context.target().intakes().prepare(names, plan, state.position());
        try {
            return loadAndApply(plan);
        } catch (Refusal refusal) {
            return failed(refusal.getMessage(), true);
        } catch (Fault fault) {
            if (!fault.hasEnded()) {
                throw fault;
            }
            return fault.is(Fault.Kind.INVALID)
                    ? failed(
                            "BigQuery cannot read it: a row has too few or too many cells, a line is not JSON, or a value is out of range. "
                                    + fault.getMessage(),
                            true)
                    : failed(fault.getMessage(), false);
        }
    }

    /** Once the entry is in the log. What a crash leaves is met again by the next round. */
    void cleanUp(ArrivalEntry entry) {
        context.target().applies().dropStaging(List.of(stagingTable));
        if (entry instanceof ArrivalEntry.FilesApplied applied) {
            context.publish(
                    new Payload.FilesApplied(receiving.intake().name(), files.size(), applied.rows()),
                    names.key(),
                    state.position());
        }
        if (entry instanceof ArrivalEntry.FilesApplied || entry instanceof ArrivalEntry.FilesSetAside) {
            Parallel.each(files, context.migration().concurrency(), tray::remove);
        }
    }

    private Optional<ArrivalEntry> loadAndApply(IntakePlan plan) {
        FileShape shape = tray.describe(files.get(0))
                .flatMap(file -> new FileHead(context.files(), file, plan).shape())
                .orElseThrow(() -> new Refusal(
                        "Its copy in the staging bucket was deleted. Check that bucket's lifecycle rules."));
        TargetIntakes target = context.target().intakes();
        TargetIntakes.Group group = new TargetIntakes.Group(names, plan, shape, stagingTable, state.position());
        return target.load(job("load"), group, files.stream().map(tray::uri).toList(), Turn.PATIENCE)
                .flatMap(loaded -> target.apply(job("apply"), group, Turn.PATIENCE))
                .map(this::applied);
    }

    /** The marks come before the entry, so that no later round takes these files again. */
    private ArrivalEntry applied(long rows) {
        Parallel.each(files, context.migration().concurrency(), file -> tray.markDone(Arrivals.idOf(file)));
        return new ArrivalEntry.FilesApplied(job("apply"), rows);
    }

    /**
     * The attempt's transaction may have committed although its job failed, or may be running for a handler that met
     * no fault. So its id is spent, and then the position says what has happened.
     */
    private Optional<ArrivalEntry> failed(String message, boolean ofFiles) {
        if (!context.target().applies().spend(job("apply"), Turn.PATIENCE)) {
            return Optional.empty();
        }
        if (context.target().applies().position(names) > state.position()) {
            return Optional.of(applied(context.target()
                    .tables()
                    .describe(names.work(stagingTable))
                    .map(TargetTables.Description::rows)
                    .orElse(0L)));
        }
        if (!ofFiles) {
            return Optional.of(new ArrivalEntry.IntakeTroubled(message, true));
        }
        return Optional.of(
                files.size() > 1 && state.splits() < MOST_SPLITS
                        ? new ArrivalEntry.FilesSplit()
                        : setAside(file -> files.size() == 1
                                ? message
                                : "Too many files were bad to try each alone. Of this one or one beside it: "
                                        + message));
    }

    private String causeOf(String waiting, IntakePlan plan) {
        try {
            tray.describe(waiting).ifPresent(file -> new FileHead(context.files(), file, plan).shape());
            return "It did not fit the table or the settings as they were when it came. Replay it.";
        } catch (Refusal refusal) {
            return refusal.getMessage();
        }
    }

    private ArrivalEntry setAside(UnaryOperator<String> cause) {
        List<Arrivals.Rejected> rejected =
                Parallel.map(files, context.migration().concurrency(), file -> {
                    FileStore.Origin origin = tray.origin(file).orElse(new FileStore.Origin("(unknown)", 0));
                    return new Arrivals.Rejected(
                            Arrivals.idOf(file), origin.name(), origin.generation(), cause.apply(file));
                });
        // A handler that wakes late finds the files gone because they are applied, and must raise no alarm.
        if (context.journal().intake(receiving.intake().name()).read().state().attempt() == state.attempt()) {
            receiving.announce(rejected);
        }
        return new ArrivalEntry.FilesSetAside(rejected, true);
    }

    private String job(String step) {
        return names.job(step, state.position(), state.attempt());
    }
}
