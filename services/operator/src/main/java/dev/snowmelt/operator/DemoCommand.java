package dev.snowmelt.operator;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.snowmelt.model.Service;
import dev.snowmelt.operator.console.ConsoleServer;
import dev.snowmelt.operator.demo.Demo;
import dev.snowmelt.operator.host.LocalStack;
import dev.snowmelt.operator.host.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Migrate a shop of a million rows in a sandbox, while a writer keeps changing it.")
final class DemoCommand extends Subcommand {
    @Option(names = "--stay", description = "Keep the sandbox and its console up afterwards, until Enter is pressed.")
    private boolean stay;

    @Override
    @SuppressWarnings("try") // The server works in the background for as long as it is open.
    public Integer call() throws IOException {
        Path folder = Files.createTempDirectory("snowmelt-demo");
        try (LocalStack stack = new LocalStack(folder);
                Server server = new Server(stack.deployment(), EnumSet.allOf(Service.class));
                ConsoleServer console = new ConsoleServer(stack.deployment(), 0)) {
            main().terminal().note("Watch it in the console, at " + console.url());
            new Demo(stack, main().terminal()).run();
            if (stay) {
                main().terminal().out().flush();
                main().terminal().note("The console is still at " + console.url() + "\nPress Enter to end the demo.");
                var unused = System.in.read();
            }
            return Exit.DONE;
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
