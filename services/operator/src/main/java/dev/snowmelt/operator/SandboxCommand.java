package dev.snowmelt.operator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Service;
import dev.snowmelt.operator.console.ConsoleServer;
import dev.snowmelt.operator.host.LocalStack;
import dev.snowmelt.operator.host.Server;
import dev.snowmelt.operator.view.Progress;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.sandbox.files.CsvHints;
import dev.snowmelt.sandbox.files.UnreadableFile;
import dev.snowmelt.sandbox.snowflake.Importer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sandbox",
        description = "Run a local stand-in for Snowflake and Google Cloud, and the services, until stopped.")
final class SandboxCommand extends Subcommand {
    private enum DateOrder {
        DMY,
        MDY
    }

    private enum DecimalMark {
        POINT,
        COMMA
    }

    @Option(
            names = "--dir",
            required = true,
            paramLabel = "DIR",
            description = "Holds its state, migration.yaml and sandbox.json.")
    private Path folder = Path.of(".");

    @Option(
            names = "--load",
            arity = "1..*",
            paramLabel = "PATH",
            description = "Make a table from each of these CSV or Parquet files, or from each in these folders.")
    private List<Path> paths = List.of();

    @Option(names = "--null", paramLabel = "TEXT", description = "In CSV, this text means NULL.")
    private @Nullable String nullText;

    @Option(names = "--dates", paramLabel = "dmy|mdy", description = "In CSV, how to read 01/02/2024.")
    private @Nullable DateOrder dates;

    @Option(names = "--decimal", paramLabel = "point|comma", description = "In CSV, how to read 1,234 and 1.234.")
    private @Nullable DecimalMark decimal;

    @Option(
            names = "--function",
            paramLabel = "SERVICE=URL",
            description = "Post this service's events to a function, as Eventarc does, and do not host it.")
    private Map<String, URI> functions = Map.of();

    @Override
    public Integer call() throws IOException {
        Terminal terminal = main().terminal();
        List<Path> files = files();
        Set<Service> hosted = EnumSet.allOf(Service.class);
        Path ready = folder.resolve("sandbox.json");
        try (LocalStack stack = new LocalStack(folder)) {
            Files.deleteIfExists(ready);
            load(stack.sandbox().importer(), files, terminal);
            functions.forEach((name, url) -> hosted.remove(deliver(stack, name, url)));
            try (Server server = new Server(stack.deployment(), hosted);
                    ConsoleServer page = new ConsoleServer(stack.deployment(), 0)) {
                Map<String, Object> urls = new LinkedHashMap<>(Map.of(
                        "project", stack.deployment().migration().target().project()));
                urls.putAll(stack.urls());
                urls.put("console", page.url());
                Files.move(
                        Files.write(folder.resolve("sandbox.json.new"), Json.bytes(urls)),
                        ready,
                        StandardCopyOption.ATOMIC_MOVE);
                ready.toFile().deleteOnExit();
                terminal.result(
                        urls,
                        () -> terminal.say("The sandbox is ready. Console: " + page.url()
                                + "\nIn another terminal: snowmelt -c " + stack.file()
                                + " start\nStop with Ctrl-C; its state is kept."));
                throw server.awaitFailure();
            }
        }
    }

    private List<Path> files() throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path path : paths) {
            try (Stream<Path> found = Files.isDirectory(path)
                    ? Files.list(path).filter(Importer::canRead).sorted()
                    : Stream.of(path)) {
                List<Path> more = found.filter(Files::isRegularFile).toList();
                if (more.isEmpty()) {
                    throw new UnreadableFile(path, "there is no such file, nor a folder with .csv or .parquet files.");
                }
                files.addAll(more);
            }
        }
        Map<String, Path> byTable = new HashMap<>();
        for (Path file : files) {
            Path other = byTable.put(Importer.tableName(file), file);
            if (other != null) {
                throw new UnreadableFile(file, "it would make the same table as " + other + ". Rename one of them.");
            }
        }
        return files;
    }

    private void load(Importer importer, List<Path> files, Terminal terminal) {
        CsvHints hints = new CsvHints(
                nullText,
                dates == null ? null : dates == DateOrder.DMY,
                decimal == null ? null : decimal == DecimalMark.COMMA);
        try (Progress progress = new Progress(terminal)) {
            for (int i = 0; i < files.size(); i++) {
                progress.show(
                        (double) i / files.size(), "loading " + files.get(i).getFileName());
                Importer.Imported table = importer.load(files.get(i), hints);
                progress.close();
                terminal.note(table.table()
                        + (table.columns().isEmpty()
                                ? " exists, so " + files.get(i) + " was not loaded."
                                : ": " + Words.count(table.rows()) + " rows (" + String.join(", ", table.columns())
                                        + ")"));
            }
        }
    }

    private static Service deliver(LocalStack stack, String name, URI url) {
        Service service = Stream.of(Service.values())
                .filter(known -> known.label().equals(name))
                .findFirst()
                .orElseThrow(() -> new Exit.Stop(
                        Exit.WRONG_CALL,
                        "There is no service " + name + ". Use one of "
                                + Stream.of(Service.values())
                                        .map(Service::label)
                                        .toList() + "."));
        try {
            stack.deliverTo(service, url);
        } catch (IllegalArgumentException e) {
            throw new Exit.Stop(Exit.WRONG_CALL, requireNonNull(e.getMessage()));
        }
        return service;
    }
}
