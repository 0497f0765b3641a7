package dev.snowmelt.operator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.coordinator.DryRun;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.StatusReport;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.runtime.CommandDesk;
import dev.snowmelt.runtime.Context;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "cutover",
        description = "Freeze the source, apply the last changes, prove them and repoint; or go back.",
        synopsisSubcommandLabel = "STEP",
        subcommands = {
            CutoverCommand.Run.class,
            CutoverCommand.Freeze.class,
            CutoverCommand.FinalDelta.class,
            CutoverCommand.Repoint.class,
            CutoverCommand.Rollback.class
        })
final class CutoverCommand {
    private abstract static class Step extends Subcommand {
        @Option(
                names = "--execute",
                description = "Do it. Without this, a step that freezes or repoints only prints its plan.")
        private boolean execute;

        @Option(names = "--no-wait", description = "Return once the command is published.")
        private boolean noWait;

        final int take(Action action, boolean discardTargetWrites) {
            Terminal terminal = main().terminal();
            Function<Instant, Payload.Command> command =
                    expiry -> new Payload.Command(action, expiry, null, discardTargetWrites, false, null);
            try (Deployment deployment = main().connect()) {
                Context context = deployment.context("operator");
                if (!execute && action != Action.CUTOVER_FINAL_DELTA) {
                    return preview(deployment, context, command.apply(Instant.MAX));
                }
                Steering steering = new Steering(context, terminal);
                OptionalLong accepted = steering.send(command, !noWait);
                if (accepted.isEmpty()) {
                    return Exit.DONE;
                }
                Cutover cutover = steering.awaitCutover(accepted.getAsLong());
                StatusReport.read(context).print(terminal);
                return (cutover.phase() == Phase.READY) == (action == Action.CUTOVER_ROLLBACK)
                        ? Exit.DONE
                        : Exit.DIFFERS_OR_REFUSED;
            }
        }

        private int preview(Deployment deployment, Context context, Payload.Command command) {
            Terminal terminal = main().terminal();
            try (Source source = deployment.sources().fresh()) {
                List<String> steps = DryRun.steps(context, source, command);
                terminal.result(Map.of("executed", false, "steps", steps), () -> {
                    steps.forEach(terminal::say);
                    terminal.say("Nothing was changed. Add --execute to do it.");
                });
                return Exit.DONE;
            } catch (CommandDesk.Rejection rejection) {
                throw new Exit.Stop(Exit.DIFFERS_OR_REFUSED, requireNonNull(rejection.getMessage()));
            }
        }
    }

    @Command(
            name = "run",
            description = "Go from ready to repointed. If a table is not proved equal, the source is thawed.")
    static final class Run extends Step {
        @Override
        public Integer call() {
            return take(Action.CUTOVER_RUN, false);
        }
    }

    @Command(
            name = "freeze",
            description = "Catch up, then take every write grant and the ownership of the source tables.")
    static final class Freeze extends Step {
        @Override
        public Integer call() {
            return take(Action.CUTOVER_FREEZE, false);
        }
    }

    @Command(name = "final-delta", description = "Apply the last changes, and prove every table.")
    static final class FinalDelta extends Step {
        @Override
        public Integer call() {
            return take(Action.CUTOVER_FINAL_DELTA, false);
        }
    }

    @Command(name = "repoint", description = "Point applications at BigQuery. The source stays frozen.")
    static final class Repoint extends Step {
        @Override
        public Integer call() {
            return take(Action.CUTOVER_REPOINT, false);
        }
    }

    @Command(
            name = "rollback",
            description = "Point applications back, restore the source's grants, and follow its changes again.")
    static final class Rollback extends Step {
        @Option(names = "--discard-target-writes", description = "Give up what BigQuery has taken since the repoint.")
        private boolean discardTargetWrites;

        @Override
        public Integer call() {
            return take(Action.CUTOVER_ROLLBACK, discardTargetWrites);
        }
    }
}
