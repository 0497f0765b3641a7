package dev.snowmelt.operator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.StatusReport;
import dev.snowmelt.runtime.Context;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that asks work of tables, follows it, and ends with a report of them. */
abstract class Steered extends Subcommand {
    static final String TABLES = "Names or wildcards, with or without schema (default: all).";

    @Option(names = "--no-wait", description = "Return once the command is published.")
    private boolean noWait;

    static List<TableName> select(MigrationState state, List<String> patterns, List<TableName> checks) {
        try {
            return state.select(patterns, checks);
        } catch (IllegalArgumentException e) {
            throw new Exit.Stop(Exit.WRONG_CALL, requireNonNull(e.getMessage()));
        }
    }

    /** The event's data. */
    Payload.Command command(Action action, Instant expiry, @Nullable List<String> tables) {
        return Payload.Command.ofTables(action, expiry, tables, false, null);
    }

    /** The report as it is printed. */
    StatusReport complete(StatusReport report, Deployment deployment) {
        return report;
    }

    final int steer(Action action, List<String> patterns) {
        boolean proves = action == Action.RECONCILE || action == Action.REPAIR;
        try (Deployment deployment = main().connect()) {
            Context context = deployment.context("operator");
            List<TableName> checks =
                    action == Action.RECONCILE ? context.migration().checkNames(patterns) : List.of();
            Steering steering = new Steering(context, main().terminal());
            // A sync may find the table that it names.
            if (proves && !patterns.isEmpty() && steering.migration().run() != null) {
                select(steering.migration(), patterns, checks);
            }
            OptionalLong accepted =
                    steering.send(expiry -> command(action, expiry, patterns.isEmpty() ? null : patterns), !noWait);
            if (accepted.isEmpty()) {
                return Exit.DONE;
            }
            long request = accepted.getAsLong();
            MigrationState state = steering.migration();
            List<TableName> tables = select(state, patterns, checks);
            List<TableName> asked = tables.stream()
                    .filter(table -> (proves
                                    ? state.wants(table).proof()
                                    : state.wants(table).sync())
                            >= request)
                    .toList();
            steering.await(asked, table -> proves ? table.proof().served() >= request : table.hasSynced(request));
            StatusReport report = complete(StatusReport.read(context, latest -> tables), deployment);
            report.print(main().terminal());
            if (!asked.containsAll(tables.stream().filter(checks::contains).toList())) {
                throw new Exit.Stop(
                        Exit.DIFFERS_OR_REFUSED,
                        "The reconciler's migration file lacks some of these checks, so they were not run. Give it this file.");
            }
            boolean failed = report.tables().stream()
                    .anyMatch(table ->
                            proves ? table.verdict() == null || !table.verdict().passes() : table.isRefused());
            return failed ? Exit.DIFFERS_OR_REFUSED : Exit.DONE;
        }
    }
}
