package dev.snowmelt.operator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.config.Channel;
import dev.snowmelt.contracts.config.Monitoring;
import dev.snowmelt.model.ports.Courier;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.reconciler.DailyReport;
import java.util.List;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "report", description = "Print the daily report: differences, lag, refusals and failures.")
final class ReportCommand extends Subcommand {
    private enum Format {
        MARKDOWN,
        HTML
    }

    @Option(names = "--format", paramLabel = "markdown|html", description = "Default: markdown.")
    private Format format = Format.MARKDOWN;

    @Option(names = "--send", description = "Also send it now, as the migration file's `report` says.")
    private boolean send;

    @Override
    public Integer call() {
        Terminal terminal = main().terminal();
        try (Deployment deployment = main().connect()) {
            Monitoring.Report settings = deployment.migration().monitoring().report();
            if (send && settings == null) {
                throw new Exit.Stop(
                        Exit.WRONG_CALL, "The migration file has no `report`. Add one, with `email` or `webhook`.");
            }
            DailyReport report = DailyReport.read(deployment.context("operator"));
            Courier.Message message = report.message(UUID.randomUUID().toString());
            terminal.result(
                    report, () -> terminal.say((format == Format.HTML ? message.html() : message.markdown()).strip()));
            for (Channel channel : send ? requireNonNull(settings).channels() : List.<Channel>of()) {
                deployment.courier().send(channel, message);
                terminal.note("Sent by " + channel.kind() + ".");
            }
            return Exit.DONE;
        }
    }
}
