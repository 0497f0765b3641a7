package dev.snowmelt.coordinator;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Approval;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.model.cutover.ChecklistLine;
import dev.snowmelt.model.cutover.Repoint;
import dev.snowmelt.model.ports.SecretVersions;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.state.Freeze;
import dev.snowmelt.runtime.CommandDesk;
import dev.snowmelt.runtime.Context;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** What the command line can learn of a cutover command without sending it. It passes the coordinator's own admission. */
public final class Briefing {
    private final Admission admission;
    private final Scene scene;
    private final Payload.Command command;

    /** Throws a {@link CommandDesk.Rejection} if the command names no wave. */
    public Briefing(Context context, Source source, Payload.Command command) {
        admission = Admission.of(
                context, source, context.journal().migration().read().state(), command, null);
        scene = admission.scene();
        this.command = command;
    }

    public String wave() {
        return scene.name();
    }

    public Set<TableName> tables() {
        return scene.tables();
    }

    /** What an approver signs. */
    public Approval.Statement statement(Instant expiresAt) {
        return new Approvals(scene)
                .statement(command, expiresAt, UUID.randomUUID().toString());
    }

    public List<ChecklistLine> checklist() {
        admission.requirePhase();
        if (command.action() == Action.CUTOVER_CLOSE) {
            return withApprovals(admission.closing());
        }
        if (scene.cutover().phase() != Phase.READY) {
            throw new CommandDesk.Rejection("The cutover is " + scene.cutover().label()
                    + ". `snowmelt --json log` has the checklist that its freeze passed.");
        }
        return checklist(new Survey(scene));
    }

    /** What the command would do, after the lines of the checklist that are not simply in order. */
    public List<String> steps() {
        admission.requirePhase();
        admission.requireReadiness();
        Phase phase = scene.cutover().phase();
        Survey survey = new Survey(scene);
        List<String> steps = new ArrayList<>();
        (phase == Phase.READY ? checklist(survey) : withApprovals(List.of()))
                .stream()
                        .filter(line -> line.outcome() == ChecklistLine.Outcome.FAILED)
                        .forEach(line -> steps.add("It would be stopped by " + line.sentence()));
        if (command.action() == Action.CUTOVER_CLOSE) {
            steps.add(
                    "Close the cutover. The source stays frozen, is no longer watched, and cannot be rolled back to.");
        } else if (command.action() == Action.CUTOVER_ROLLBACK) {
            back(steps, phase);
        } else {
            forward(
                    steps,
                    phase,
                    scene.cutover().freeze() == null
                            ? survey.freezeBegun(null, null).at(scene.now())
                            : scene.freeze());
        }
        return steps;
    }

    /** For the freeze under way or, if there is none, for one that began now. */
    public String thawScript() {
        return thawScript(
                scene,
                scene.cutover().holdsSource() || scene.cutover().phase() == Phase.THAWING
                        ? scene.freeze()
                        : new Survey(scene).freezeBegun(null, null).at(scene.now()));
    }

    /** The log entry that a wave's pointer names, or 0 if this migration has not written it. */
    public static long pointedAt(Context context, SecretVersions secrets, Wave wave) {
        return new Pointer(secrets)
                .read(context, wave.pointer())
                .filter(contents -> context.migration().name().equals(contents.migration()))
                .map(Pointer.Contents::entry)
                .orElse(0L);
    }

    static String thawScript(Scene scene, Freeze freeze) {
        return new Freezer(scene, freeze)
                .thawing().stream()
                        .map(change -> scene.source().access().statement(change) + "\n")
                        .collect(joining(
                                "",
                                """
                        -- Thaws wave %s of %s by hand, for when Snowmelt cannot. Run it with a role that has MANAGE GRANTS,
                        -- and OPERATE on the tasks and pipes. Stop the cutover-coordinator first, or it freezes the tables again.
                        -- After a repoint, first take BigQuery's write grants away and set the pointer to snowflake.
                        """.formatted(
                                                scene.name(),
                                                scene.context().migration().name()),
                                ""));
    }

    private List<ChecklistLine> checklist(Survey survey) {
        return withApprovals(new Checklist(scene, survey, null).all());
    }

    private List<ChecklistLine> withApprovals(List<ChecklistLine> lines) {
        return Checklist.overriding(
                Stream.concat(lines.stream(), Stream.of(new Approvals(scene).line(command)))
                        .toList(),
                command.overrides());
    }

    private void forward(List<String> steps, Phase phase, Freeze freeze) {
        if (phase == Phase.READY) {
            steps.add("Bring " + Words.count(scene.tables().size(), "table")
                    + " up to now, prove them, and go through the checklist.");
            steps.add("Freeze the source, for at most "
                    + Words.duration(scene.wave().limits().deadline()) + ":");
            new Freezer(scene, freeze).freezing().forEach(change -> steps.add("  " + change));
        }
        if (command.action() == Action.CUTOVER_RUN && phase != Phase.VERIFIED) {
            steps.add(
                    "Apply the final delta, prove every table and run the smoke tests. Thaw the source if one fails.");
        }
        if (command.action() != Action.CUTOVER_FREEZE) {
            Repoint repoint = Repointer.planOf(scene, freeze);
            steps.add("Check that neither side has changed since, and repoint:");
            repoint.views().forEach(view -> steps.add("  make view " + view.name() + " read " + view.table()));
            repoint.grants()
                    .forEach(grant -> steps.add(
                            "  " + grant.on() + ": grant " + grant.role() + " to " + Words.list(grant.principals())));
            point(steps, repoint, "bigquery");
        }
    }

    private void back(List<String> steps, Phase phase) {
        if (phase.isHandedOver()) {
            Repoint repoint = Repointer.planOf(scene, scene.freeze());
            steps.add("Undo the repoint:");
            repoint.grants()
                    .forEach(grant -> steps.add("  " + grant.on() + ": revoke " + grant.role() + " from "
                            + Words.list(grant.principals())));
            repoint.views()
                    .forEach(view ->
                            steps.add("  " + (view.before() == null ? "drop" : "restore") + " view " + view.name()));
            point(steps, repoint, "snowflake");
            if (command.discardTargetWrites()) {
                Scene.having(new TargetWrites(scene, 0).find(false), TargetWrites.Sign.WRITTEN::equals)
                        .forEach(table -> steps.add(
                                "Replace the rows of " + table + "'s target, losing its writes since the repoint."));
            }
        }
        if (scene.cutover().holdsSource()) {
            steps.add("Thaw the source:");
            new Freezer(scene, scene.freeze()).thawing().forEach(change -> steps.add("  " + change));
        }
        steps.add("Follow the source's changes again.");
    }

    private void point(List<String> steps, Repoint repoint, String warehouse) {
        steps.add("  write " + warehouse + " to " + repoint.pointer());
        scene.wave().handover().webhooks().forEach(webhook -> steps.add("  call the webhook at " + webhook.url()));
    }
}
