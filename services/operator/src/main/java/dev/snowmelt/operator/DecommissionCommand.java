package dev.snowmelt.operator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.coordinator.Briefing;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.SourceEstate;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.runtime.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "decommission",
        description =
                "Show who still reads a wave's old tables, remove what Snowmelt made for it, and write the script that retires the source.")
final class DecommissionCommand extends WaveCommand {
    @Option(names = "--execute", description = "Do it. Without this, only the readers and the plan are printed.")
    private boolean execute;

    @Option(names = "--script", paramLabel = "FILE", description = "Where the script goes (default: retire-WAVE.sql).")
    private @Nullable Path script;

    /** @param readers null if the history cannot be read */
    private record Outcome(
            String wave,
            Instant retainedUntil,
            @Nullable List<SourceEstate.Reader> readers,
            boolean executed,
            String message) {}

    @Override
    public Integer call() throws IOException {
        Terminal terminal = main().terminal();
        try (Deployment deployment = main().connect();
                Source source = deployment.sources().fresh()) {
            Context context = deployment.context("operator");
            String wave = brief(deployment, context, draft(Action.CUTOVER_CLOSE, Map.of(), false), Briefing::wave);
            Cutover cutover = context.journal().migration().read().state().wave(wave);
            if (cutover.phase() != Phase.REPOINTED && cutover.phase() != Phase.CLOSED) {
                throw new Exit.Stop(
                        Exit.DIFFERS_OR_REFUSED,
                        "The cutover is " + cutover.label() + ". Decommission a wave once it is repointed and closed.");
            }
            Instant repointedAt =
                    requireNonNull(requireNonNull(cutover.freeze()).endedAt());
            Instant until = repointedAt
                    .plus(context.migration()
                            .cutover()
                            .waveOrDefault(wave)
                            .limits()
                            .retention())
                    .truncatedTo(ChronoUnit.SECONDS);
            List<SourceEstate.Reader> readers = readers(source, cutover, repointedAt);
            String obstacle = cutover.phase() != Phase.CLOSED
                    ? "A rollback still needs our streams. Run `snowmelt cutover close` first."
                    : context.clock().instant().isBefore(until)
                            ? "The source is retained until " + until + ". Run this again then, or shorten `retention`."
                            : null;
            boolean acts = execute && obstacle == null;
            Outcome outcome = new Outcome(
                    wave,
                    until,
                    readers,
                    acts,
                    acts
                            ? retire(context, source, wave, cutover)
                            : requireNonNullElse(
                                    obstacle,
                                    "With --execute, our streams, files and work tables for "
                                            + Words.count(cutover.tables().size(), "table")
                                            + " are removed, and the script is written. No source or target table is touched."));
            terminal.result(outcome, () -> print(terminal, outcome));
            return execute && !acts ? Exit.DIFFERS_OR_REFUSED : Exit.DONE;
        }
    }

    private @Nullable List<SourceEstate.Reader> readers(Source source, Cutover cutover, Instant since) {
        try {
            return source.estate().readers(cutover.tables(), since);
        } catch (Fault fault) {
            if (!fault.isLasting()) {
                throw fault;
            }
            main().terminal()
                    .note(
                            "Who still reads the old tables is not known. It needs Enterprise Edition, and the database role"
                                    + " SNOWFLAKE.GOVERNANCE_VIEWER. " + fault.getMessage());
            return null;
        }
    }

    private String retire(Context context, Source source, String wave, Cutover cutover) throws IOException {
        Path file = requireNonNullElse(script, Path.of("retire-" + wave + ".sql"));
        String text = source.estate()
                .retirement(
                        requireNonNull(cutover.freeze()),
                        Parallel.toMap(
                                cutover.tables(),
                                Deployment.READ_WIDTH,
                                table -> requireNonNull(context.journal()
                                                .table(table)
                                                .read()
                                                .state()
                                                .capture()
                                                .baseline())
                                        .table()
                                        .kind()));
        if (Files.exists(file) && !Files.readString(file).equals(text)) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL, file + " exists, and is not this script. Name another file with --script.");
        }
        Files.writeString(file, text);
        new Leftovers(context, source).remove(wave);
        return "Our streams, files and work tables are removed. " + file
                + " retires the source: read it, and run it yourself.";
    }

    private static void print(Terminal terminal, Outcome outcome) {
        List<SourceEstate.Reader> readers = outcome.readers();
        if (readers != null) {
            terminal.say((readers.isEmpty() ? "Nobody has" : "These have")
                    + " read the old tables since the repoint. The history is up to three hours behind.");
        }
        if (readers != null && !readers.isEmpty()) {
            terminal.table(
                    "  ",
                    Stream.concat(
                                    Stream.of(List.of("TABLE", "USER", "ROLE", "QUERIES", "LAST")),
                                    readers.stream()
                                            .map(reader -> List.of(
                                                    reader.table().toString(),
                                                    reader.user(),
                                                    reader.role(),
                                                    Words.count(reader.queries()),
                                                    reader.lastAt())))
                            .toList());
        }
        terminal.say(outcome.message());
    }
}
