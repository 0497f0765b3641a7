package dev.snowmelt.operator.view;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.state.Delivery;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.TableState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table in a status report. */
public record TableReport(
        TableName table,
        String state,
        @Nullable String message,
        @Nullable String target,
        long position,
        @Nullable Long rows,
        @Nullable Instant asOf,
        @Nullable Verdict verdict,
        Payload.@Nullable ReconcileCompleted proof,
        long lagSeconds,
        @Nullable List<Samples.Sample> samples) {
    /** The state of what is compared and not copied. */
    private static final String CHECK = "check";

    public static TableReport of(MigrationState migration, TableName table, TableState state, Instant now) {
        Phase phase = migration.phaseOf(table);
        String label = !migration.tables().containsKey(table)
                ? CHECK
                : phase == Phase.REPOINTED || phase == Phase.CLOSED
                        ? "cut-over"
                        : migration.wants(table).paused() && state.refused() == null
                                ? "paused"
                                : Json.label(state.status());
        Delivery.Applied applied = state.delivery().applied();
        Payload.ReconcileCompleted last = state.proof().last();
        return new TableReport(
                table,
                label,
                message(state),
                applied == null ? null : applied.plan().target().toString(),
                state.delivery().position(),
                applied == null ? null : applied.digest().rows(),
                applied == null ? null : applied.cutAt(),
                last == null ? null : last.verdict(),
                last,
                state.lag(now).toSeconds(),
                null);
    }

    TableReport with(List<Samples.Sample> shown) {
        return new TableReport(table, state, message, target, position, rows, asOf, verdict, proof, lagSeconds, shown);
    }

    public static @Nullable String message(TableState state) {
        if (state.refused() != null) {
            return state.refused().message();
        }
        if (state.watch().staleAt() != null) {
            return "Its changes have waited long, and its stream goes stale at "
                    + state.watch().staleAt() + ", which costs a new snapshot. Run `snowmelt sync` or `resume` before.";
        }
        return state.troubles().entrySet().stream()
                .map(trouble -> trouble.getKey().label() + " has failed "
                        + trouble.getValue().count() + " times, and will try again. "
                        + trouble.getValue().message())
                .findFirst()
                .orElse(
                        state.status() == TableState.Status.AWAITING_SNAPSHOT
                                ? "It waits for a new snapshot, because "
                                        + state.capture().broken() + ". `snowmelt sync` takes it now."
                                : null);
    }

    public boolean isRefused() {
        return state.equals("refused");
    }

    public static List<List<String>> cells(List<TableReport> reports) {
        List<List<String>> rows = new ArrayList<>(
                List.of(List.of("TABLE", "STATE", "POSITION", "ROWS", "LAST BATCH CUT", "LAST VERDICT", "BASIS")));
        for (TableReport report : reports) {
            rows.add(List.of(
                    report.table.toString(),
                    report.state,
                    report.state.equals(CHECK) ? "" : "" + report.position,
                    report.rows == null ? "" : Words.count(report.rows),
                    report.asOf == null
                            ? ""
                            : report.asOf.truncatedTo(ChronoUnit.SECONDS).toString(),
                    report.proof == null
                            ? ""
                            : report.proof.verdict().label()
                                    + (report.state.equals(CHECK) ? "" : " at " + report.proof.position()),
                    report.proof == null || report.proof.basis() == null
                            ? ""
                            : report.proof.basis().method().label()));
        }
        return rows;
    }

    /** What a person must read: refusals, faults, failed verdicts and waivers. */
    public Stream<String> notes() {
        Stream<String> own = Stream.ofNullable(message).map(text -> isRefused() ? text : table + ": " + text);
        Stream<String> proved = proof == null
                ? Stream.empty()
                : Stream.concat(
                        Stream.ofNullable(proof.message())
                                .filter(text -> !text.equals(message))
                                .map(text -> table + " " + proof.verdict().label() + ": " + text),
                        proof.waivers().stream().map(waiver -> table + " waives " + waiver));
        Stream<String> kept = proof == null
                        || proof.differences() == null
                        || proof.differences().total() == 0
                ? Stream.empty()
                : Stream.of(table + " has its keys and values in "
                        + String.join(" and ", proof.differences().results()) + ".");
        Stream<String> tolerated = proof == null
                        || proof.basis() == null
                        || proof.basis().tolerances().isEmpty()
                ? Stream.empty()
                : Stream.of(
                        table + " tolerates " + String.join("; ", proof.basis().tolerances()) + ".");
        return Stream.of(own, proved, kept, tolerated).flatMap(notes -> notes);
    }
}
