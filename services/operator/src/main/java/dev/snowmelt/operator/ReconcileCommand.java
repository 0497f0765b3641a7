package dev.snowmelt.operator;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.config.Units;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Samples;
import dev.snowmelt.operator.view.StatusReport;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reconcile",
        description = "Prove that source and target hold the same rows, at one position, and run the checks.")
final class ReconcileCommand extends Steered {
    private static final int MOST_SAMPLES = 1_000;

    @Parameters(paramLabel = "TABLE", description = "Tables or checks, by name or wildcard (default: all).")
    private List<String> tables = List.of();

    @Option(names = "--full", description = "Scan both sides, also of tables whose proof still stands.")
    private boolean full;

    @Option(names = "--show", description = "Print samples of what differs, with personal data and secrets hidden.")
    private boolean show;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "With --show: samples of each kind for each table (default: ${DEFAULT-VALUE}).")
    private int limit = 10;

    @Option(
            names = "--max-bytes-billed",
            paramLabel = "SIZE",
            description = "This run's cap in BigQuery, such as 500GB (default: the migration file's).")
    private @Nullable String cap;

    @Override
    public Integer call() {
        if (limit < 1 || limit > MOST_SAMPLES) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL,
                    "--limit takes 1 to " + MOST_SAMPLES + ". The results table in BigQuery has every row.");
        }
        if (cap != null && !Units.isSize(cap)) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL, "--max-bytes-billed takes a number and a unit, such as 500GB or 2TiB.");
        }
        return steer(Action.RECONCILE, tables);
    }

    @Override
    Payload.Command command(Action action, Instant expiry, @Nullable List<String> names) {
        return Payload.Command.ofTables(action, expiry, names, full, cap == null ? null : Units.bytes(cap));
    }

    @Override
    StatusReport complete(StatusReport report, Deployment deployment) {
        if (!show) {
            return report;
        }
        try (Console console = deployment.targetConsole()) {
            return report.with(new Samples(deployment.context("operator"), console, limit));
        }
    }
}
