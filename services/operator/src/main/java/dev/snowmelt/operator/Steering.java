package dev.snowmelt.operator;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.model.state.Wants;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Activity;
import dev.snowmelt.operator.view.CutoverReport;
import dev.snowmelt.operator.view.Progress;
import dev.snowmelt.operator.view.TableReport;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.runtime.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;

/** Publishes a command, and follows it to its end in the log. The command line itself changes nothing. */
final class Steering {
    private static final Duration LIFE = Duration.ofMinutes(1);
    private static final Duration UNATTENDED_LIFE = Duration.ofMinutes(10);
    private static final Duration ANSWER_SLACK = Duration.ofSeconds(20);

    /** By then the retries have outlasted BigQuery's ten-second rate limits. */
    private static final int FAILURES_TO_GIVE_UP = 7;

    private final Context context;
    private final Terminal terminal;
    private final Instant begunAt;

    Steering(Context context, Terminal terminal) {
        this.context = context;
        this.terminal = terminal;
        begunAt = context.clock().instant();
    }

    /** The number of the log entry that accepted the command; empty if the caller does not wait. */
    OptionalLong send(Function<Instant, Payload.Command> expiring, boolean wait) {
        String id = UUID.randomUUID().toString();
        Instant expiry = context.clock().instant().plus(wait ? LIFE : UNATTENDED_LIFE);
        Payload.Command command = expiring.apply(expiry);
        Action action = command.action();
        Event event = new Event(id, context.migration().name(), command);
        try {
            Event.decode(event.encode(expiry));
        } catch (Event.Malformed e) {
            throw new Exit.Stop(Exit.WRONG_CALL, "No service could read this command. " + e.getMessage());
        }
        context.publisher().publish(event);
        if (!wait) {
            terminal.result(
                    Map.of("command_id", id, "expires_at", expiry),
                    () -> terminal.say(
                            "Sent " + action.label() + " as command " + id + ". `snowmelt status` shows how it goes."));
            return OptionalLong.empty();
        }
        MigrationState.Answer answer;
        try (Progress progress = new Progress(terminal)) {
            answer = Polling.until(LIFE.plus(ANSWER_SLACK), () -> {
                        if (Duration.between(begunAt, context.clock().instant()).toSeconds() >= 3) {
                            progress.show(
                                    0,
                                    "waiting for " + Service.answering(action).label() + " to answer");
                        }
                        return Optional.ofNullable(migration().answers().get(id));
                    })
                    .orElseThrow(
                            () -> new Exit.Stop(
                                    Exit.SERVICE_FAILED,
                                    Service.answering(action).label()
                                            + " did not answer, and the command has expired. Run `snowmelt serve`, or check the deployed functions."));
        }
        if (answer.rejection() != null) {
            throw new Exit.Stop(answer.fault() ? Exit.SERVICE_FAILED : Exit.DIFFERS_OR_REFUSED, answer.rejection());
        }
        return OptionalLong.of(answer.number());
    }

    /** Waits until every table has met a condition that stays true. */
    void await(List<TableName> tables, Predicate<TableState> done) {
        Map<TableName, TableState> waiting = new LinkedHashMap<>();
        tables.forEach(table -> waiting.put(table, TableState.NEW));
        try (Progress progress = new Progress(terminal)) {
            Instant nextSurvey = Instant.EPOCH;
            while (true) {
                // One unfinished table is enough to go on waiting; the others are read now and then, for the bar.
                if (context.clock().instant().isAfter(nextSurvey)) {
                    MigrationState state = migration();
                    waiting.keySet().removeIf(table -> state.wants(table).equals(Wants.NONE));
                    waiting.putAll(Parallel.toMap(waiting.keySet(), Deployment.READ_WIDTH, this::table));
                    nextSurvey = context.clock().instant().plusMillis(1_000 + 20L * waiting.size());
                }
                for (Map.Entry<TableName, TableState> entry : waiting.entrySet()) {
                    entry.setValue(table(entry.getKey()));
                    if (!done.test(entry.getValue())) {
                        break;
                    }
                }
                waiting.values().removeIf(done);
                if (waiting.values().stream().allMatch(this::isStuck)) {
                    break;
                }
                int finished = tables.size() - waiting.size();
                Map.Entry<TableName, TableState> first =
                        waiting.entrySet().iterator().next();
                progress.show(
                        (finished
                                        + waiting.values().stream()
                                                .mapToDouble(table ->
                                                        Activity.of(table).fraction())
                                                .sum())
                                / tables.size(),
                        finished + "/" + tables.size() + " tables, "
                                + Activity.of(first.getValue()).label() + " "
                                + first.getKey().table());
                pause();
            }
        }
        if (!waiting.isEmpty()) {
            throw new Exit.Stop(
                    Exit.SERVICE_FAILED,
                    waiting.entrySet().stream()
                            .map(table -> table.getKey() + ": " + TableReport.message(table.getValue()))
                            .collect(joining("\n")));
        }
    }

    /** Waits until the cutover rests, in the phase that was asked for or back at the start. */
    Cutover awaitCutover(String wave, long request) {
        Set<Long> shown = new HashSet<>();
        try (Progress progress = new Progress(terminal)) {
            while (true) {
                Cutover cutover = migration().wave(wave);
                TableState.Trouble trouble = cutover.trouble();
                if (trouble != null && trouble.count() >= FAILURES_TO_GIVE_UP) {
                    throw new Exit.Stop(
                            Exit.SERVICE_FAILED,
                            CutoverReport.of(context, wave, cutover).sentence());
                }
                if (cutover.entered() >= request && shown.add(cutover.entered())) {
                    progress.close();
                    terminal.note(Terminal.seconds(Math.max(
                                    0,
                                    Duration.between(begunAt, cutover.enteredAt())
                                            .toMillis()))
                            + "  " + (cutover.isRehearsing() ? "rehearsing " : "")
                            + cutover.phase().label());
                }
                if (cutover.phase() == cutover.goal()) {
                    return cutover;
                }
                progress.show(
                        (double) EnumSet.range(Phase.READY, cutover.phase()).size()
                                / EnumSet.range(Phase.READY, Phase.REPOINTED).size(),
                        cutover.phase() == Phase.FINAL_DELTA_APPLIED
                                ? "proving"
                                : cutover.phase().label());
                pause();
            }
        }
    }

    MigrationState migration() {
        return context.journal().migration().read().state();
    }

    private TableState table(TableName name) {
        return context.journal().table(name).read().state();
    }

    private boolean isStuck(TableState state) {
        return state.troubles().values().stream()
                .anyMatch(trouble ->
                        trouble.count() >= FAILURES_TO_GIVE_UP && trouble.at().isAfter(begunAt));
    }

    private void pause() {
        Polling.sleep(Duration.ofMillis(Math.min(
                40 + Duration.between(begunAt, context.clock().instant()).toMillis() / 50, 2_000)));
    }
}
