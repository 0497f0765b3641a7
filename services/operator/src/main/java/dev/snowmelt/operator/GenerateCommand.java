package dev.snowmelt.operator;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.NamePart;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.snowflake.UnloadTask;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "generate",
        description = "Write what a team runs by itself.",
        synopsisSubcommandLabel = "WHAT",
        subcommands = GenerateCommand.Unload.class)
final class GenerateCommand {
    @Command(
            name = "unload",
            description =
                    "Print the stream, task and COPY that unload a table's changes, and the intake that loads them.")
    static final class Unload extends Subcommand {
        @Parameters(
                paramLabel = "SCHEMA.TABLE",
                description = "A table with a primary key, in the connection's database.")
        private String name = "";

        @Override
        public Integer call() {
            try (Deployment deployment = main().connect();
                    Source source = deployment.sources().fresh()) {
                Migration migration = deployment.migration();
                String bucket = migration.buckets().incoming();
                if (bucket == null) {
                    throw new Exit.Stop(
                            Exit.WRONG_CALL,
                            "The migration file has no bucket for the files. Add `incoming` under `buckets`.");
                }
                SourceTable table = source.catalog()
                        .describe(table(migration))
                        .orElseThrow(() -> new Refusal(
                                "There is no table " + name + " that our role can read. Correct the name."));
                List<String> key = table.columns().stream()
                        .filter(SourceTable.Column::inKey)
                        .map(SourceTable.Column::name)
                        .toList();
                if (key.isEmpty()) {
                    throw new Refusal(
                            table.name()
                                    + " has no primary key to match changes on. Declare one, or list the table under `tables`.");
                }
                String intake = Names.readable(table.name()).toLowerCase(Locale.ROOT);
                UnloadTask task = new UnloadTask(table, migration.source(), bucket, intake + "/");
                String target = TargetName.of(table.name(), migration.options(table.name()))
                        .toString();
                String settings =
                        "incoming:\n  %s:\n    target: %s\n    mode: changes\n    key: %s\n    order_by: %s\n    columns: %s\n"
                                .formatted(
                                        intake,
                                        Json.text(target),
                                        Json.text(key),
                                        UnloadTask.ORDER_COLUMN,
                                        Json.text(task.types()));
                Terminal terminal = main().terminal();
                terminal.result(
                        Map.of("sql", task.script(), "settings", settings),
                        () -> terminal.say(
                                ("Add this to the migration file, and list the table under `except`:\n" + settings)
                                                .replaceAll("(?m)^", "-- ")
                                        + "\n" + task.script().strip()));
                return Exit.DONE;
            }
        }

        private TableName table(Migration migration) {
            try {
                List<NamePart> parts = NamePart.split(name.strip());
                if (parts.size() == 2) {
                    return new TableName(
                            migration.source().database(),
                            parts.get(0).resolved(),
                            parts.get(1).resolved());
                }
            } catch (IllegalArgumentException e) {
                // The same remedy.
            }
            throw new Exit.Stop(Exit.WRONG_CALL, "Name the table as SCHEMA.TABLE.");
        }
    }
}
