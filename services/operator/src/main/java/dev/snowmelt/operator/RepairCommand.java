package dev.snowmelt.operator;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Differences;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.eventlog.Journal;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.snowflake.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "repair", description = "Mend the rows that differ in the targets, and prove the tables again.")
final class RepairCommand extends Steered {
    @Parameters(paramLabel = "TABLE", description = "Names or wildcards (default: the tables that differ).")
    private List<String> tables = List.of();

    @Option(names = "--execute", description = "Do it. Without this, only the plan is printed.")
    private boolean execute;

    /** @param differences as the last verdict found them */
    private record Planned(TableName table, @Nullable Differences differences) {
        String sentence() {
            return differences == null
                    ? "Would compare " + table + " with its target, replace the rows that differ, and prove it."
                    : "Would mend the target of " + table + " and prove it. As of its last verdict that adds "
                            + Words.count(differences.missing(), "row") + ", removes "
                            + Words.count(differences.extra())
                            + " and rewrites " + Words.count(differences.changed()) + ".";
        }
    }

    @Override
    public Integer call() {
        List<Planned> chosen = new ArrayList<>();
        try (Deployment deployment = main().connect()) {
            Journal journal = deployment.context("operator").journal();
            Parallel.toMap(
                            select(journal.migration().read().state(), tables, List.of()),
                            Deployment.READ_WIDTH,
                            table -> journal.table(table).read().state())
                    .forEach((table, state) -> {
                        Payload.ReconcileCompleted last = state.proof().last();
                        boolean differs =
                                (state.refused() != null && state.refused().needsRepair())
                                        || (last != null && last.verdict() == Verdict.DIFFERS);
                        if (differs || !tables.isEmpty()) {
                            chosen.add(new Planned(table, last == null ? null : last.differences()));
                        }
                    });
        }
        if (execute && !chosen.isEmpty()) {
            return steer(
                    Action.REPAIR,
                    chosen.stream().map(planned -> Quote.table(planned.table())).toList());
        }
        Terminal terminal = main().terminal();
        terminal.result(Map.of("executed", false, "tables", chosen), () -> {
            chosen.forEach(planned -> terminal.say(planned.sentence()));
            terminal.say(
                    chosen.isEmpty()
                            ? "No copied table differs. `snowmelt reconcile` looks again."
                            : "Nothing was changed. Add --execute to do it.");
        });
        return Exit.DONE;
    }
}
