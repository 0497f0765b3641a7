package dev.snowmelt.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.state.ArrivalEntry;
import dev.snowmelt.model.state.Arrivals;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.IntakeReport;
import dev.snowmelt.operator.view.LetterReport;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.DeadLetters;
import dev.snowmelt.runtime.Tray;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Try files that were set aside, or a dead letter, again. Without a name, list them.")
final class ReplayCommand extends Subcommand {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            description = "An intake, for all its files; a file's name; or a dead letter's id.")
    private @Nullable String name;

    @Option(names = "--discard", description = "Give them up for good. It needs --execute.")
    private boolean discard;

    @Option(names = "--execute", description = "With --discard: do it.")
    private boolean execute;

    @Option(names = "--show", description = "Print a dead letter's message.")
    private boolean show;

    @Option(
            names = "--with",
            paramLabel = "FILE",
            description = "Publish this mended message in a dead letter's place.")
    private @Nullable Path mended;

    @Override
    public Integer call() throws IOException {
        try (Deployment deployment = main().connect()) {
            Context context = deployment.context("operator");
            Optional<DeadLetters.Letter> letter = Optional.ofNullable(name).flatMap(new DeadLetters(context)::find);
            if (letter.isPresent()) {
                return replay(context, letter.get());
            }
            boolean through = name == null || replayFiles(context);
            List<IntakeReport> intakes = IntakeReport.read(context);
            List<LetterReport> letters = LetterReport.read(context);
            Terminal terminal = main().terminal();
            terminal.result(Map.of("intakes", intakes, "dead_letters", letters), () -> {
                intakes.stream().flatMap(IntakeReport::sentences).forEach(terminal::say);
                terminal.say(
                        letters.isEmpty()
                                ? "There is no dead letter."
                                : letters.stream().map(LetterReport::sentence).collect(joining("\n")));
            });
            return through ? Exit.DONE : Exit.DIFFERS_OR_REFUSED;
        }
    }

    /** False if any is set aside again. */
    private boolean replayFiles(Context context) {
        for (Intake intake : context.migration().intakes()) {
            Series<Arrivals, ArrivalEntry> log = context.journal().intake(intake.name());
            List<String> ids = log.read().state().aside().values().stream()
                    .filter(file ->
                            intake.name().equalsIgnoreCase(name) || file.name().equals(name))
                    .map(Arrivals.Rejected::id)
                    .toList();
            if (!ids.isEmpty() || intake.name().equalsIgnoreCase(name)) {
                return ids.isEmpty() || release(context, new Tray(context, intake), log, ids);
            }
        }
        throw new Exit.Stop(
                Exit.WRONG_CALL,
                "There is no intake, file set aside or dead letter of that name. `snowmelt replay` lists them.");
    }

    private boolean release(Context context, Tray tray, Series<Arrivals, ArrivalEntry> log, List<String> ids) {
        if (discard && !execute) {
            main().terminal().note("Would give up " + Words.count(ids.size(), "file") + ". Add --execute to do it.");
            return true;
        }
        if (discard) {
            Parallel.each(ids, Deployment.READ_WIDTH, tray::markDone);
        }
        log.update(state -> Optional.of(new ArrivalEntry.FilesReleased(ids, discard)));
        context.publish(new Payload.WorkPending(Service.GCS_LOADER.label(), List.of()));
        Set<String> left = new HashSet<>(ids);
        Arrivals end = Polling.until(
                        PATIENCE,
                        () -> Optional.of(log.read().state()).filter(state -> {
                            left.removeIf(id -> state.aside().containsKey(id) || tray.isDone(id));
                            return discard
                                    || (state.replaying().isEmpty()
                                            && state.groups().isEmpty()
                                            && (left.isEmpty()
                                                    || tray.waiting(1).isEmpty()));
                        }))
                .orElseThrow(() -> new Exit.Stop(
                        Exit.SERVICE_FAILED,
                        "gcs-loader has not got through them yet. `snowmelt status` shows how it goes."));
        return Collections.disjoint(ids, end.aside().keySet());
    }

    private int replay(Context context, DeadLetters.Letter letter) throws IOException {
        Terminal terminal = main().terminal();
        String said;
        if (show) {
            said = new String(letter.bytes(), UTF_8);
        } else if (discard && !execute) {
            said = "Would give up dead letter " + letter.id() + ". Add --execute to do it.";
        } else {
            if (!discard) {
                context.publisher().publish(readable(mended == null ? letter.bytes() : read(mended)));
            }
            new DeadLetters(context).remove(letter);
            said = discard ? "It is given up." : "It is published again.";
        }
        terminal.result(Map.of("id", letter.id(), "message", said), () -> terminal.say(said));
        return Exit.DONE;
    }

    private static byte[] read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL, "There is no file " + file + ". Save what --show prints, and mend that.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(Event.MAX_BYTES + 1);
        }
    }

    private static Event readable(byte[] message) {
        try {
            return Event.decode(message);
        } catch (Event.Malformed e) {
            throw new Exit.Stop(
                    Exit.DIFFERS_OR_REFUSED,
                    "It still cannot be read. " + e.getMessage()
                            + " Mend what --show prints, and give that with --with; or --discard it.");
        }
    }
}
