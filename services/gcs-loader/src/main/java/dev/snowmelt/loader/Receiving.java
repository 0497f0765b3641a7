package dev.snowmelt.loader;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.intake.IntakePlan;
import dev.snowmelt.model.ports.FileStore;
import dev.snowmelt.model.state.ArrivalEntry;
import dev.snowmelt.model.state.Arrivals;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Tray;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Takes the generation that a notification or a listing names into its intake's tray. Doing so twice does no harm. */
record Receiving(Context context, Intake intake, Supplier<IntakePlan> plan) {
    /** A listing need not show a file that is being written while it is read. */
    private static final Duration LISTING_SLACK = Duration.ofMinutes(10);

    void receive(String name, long generation) {
        Optional<FileStore.File> file = context.files().describe(bucket(), name, generation);
        if (file.isPresent()) {
            receive(file.get());
        } else if (!isSkipped(name)) {
            Arrivals.Rejected gone = new Arrivals.Rejected(
                    Hashes.brief(name, generation),
                    name,
                    generation,
                    "It was overwritten or deleted before it was copied. Switch the bucket's versioning on, and put the file there again.");
            announce(List.of(gone));
            context.journal()
                    .intake(intake.name())
                    .update(state -> Optional.of(new ArrivalEntry.FilesSetAside(List.of(gone), false))
                            .filter(any -> !state.aside().containsKey(gone.id())));
        }
    }

    /** For files whose notification was lost, or that were there before the intake. Gives how far it has looked, if it met any. */
    Optional<Instant> sweep(Instant from) {
        Instant upTo = context.clock().instant().minus(LISTING_SLACK);
        Iterator<FileStore.File> recent = context.files()
                .generations(bucket(), intake.prefix())
                .filter(file -> !file.createdAt().isBefore(from))
                .iterator();
        boolean any = recent.hasNext();
        Iterators.partition(recent, 1_000)
                .forEachRemaining(
                        some -> Parallel.each(some, context.migration().concurrency(), this::receive));
        return Optional.of(upTo).filter(time -> any && time.isAfter(from.plus(LISTING_SLACK)));
    }

    /** Before the entry, so that a crash repeats an event and loses none. */
    void announce(List<Arrivals.Rejected> files) {
        files.forEach(file -> context.publish(
                new Payload.FileRejected(intake.name(), file.name(), "" + file.generation(), file.cause()),
                intake.name(),
                file));
    }

    private void receive(FileStore.File file) {
        Tray tray = new Tray(context, intake);
        String id = Tray.idOf(file);
        if (isSkipped(file.name())
                || tray.isDone(id)
                || context.journal()
                        .intake(intake.name())
                        .read()
                        .state()
                        .aside()
                        .containsKey(id)) {
            return;
        }
        try {
            new FileHead(context.files(), file, plan.get())
                    .shape()
                    .ifPresent(shape -> tray.put(file, Hashes.brief(shape)));
        } catch (Refusal refusal) {
            tray.put(file, Tray.UNREADABLE);
        }
    }

    /** Spark and gsutil write markers, checksums and unfinished parts under such names. */
    private boolean isSkipped(String name) {
        return name.endsWith("/")
                || ("/" + name.substring(intake.prefix().length()))
                        .matches("(?s).*/(\\.[^/]*|_SUCCESS|_temporary|_(started|committed)_\\d+)(/.*)?");
    }

    private String bucket() {
        return requireNonNull(context.migration().buckets().incoming());
    }
}
