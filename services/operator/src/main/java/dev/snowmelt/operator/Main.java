package dev.snowmelt.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
        name = "snowmelt",
        description = "Moves a live Snowflake warehouse to BigQuery, proves that every value arrived, and cuts over.",
        version = "snowmelt 0.1.0",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            InitCommand.class,
            SandboxCommand.class,
            SqlCommand.class,
            DoctorCommand.class,
            PlanCommand.class,
            ServeCommand.class,
            TableCommands.Start.class,
            TableCommands.Sync.class,
            TableCommands.Pause.class,
            TableCommands.Resume.class,
            TableCommands.Status.class,
            ConsoleCommand.class,
            LogCommand.class,
            ReconcileCommand.class,
            RepairCommand.class,
            ReportCommand.class,
            ReplayCommand.class,
            InventoryCommand.class,
            TranslateCommand.class,
            GenerateCommand.class,
            CutoverCommand.class,
            EvidenceCommand.class,
            DecommissionCommand.class,
            KeygenCommand.class,
            CompletionCommand.class
        })
public final class Main {
    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "The migration file (default: migration.yaml).")
    private Path file = Path.of("migration.yaml");

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print results as JSON.")
    private boolean json;

    @Option(names = "--stack-trace", scope = ScopeType.INHERIT, description = "Show where an error came from.")
    private boolean stackTrace;

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean interactive;

    private Main(PrintWriter out, PrintWriter err, boolean interactive) {
        this.out = out;
        this.err = err;
        this.interactive = interactive;
    }

    public static void main(String[] arguments) {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tT %4$s %5$s%6$s%n");
        Logger.getLogger("").setLevel(Level.WARNING);
        // Google's clients otherwise keep five connections alive, and open a new one for every other call.
        System.setProperty("http.maxConnections", "64");
        PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        PrintWriter err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        System.exit(run(out, err, Boolean.getBoolean("snowmelt.terminal"), arguments));
    }

    /** @param interactive whether standard error is a terminal, on which progress can be redrawn */
    public static int run(PrintWriter out, PrintWriter err, boolean interactive, String... arguments) {
        Main main = new Main(out, err, interactive);
        try {
            return new CommandLine(main)
                    .setOut(out)
                    .setErr(err)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setExecutionExceptionHandler((fault, command, parsed) -> main.report(fault))
                    .execute(arguments);
        } catch (OutOfMemoryError e) {
            return main.report(e);
        } finally {
            out.flush();
        }
    }

    Path file() {
        return file;
    }

    Terminal terminal() {
        return new Terminal(out, err, json, interactive);
    }

    Deployment connect() {
        return new Deployment(file);
    }

    private int report(Throwable fault) {
        out.flush();
        err.println(Terminal.printable(Exit.explain(fault)));
        if (stackTrace) {
            fault.printStackTrace(err);
        }
        return Exit.statusOf(fault);
    }
}
