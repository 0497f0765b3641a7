package dev.snowmelt.operator;

import dev.snowmelt.model.Polling;
import dev.snowmelt.operator.console.ConsoleServer;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "console", description = "Show the migration in a browser, until stopped. It only reads.")
final class ConsoleCommand extends Subcommand {
    @Option(names = "--port", paramLabel = "N", description = "On 127.0.0.1 (default: any free one).")
    private int port;

    @Override
    public Integer call() throws IOException {
        try (Deployment deployment = main().connect();
                ConsoleServer console = new ConsoleServer(deployment, port)) {
            // Missing credentials or buckets are better told here than on the page.
            deployment.context("operator").journal().migration().read();
            Terminal terminal = main().terminal();
            terminal.result(
                    Map.of("console", console.url()),
                    () -> terminal.say("The console is at " + console.url() + "\nStop with Ctrl-C."));
            Polling.sleep(Duration.ofMillis(Long.MAX_VALUE));
            return Exit.DONE;
        }
    }
}
