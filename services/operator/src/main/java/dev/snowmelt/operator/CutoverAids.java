package dev.snowmelt.operator;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Approval;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.coordinator.Briefing;
import dev.snowmelt.model.cutover.ChecklistLine;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.runtime.Context;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The cutover commands that move no phase. */
final class CutoverAids {
    private CutoverAids() {}

    @Command(
            name = "check",
            description = "Print the checklist that a freeze, or a close, enforces. It changes nothing.")
    static final class Check extends WaveCommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "run|freeze|close",
                description = "The step to check for (default: run).")
        private Signed step = Signed.RUN;

        @Mixin
        private final Overrides overrides = new Overrides();

        @Override
        public Integer call() {
            Terminal terminal = main().terminal();
            try (Deployment deployment = main().connect()) {
                List<ChecklistLine> lines = brief(
                        deployment,
                        deployment.context("operator"),
                        draft(step.action(), overrides.byLine(), false),
                        Briefing::checklist);
                boolean passed = lines.stream().noneMatch(line -> line.outcome() == ChecklistLine.Outcome.FAILED);
                terminal.result(
                        Map.of("passed", passed, "checklist", lines),
                        () -> lines.forEach(line -> {
                            terminal.say(String.format(
                                    Locale.ROOT,
                                    "%-11s%-16s%s",
                                    Json.label(line.outcome()),
                                    line.item().label(),
                                    line.evidence()));
                            Stream.ofNullable(line.override() == null ? line.remedy() : "Reason: " + line.override())
                                    .forEach(more -> terminal.say(" ".repeat(27) + more));
                        }));
                return passed ? Exit.DONE : Exit.DIFFERS_OR_REFUSED;
            }
        }
    }

    @Command(
            name = "approve",
            description = "Sign one step, with its options, for the wave's tables. An approval counts once.")
    static final class Approve extends WaveCommand {
        @Parameters(paramLabel = "run|freeze|repoint|rollback|close", description = "The step to approve.")
        private Signed step = Signed.RUN;

        @Option(names = "--key", required = true, paramLabel = "FILE", description = "The approver's private key.")
        private Path key = Path.of("");

        @Option(
                names = "--hours",
                paramLabel = "N",
                description = "How long it lasts, up to 720 (default: ${DEFAULT-VALUE}).")
        private int hours = 12;

        @Option(names = "--discard-target-writes", description = "Approve a rollback that has this option.")
        private boolean discardTargetWrites;

        @Mixin
        private final Overrides overrides = new Overrides();

        @Override
        public Integer call() {
            Terminal terminal = main().terminal();
            PrivateKey signer = KeygenCommand.privateKey(key);
            try (Deployment deployment = main().connect()) {
                Context context = deployment.context("operator");
                Instant expiry =
                        context.clock().instant().plus(Duration.ofHours(hours)).truncatedTo(ChronoUnit.SECONDS);
                return brief(
                        deployment,
                        context,
                        draft(step.action(), overrides.byLine(), discardTargetWrites),
                        briefing -> {
                            Approval.Statement statement = briefing.statement(expiry);
                            new Steering(context, terminal)
                                    .send(
                                            sent -> Payload.Command.approving(
                                                    sent, briefing.wave(), Approval.sign(statement, signer)),
                                            true);
                            terminal.result(
                                    statement,
                                    () -> terminal.say("Approved `"
                                            + step.action().typed() + "` until " + expiry + ", for "
                                            + Words.count(briefing.tables().size(), "table") + ": "
                                            + Words.list(briefing.tables()) + "."));
                            return Exit.DONE;
                        });
            }
        }
    }

    @Command(name = "tick", description = "Record that a person has repointed one of the wave's `consumers`.")
    static final class Tick extends WaveCommand {
        @Parameters(paramLabel = "CONSUMER", description = "Its name in the migration file.")
        private String consumer = "";

        @Override
        public Integer call() {
            Terminal terminal = main().terminal();
            try (Deployment deployment = main().connect()) {
                new Steering(deployment.context("operator"), terminal)
                        .send(expiry -> Payload.Command.ticking(expiry, wave(), consumer), true);
                terminal.result(Map.of("ticked", consumer), () -> terminal.say("Ticked " + consumer + "."));
                return Exit.DONE;
            }
        }
    }

    @Command(name = "thaw-script", description = "Print the statements that thaw the source by hand.")
    static final class ThawScript extends WaveCommand {
        @Override
        public Integer call() {
            Terminal terminal = main().terminal();
            try (Deployment deployment = main().connect()) {
                String script = brief(
                        deployment,
                        deployment.context("operator"),
                        draft(Action.CUTOVER_ROLLBACK, Map.of(), false),
                        Briefing::thawScript);
                terminal.result(Map.of("script", script), () -> terminal.say(script.strip()));
                return Exit.DONE;
            }
        }
    }
}
