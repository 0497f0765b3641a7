package dev.snowmelt.operator.console;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Activity;
import dev.snowmelt.operator.view.CutoverReport;
import dev.snowmelt.operator.view.IntakeReport;
import dev.snowmelt.operator.view.LetterReport;
import dev.snowmelt.operator.view.TableReport;
import dev.snowmelt.runtime.Context;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every table at a glance. A page gets the last reading at once, and the log is read only while a page is asking. */
final class Board {
    /** Each table is a billed read of the log's bucket, so more tables are read less often. */
    private static final long MILLIS_PER_TABLE = 10;

    private final Context context;
    private final ExecutorService workers;
    private @Nullable CompletableFuture<Tables> next;
    private @Nullable Tables last;

    record Line(
            TableName table,
            String state,
            @Nullable String activity,
            double progress,
            long lagSeconds,
            @Nullable Long rows,
            @Nullable Verdict verdict,
            @Nullable Instant verdictAt,
            boolean troubled) {}

    record Tables(Instant at, List<Line> lines, History history, List<String> notes) {}

    record Overview(String migration, boolean started, Instant now, List<CutoverReport> waves, Tables tables) {}

    Board(Context context, ExecutorService workers) {
        this.context = context;
        this.workers = workers;
    }

    /** The cutovers are one read, and so are always fresh. */
    Overview overview() {
        MigrationState state = context.journal().migration().read().state();
        return new Overview(
                context.migration().name(),
                state.run() != null,
                context.clock().instant(),
                state.waveNames(context.migration().cutover()).stream()
                        .map(wave -> CutoverReport.of(context, wave, state.wave(wave)))
                        .toList(),
                tables(state));
    }

    private synchronized Tables tables(MigrationState state) {
        if (next != null && next.isDone()) {
            // A reading that failed is dropped, so that the next one fails before the page.
            last = next.isCompletedExceptionally() ? null : next.join();
            next = null;
        }
        if (last == null) {
            last = read(state);
        } else if (next == null
                && context.clock()
                        .instant()
                        .isAfter(last.at()
                                .plusMillis(MILLIS_PER_TABLE * last.lines().size()))) {
            next = CompletableFuture.supplyAsync(() -> read(state), workers);
        }
        return last;
    }

    private Tables read(MigrationState migration) {
        Map<TableName, TableState> states = Parallel.toMap(
                migration.select(null, context.migration().checkNames()),
                Deployment.READ_WIDTH,
                table -> context.journal().table(table).read().state());
        Instant now = context.clock().instant();
        return new Tables(
                now,
                states.entrySet().stream()
                        .map(table -> line(migration, table.getKey(), table.getValue(), now))
                        .toList(),
                History.of(
                        states.values().stream()
                                .map(state -> state.watch().trail())
                                .toList(),
                        now),
                Stream.concat(
                                IntakeReport.read(context).stream().flatMap(IntakeReport::sentences),
                                LetterReport.read(context).stream().map(LetterReport::sentence))
                        .toList());
    }

    private static Line line(MigrationState migration, TableName table, TableState state, Instant now) {
        TableReport report = TableReport.of(migration, table, state, now);
        Activity activity = Activity.of(state);
        boolean resting = activity == Activity.WAITING;
        return new Line(
                table,
                report.state(),
                resting ? null : activity.label(),
                !resting
                        ? activity.fraction()
                        : state.status() == TableState.Status.FOLLOWING
                                        || (report.rows() == null && report.verdict() != null && !report.isRefused())
                                ? 1
                                : 0,
                report.lagSeconds(),
                report.rows(),
                report.verdict(),
                state.proof().lastAt(),
                report.message() != null);
    }
}
