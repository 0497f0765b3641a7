package dev.snowmelt.operator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.coordinator.Briefing;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.runtime.CommandDesk;
import dev.snowmelt.runtime.Context;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command about one wave's cutover. */
abstract class WaveCommand extends Subcommand {
    @Option(
            names = "--wave",
            paramLabel = "NAME",
            description = "Needed where the migration file has waves; `default` has the other tables.")
    private @Nullable String wave;

    /** For a step that goes through a checklist. */
    static final class Overrides {
        @Option(
                names = "--override",
                paramLabel = "LINE=REASON",
                description = "Pass over a line of the checklist. The reason is logged.")
        private Map<String, String> given = Map.of();

        Map<String, String> byLine() {
            Map<String, String> lines = new TreeMap<>();
            given.forEach((line, reason) ->
                    lines.put(line.strip().toLowerCase(Locale.ROOT).replace('_', '-'), reason));
            return lines;
        }
    }

    /** The steps that approvers sign. */
    enum Signed {
        RUN,
        FREEZE,
        REPOINT,
        ROLLBACK,
        CLOSE;

        Action action() {
            return Action.valueOf("CUTOVER_" + name());
        }
    }

    final @Nullable String wave() {
        return wave;
    }

    final Payload.Command draft(Action action, Map<String, String> overrides, boolean discardTargetWrites) {
        return Payload.Command.ofWave(action, Instant.MAX, wave, overrides, discardTargetWrites);
    }

    /** Asks what the coordinator would, without sending anything. */
    static <T> T brief(
            Deployment deployment, Context context, Payload.Command command, Function<Briefing, T> question) {
        try (Source source = deployment.sources().fresh()) {
            return question.apply(new Briefing(context, source, command));
        } catch (CommandDesk.Rejection rejection) {
            throw new Exit.Stop(Exit.DIFFERS_OR_REFUSED, requireNonNull(rejection.getMessage()));
        }
    }
}
