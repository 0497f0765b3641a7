package dev.snowmelt.operator;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.coordinator.Briefing;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.StatusReport;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.runtime.Context;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cutover",
        description = "Freeze the source, apply the last changes, prove them and repoint; or go back.",
        synopsisSubcommandLabel = "STEP",
        subcommands = {
            CutoverAids.Check.class,
            CutoverCommand.Rehearse.class,
            CutoverAids.Approve.class,
            CutoverCommand.Run.class,
            CutoverCommand.Freeze.class,
            CutoverCommand.FinalDelta.class,
            CutoverCommand.Repoint.class,
            CutoverCommand.Rollback.class,
            CutoverAids.Tick.class,
            CutoverCommand.Close.class,
            CutoverAids.ThawScript.class
        })
final class CutoverCommand {
    private abstract static class Step extends WaveCommand {
        @Option(
                names = "--execute",
                description = "Do it. Without this, a step that freezes, repoints or closes only prints its plan.")
        private boolean execute;

        @Option(names = "--no-wait", description = "Return once the command is published.")
        private boolean noWait;

        final int take(Action action, Map<String, String> overrides, boolean discardTargetWrites) {
            Terminal terminal = main().terminal();
            Payload.Command draft = draft(action, overrides, discardTargetWrites);
            try (Deployment deployment = main().connect()) {
                Context context = deployment.context("operator");
                if (!execute && action.needsApproval()) {
                    List<String> steps = brief(deployment, context, draft, Briefing::steps);
                    terminal.result(Map.of("executed", false, "steps", steps), () -> {
                        steps.forEach(terminal::say);
                        terminal.say("Nothing was changed. Add --execute to do it.");
                    });
                    return Exit.DONE;
                }
                Steering steering = new Steering(context, terminal);
                OptionalLong accepted = steering.send(
                        expiry -> Payload.Command.ofWave(action, expiry, wave(), overrides, discardTargetWrites),
                        !noWait);
                if (accepted.isEmpty()) {
                    return Exit.DONE;
                }
                String wave = requireNonNullElse(wave(), Wave.DEFAULT).toLowerCase(Locale.ROOT);
                Cutover cutover = steering.awaitCutover(wave, accepted.getAsLong());
                StatusReport.ofWave(context, wave).print(terminal);
                boolean done = switch (action) {
                    case CUTOVER_ROLLBACK -> cutover.phase() == Phase.READY;
                    case CUTOVER_REHEARSE -> cutover.aim().reason() == null;
                    default -> cutover.phase() != Phase.READY;
                };
                return done ? Exit.DONE : Exit.DIFFERS_OR_REFUSED;
            }
        }
    }

    private abstract static class CheckedStep extends Step {
        @Mixin
        final Overrides overrides = new Overrides();
    }

    @Command(
            name = "rehearse",
            description = "Take every step but stopping writers and repointing, and predict the freeze's length.")
    static final class Rehearse extends Step {
        @Override
        public Integer call() {
            return take(Action.CUTOVER_REHEARSE, Map.of(), false);
        }
    }

    @Command(
            name = "run",
            description = "Go from ready to repointed. If a table is not proved equal, the source is thawed.")
    static final class Run extends CheckedStep {
        @Override
        public Integer call() {
            return take(Action.CUTOVER_RUN, overrides.byLine(), false);
        }
    }

    @Command(
            name = "freeze",
            description = "Catch up, enforce the checklist, and stop every writer of the source tables.")
    static final class Freeze extends CheckedStep {
        @Override
        public Integer call() {
            return take(Action.CUTOVER_FREEZE, overrides.byLine(), false);
        }
    }

    @Command(name = "final-delta", description = "Apply the last changes, prove every table, and run the smoke tests.")
    static final class FinalDelta extends Step {
        @Override
        public Integer call() {
            return take(Action.CUTOVER_FINAL_DELTA, Map.of(), false);
        }
    }

    @Command(name = "repoint", description = "Point applications at BigQuery. The source stays frozen.")
    static final class Repoint extends Step {
        @Override
        public Integer call() {
            return take(Action.CUTOVER_REPOINT, Map.of(), false);
        }
    }

    @Command(
            name = "rollback",
            description = "Undo the repoint, restore the source's grants and feeders, and follow its changes again.")
    static final class Rollback extends CheckedStep {
        @Option(names = "--discard-target-writes", description = "Give up what BigQuery has taken since the repoint.")
        private boolean discardTargetWrites;

        @Override
        public Integer call() {
            return take(Action.CUTOVER_ROLLBACK, overrides.byLine(), discardTargetWrites);
        }
    }

    @Command(name = "close", description = "End the cutover for good. There is no rollback after it.")
    static final class Close extends CheckedStep {
        @Override
        public Integer call() {
            return take(Action.CUTOVER_CLOSE, overrides.byLine(), false);
        }
    }
}
