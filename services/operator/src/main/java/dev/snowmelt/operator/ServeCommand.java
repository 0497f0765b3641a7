package dev.snowmelt.operator;

import dev.snowmelt.model.Service;
import dev.snowmelt.operator.console.ConsoleServer;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.host.Provisioning;
import dev.snowmelt.operator.host.Server;
import dev.snowmelt.runtime.CloudLog;
import java.io.IOException;
import java.util.EnumSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Run the five services in this process, until stopped: a real migration with nothing deployed.")
final class ServeCommand extends Subcommand {
    @Option(names = "--create", description = "First create the buckets, topics and notification that are missing.")
    private boolean create;

    @Override
    public Integer call() throws IOException {
        try (Deployment deployment = main().connect()) {
            if (main().terminal().json()) {
                CloudLog.open(deployment.migration(), main().terminal().err()::println);
            }
            if (create) {
                new Provisioning(deployment).createBucketsAndTopics();
            }
            try (Server server = new Server(deployment, EnumSet.allOf(Service.class));
                    ConsoleServer page = new ConsoleServer(deployment, 0)) {
                main().terminal()
                        .note("Serving " + deployment.migration().name() + ". Console: " + page.url()
                                + "\nStop with Ctrl-C; the migration goes on from where it was.");
                throw server.awaitFailure();
            }
        }
    }
}
