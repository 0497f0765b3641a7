package dev.snowmelt.operator.view;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.Freeze;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.runtime.Context;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A migration at a glance, as {@code status} prints it. */
public record StatusReport(String migration, boolean started, CutoverReport cutover, List<TableReport> tables) {
    /** @param frozenMillis how long writes have been stopped, or were until the repoint or the thaw */
    public record CutoverReport(
            Phase phase,
            @Nullable Long frozenMillis,
            @Nullable Instant deadline,
            @Nullable String reason) {
        public static CutoverReport of(Cutover cutover, Instant now) {
            Freeze freeze = cutover.freeze();
            return new CutoverReport(
                    cutover.phase(),
                    freeze == null || cutover.phase() == Phase.CATCHING_UP
                            ? null
                            : Duration.between(freeze.begunAt(), requireNonNullElse(freeze.endedAt(), now))
                                    .toMillis(),
                    freeze != null && cutover.phase().isTimed() ? freeze.deadline() : null,
                    cutover.aim().reason());
        }

        public String sentence() {
            return "Cutover: " + phase.label() + "."
                    + (frozenMillis == null || phase == Phase.READY
                            ? ""
                            : (deadline == null ? " The freeze lasted " : " Frozen for ")
                                    + Terminal.seconds(frozenMillis) + ".")
                    + (deadline == null
                            ? ""
                            : " The source thaws by itself at " + deadline.truncatedTo(ChronoUnit.SECONDS) + ".")
                    + (reason == null ? "" : " It turned round: " + reason);
        }
    }

    public static StatusReport read(Context context, Function<MigrationState, List<TableName>> which) {
        MigrationState state = context.journal().migration().read().state();
        Phase phase = state.cutover().phase();
        return new StatusReport(
                context.migration().name(),
                state.run() != null,
                CutoverReport.of(state.cutover(), context.clock().instant()),
                Parallel.map(which.apply(state), Deployment.READ_WIDTH, table -> {
                    TableState folded = context.journal().table(table).read().state();
                    String label = !state.tables().containsKey(table)
                            ? TableReport.CHECK
                            : phase == Phase.REPOINTED ? "cut-over" : Json.label(folded.status());
                    return TableReport.of(table, folded, label, context.clock().instant());
                }));
    }

    /** Every table and check. */
    public static StatusReport read(Context context) {
        return read(context, state -> state.select(null, context.migration().checkNames()));
    }

    public StatusReport with(Samples samples) {
        return new StatusReport(
                migration,
                started,
                cutover,
                tables.stream()
                        .map(table -> table.with(samples.of(table.table())))
                        .toList());
    }

    public void print(Terminal terminal) {
        terminal.result(this, () -> {
            if (tables.isEmpty()) {
                terminal.say(
                        started
                                ? "No table matches the migration file yet. New ones are picked up as they appear."
                                : "The migration has not started. Run `snowmelt start`.");
                return;
            }
            terminal.table("", TableReport.cells(tables));
            tables.stream().flatMap(TableReport::notes).forEach(note -> terminal.say("\n" + note));
            for (TableReport table : tables) {
                if (table.samples() != null && !table.samples().isEmpty()) {
                    terminal.say("\nSamples of " + table.table() + ", redacted:");
                    terminal.table("  ", Samples.cells(table.samples()));
                }
            }
            if (cutover.phase() != Phase.READY || cutover.reason() != null) {
                terminal.say("\n" + cutover.sentence());
            }
        });
    }
}
