package dev.snowmelt.operator.console;

import com.google.common.collect.Lists;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.state.Baseline;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.model.state.Trail;
import dev.snowmelt.operator.plan.TablePreview;
import dev.snowmelt.operator.view.TableReport;
import dev.snowmelt.runtime.Context;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One table's page. */
record TableDetail(
        TableReport report,
        List<TablePreview.Column> columns,
        String layout,
        List<Trail.Landed> batches,
        History history) {

    static TableDetail read(Context context, String name) {
        MigrationState migration = context.journal().migration().read().state();
        TableName table = migration.select(null, context.migration().checkNames()).stream()
                .filter(known -> known.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal("The migration has no such table. Pick one from the list."));
        TableState state = context.journal().table(table).read().state();
        Optional<TablePlan> plan =
                Optional.ofNullable(state.capture().baseline()).map(Baseline::plan);
        Instant now = context.clock().instant();
        return new TableDetail(
                TableReport.of(migration, table, state, now),
                plan.map(TablePlan::fields).orElse(List.of()).stream()
                        .map(TablePreview.Column::of)
                        .toList(),
                plan.map(TableDetail::layout).orElse(""),
                Lists.reverse(state.watch().trail().batches()),
                History.of(List.of(state.watch().trail()), now));
    }

    private static String layout(TablePlan plan) {
        return (plan.partitioning() == null
                        ? ""
                        : "Partitioned by " + plan.partitioning().column() + ". ")
                + (plan.clustering().isEmpty() ? "" : "Clustered by " + Words.list(plan.clustering()) + ".");
    }
}
