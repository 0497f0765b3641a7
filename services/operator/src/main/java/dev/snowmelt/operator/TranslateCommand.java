package dev.snowmelt.operator;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.setup.OwnFiles;
import dev.snowmelt.operator.translate.Batch;
import dev.snowmelt.operator.translate.GoogleEngine;
import dev.snowmelt.operator.translate.LiveNames;
import dev.snowmelt.operator.translate.Outcome;
import dev.snowmelt.operator.translate.ReviewQueue;
import dev.snowmelt.operator.translate.SqlFile;
import dev.snowmelt.operator.translate.SqlFiles;
import dev.snowmelt.operator.translate.Verifier;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.snowflake.Quote;
import dev.snowmelt.sql.translate.Catalog;
import dev.snowmelt.sql.translate.Translation;
import dev.snowmelt.sql.translate.Translator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "translate", description = "Translate Snowflake SQL, or a dbt project, to GoogleSQL.")
final class TranslateCommand extends Subcommand {
    private enum Engine {
        SNOWMELT,
        GOOGLE
    }

    @Parameters(
            paramLabel = "PATH",
            description = "Files or folders (default: standard input, which is JSON Lines with --json).")
    private List<Path> paths = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Write the files and the review queue here (default: standard output).")
    private @Nullable Path out;

    @Option(
            names = "--catalog",
            paramLabel = "PATH",
            description = "CREATE statements that give column types. They are not translated.")
    private List<Path> catalogs = new ArrayList<>();

    @Option(
            names = "--dataset",
            paramLabel = "TEMPLATE",
            description = "The dataset for a schema, such as {database}_{schema} (default: names stay).")
    private @Nullable String dataset;

    @Option(names = "--live", description = "Take column types from Snowflake, and names from the migration file.")
    private boolean live;

    @Option(names = "--verify", description = "Run each query on both warehouses, and compare. Implies --live.")
    private boolean verify;

    @Option(
            names = "--engine",
            paramLabel = "snowmelt|google",
            description = "google sends the SQL to the BigQuery Migration Service.")
    private Engine engine = Engine.SNOWMELT;

    @Override
    public Integer call() throws IOException {
        if (engine == Engine.GOOGLE && (live || verify || dataset != null || !catalogs.isEmpty())) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL,
                    "--engine google takes none of --catalog, --dataset, --live and --verify. Name the DDL files as inputs.");
        }
        if (dataset != null && (live || verify)) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL,
                    "With --live and --verify the migration file names the datasets. Leave out --dataset.");
        }
        Terminal terminal = main().terminal();
        List<SqlFile> files = !paths.isEmpty()
                ? SqlFiles.read(paths)
                : terminal.json()
                        ? SqlFiles.records(SqlFiles.text(System.in, "The input"))
                        : List.of(SqlFile.script("input.sql", SqlFiles.text(System.in, "The input")));
        List<Outcome> outcomes = translate(files);
        ReviewQueue queue = ReviewQueue.of(files, outcomes);
        if (out != null) {
            write(out, files, outcomes, queue);
        }
        if (terminal.json()) {
            outcomes.forEach(outcome -> terminal.out().println(Json.text(outcome)));
        } else if (out == null) {
            for (int place = 0; place < files.size(); place++) {
                terminal.out()
                        .println((files.size() > 1
                                        ? "-- " + files.get(place).name().replaceAll("\\p{Cc}", " ") + "\n"
                                        : "")
                                + outcomes.get(place).sql());
            }
            terminal.out().flush();
            queue.lines().forEach(terminal::note);
        }
        terminal.note(queue.summary());
        return queue.needsWork() ? Exit.DIFFERS_OR_REFUSED : Exit.DONE;
    }

    private List<Outcome> translate(List<SqlFile> files) throws IOException {
        Catalog catalog = new Catalog();
        Batch.learn(catalog, catalogFiles());
        if (engine == Engine.SNOWMELT && !live && !verify) {
            return outcomes(files, new Translator(catalog, this::place), null);
        }
        try (Deployment deployment = main().connect()) {
            if (engine == Engine.GOOGLE) {
                return new GoogleEngine(deployment.migrationService()).translate(files);
            }
            try (Console source = deployment.sourceConsole(null);
                    Console target = verify ? deployment.targetConsole() : null) {
                TableName home = deployment.firstTable();
                Translator translator = new LiveNames(deployment.migration(), home, source).translator(catalog);
                return outcomes(
                        files,
                        translator,
                        target == null
                                ? null
                                : new Verifier(translator, source, target, Quote.name(home.database(), home.schema())));
            }
        }
    }

    private List<SqlFile> catalogFiles() throws IOException {
        List<SqlFile> files = SqlFiles.read(catalogs);
        for (SqlFile file : files) {
            if (file.fault() != null) {
                throw new Exit.Stop(Exit.WRONG_CALL, file.name() + ": " + file.fault());
            }
        }
        return files;
    }

    private List<Outcome> outcomes(List<SqlFile> files, Translator translator, @Nullable Verifier verifier) {
        List<Translation> translations = Batch.translate(translator, files);
        List<Outcome> outcomes = IntStream.range(0, files.size())
                .mapToObj(place -> {
                    Translation translation = translations.get(place);
                    return Outcome.of(
                            files.get(place),
                            translation.sql(),
                            verifier == null
                                    ? translation.findings()
                                    : Stream.concat(
                                                    translation.findings().stream(),
                                                    verifier.verify(translation).stream())
                                            .toList());
                })
                .toList();
        if (verifier != null) {
            main().terminal().note("Queries that gave the same rows on both warehouses: " + verifier.equal() + ".");
        }
        return outcomes;
    }

    private List<String> place(List<String> parts) {
        if (dataset == null || parts.size() == 1 || (parts.size() == 2 && dataset.contains("{database}"))) {
            return parts;
        }
        TableName name = LiveNames.resolve(parts, new TableName("", "", ""));
        return List.of(TargetName.of(name, dataset, name.table()).dataset(), name.table());
    }

    private void write(Path folder, List<SqlFile> files, List<Outcome> outcomes, ReviewQueue queue) throws IOException {
        Map<String, String> written = new HashMap<>(queue.files());
        for (int place = 0; place < files.size(); place++) {
            SqlFile file = files.get(place);
            String name = file.kind() == SqlFile.Kind.RECORD ? OwnFiles.fileName(file.name()) + ".sql" : file.name();
            String sql = outcomes.get(place).sql();
            if (!sql.isEmpty() && written.put(name, sql.endsWith("\n") ? sql : sql + "\n") != null) {
                throw new Exit.Stop(
                        Exit.WRONG_CALL,
                        "Two inputs would be written to " + name + ". Rename one, or name the folder above them.");
            }
        }
        writeOwn(folder, written, "review-queue.html");
    }
}
