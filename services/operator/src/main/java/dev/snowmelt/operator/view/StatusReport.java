package dev.snowmelt.operator.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.CutoverSettings;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.runtime.Context;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A migration at a glance, as {@code status} prints it.
 *
 * @param cutover that of the wave that was asked about, or else the default wave's
 * @param waves the other waves'
 */
public record StatusReport(
        String migration,
        boolean started,
        CutoverReport cutover,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<CutoverReport> waves,
        List<TableReport> tables,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<IntakeReport> intakes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<LetterReport> deadLetters) {

    public static StatusReport read(Context context, Function<MigrationState, List<TableName>> which) {
        return read(context, Wave.DEFAULT, which);
    }

    /** Every table and check. */
    public static StatusReport read(Context context) {
        return read(context, state -> state.select(null, context.migration().checkNames()));
    }

    /** The wave's tables, checks and smoke tests. */
    public static StatusReport ofWave(Context context, String name) {
        CutoverSettings settings = context.migration().cutover();
        Wave wave = settings.waveOrDefault(name);
        return read(
                context,
                name,
                state -> Stream.of(state.tablesOf(name, settings), wave.checks(), wave.smokeTestNames())
                        .flatMap(Collection::stream)
                        .toList());
    }

    private static StatusReport read(Context context, String wave, Function<MigrationState, List<TableName>> which) {
        MigrationState state = context.journal().migration().read().state();
        return new StatusReport(
                context.migration().name(),
                state.run() != null,
                CutoverReport.of(context, wave, state.wave(wave)),
                state.waveNames(context.migration().cutover()).stream()
                        .filter(other -> !other.equals(wave))
                        .map(other -> CutoverReport.of(context, other, state.wave(other)))
                        .toList(),
                Parallel.map(
                        which.apply(state),
                        Deployment.READ_WIDTH,
                        table -> TableReport.of(
                                state,
                                table,
                                context.journal().table(table).read().state(),
                                context.clock().instant())),
                IntakeReport.read(context),
                LetterReport.read(context));
    }

    public StatusReport with(Samples samples) {
        return new StatusReport(
                migration,
                started,
                cutover,
                waves,
                tables.stream()
                        .map(table -> table.with(samples.of(table.table())))
                        .toList(),
                intakes,
                deadLetters);
    }

    /** All that is not about a table. */
    private Stream<String> sentences() {
        return Stream.of(
                        intakes.stream().flatMap(IntakeReport::sentences),
                        deadLetters.stream().map(LetterReport::sentence),
                        Stream.concat(Stream.of(cutover), waves.stream())
                                .filter(CutoverReport::isNews)
                                .map(CutoverReport::sentence))
                .flatMap(each -> each);
    }

    public void print(Terminal terminal) {
        terminal.result(this, () -> {
            if (tables.isEmpty()) {
                terminal.say(
                        started
                                ? "No table matches the migration file yet. New ones are picked up as they appear."
                                : "The migration has not started. Run `snowmelt start`.");
            } else {
                terminal.table("", TableReport.cells(tables));
            }
            tables.stream().flatMap(TableReport::notes).forEach(note -> terminal.say("\n" + note));
            for (TableReport table : tables) {
                if (table.samples() != null && !table.samples().isEmpty()) {
                    terminal.say("\nSamples of " + table.table() + ", redacted:");
                    terminal.table("  ", Samples.cells(table.samples()));
                }
            }
            sentences().forEach(sentence -> terminal.say(sentence.startsWith(" ") ? sentence : "\n" + sentence));
        });
    }
}
