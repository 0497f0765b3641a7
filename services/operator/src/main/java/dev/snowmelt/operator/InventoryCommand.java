package dev.snowmelt.operator;

import dev.snowmelt.contracts.config.Decision;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.contracts.config.MigrationFile;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.inventory.CostModel;
import dev.snowmelt.operator.inventory.FromAccount;
import dev.snowmelt.operator.inventory.FromManifest;
import dev.snowmelt.operator.inventory.FromScripts;
import dev.snowmelt.operator.inventory.Holdings;
import dev.snowmelt.operator.inventory.Inventory;
import dev.snowmelt.operator.inventory.InventoryReport;
import dev.snowmelt.operator.translate.SqlFiles;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.snowflake.Survey;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "inventory",
        description = "List what an account, a folder of SQL or a dbt project holds, and what it takes to move.")
final class InventoryCommand extends Subcommand {
    @Parameters(
            paramLabel = "PATH",
            description = "SQL files or folders, or a dbt manifest.json (default: the live account).")
    private List<Path> paths = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Write JSON, CSV, HTML and, from an account, each definition here.")
    private @Nullable Path out;

    @Option(
            names = "--decisions",
            paramLabel = "FILE",
            description = "Each object's owner, SLA, successor and the day it was done.")
    private @Nullable Path decisions;

    @Option(
            names = "--gate",
            description = "Exit 1 while a running task or dynamic table lacks an owner, an SLA or a successor.")
    private boolean gate;

    @Option(
            names = "--database",
            paramLabel = "NAME",
            description = "A database to read (default: those of the migration's tables).")
    private List<String> databases = new ArrayList<>();

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            description = "The Snowflake role to read as (default: the migration's).")
    private @Nullable String role;

    @Option(names = "--days", paramLabel = "N", description = "How much history to read, 1 to 365 (default: 90).")
    private int days = 90;

    @Option(
            names = "--wave-size",
            paramLabel = "N",
            description = "Fill a wave with independent groups up to so many objects (default: 100).")
    private int waveSize = 100;

    @Option(
            names = "--assume",
            paramLabel = "NAME=NUMBER",
            description = "Set one of the cost model's assumptions, which the report lists.")
    private Map<CostModel.Assumption, Double> assumptions = new HashMap<>();

    @Override
    public Integer call() throws IOException {
        if (days < 1 || days > 365 || waveSize < 1) {
            throw new Exit.Stop(Exit.WRONG_CALL, "Give --days from 1 to 365, and a --wave-size of at least 1.");
        }
        if (assumptions.values().stream().anyMatch(value -> !(value >= 0 && value <= 10_000))
                || assumptions.getOrDefault(CostModel.Assumption.COMMITMENT_DISCOUNT, 0.0) >= 1) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL,
                    "Give each --assume a number from 0 to 10,000, and the discount as a share below 1.");
        }
        List<Decision> decided = decisions == null ? List.of() : Decision.read(decisions);
        Holdings holdings = read();
        Inventory inventory = Inventory.of(holdings, decided, waveSize, assumptions);
        InventoryReport report = new InventoryReport(inventory, LocalDate.now(ZoneOffset.UTC));
        Terminal terminal = main().terminal();
        terminal.result(inventory, () -> {
            terminal.table("", report.kinds());
            inventory.notes().forEach(terminal::say);
            terminal.say("\n" + report.cost() + "\n\n" + report.gate());
            inventory.gate().forEach(reason -> terminal.say("  " + reason));
        });
        if (out != null) {
            Map<String, String> files = new HashMap<>(paths.isEmpty() ? holdings.definitions() : Map.of());
            files.putAll(report.files());
            writeOwn(out, files, "inventory.html");
        }
        return gate && !inventory.gate().isEmpty() ? Exit.DIFFERS_OR_REFUSED : Exit.DONE;
    }

    private Holdings read() throws IOException {
        Holdings holdings = new Holdings();
        Map<Boolean, List<Path>> isManifest = paths.stream()
                .collect(Collectors.partitioningBy(
                        path -> path.toString().toLowerCase(Locale.ROOT).endsWith(".json")));
        for (Path manifest : isManifest.getOrDefault(true, List.of())) {
            FromManifest.read(holdings, manifest);
        }
        FromScripts.read(holdings, SqlFiles.read(isManifest.getOrDefault(false, List.of())));
        if (paths.isEmpty()) {
            try (Deployment deployment = main().connect();
                    Console source = deployment.sourceConsole(role == null ? null : MigrationFile.identifier(role))) {
                Migration migration = deployment.migration();
                Stream<String> names = databases.isEmpty()
                        ? migration.tables().stream()
                                .map(tables -> tables.database().resolved())
                        : databases.stream().map(MigrationFile::identifier);
                new FromAccount(holdings, new Survey(source), days)
                        .read(migration, names.distinct().toList());
            }
        }
        return holdings;
    }
}
