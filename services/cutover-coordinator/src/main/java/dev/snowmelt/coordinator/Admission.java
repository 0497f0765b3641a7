package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.Approval;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.CutoverSettings;
import dev.snowmelt.contracts.config.InvalidMigrationFile;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.cutover.ChecklistLine;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.Order;
import dev.snowmelt.runtime.CommandDesk;
import dev.snowmelt.runtime.Context;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a cutover command may be carried out now. It changes nothing. */
record Admission(
        Scene scene, Payload.Command command, @Nullable Instant sentAt) {
    private static final int MOST_TABLES = 3_000;

    static Admission of(
            Context context, Source source, MigrationState state, Payload.Command command, @Nullable Instant sentAt) {
        if (command.tables() != null && !command.tables().isEmpty()) {
            throw new CommandDesk.Rejection(
                    "A cutover covers a whole wave. Send the command without `tables`, and name the wave in `wave`.");
        }
        CommandDesk.tablesOf(command, state);
        return new Admission(
                new Scene(
                        context,
                        source,
                        state,
                        waveOf(command, context.migration().cutover(), state)),
                command,
                sentAt);
    }

    /** Where there are waves, leaving the name out would cut over all the other tables by mistake. */
    private static String waveOf(Payload.Command command, CutoverSettings settings, MigrationState state) {
        List<String> known = state.waveNames(settings);
        String given = command.wave() == null && known.size() == 1 ? Wave.DEFAULT : command.wave();
        return known.stream()
                .filter(name -> name.equalsIgnoreCase(given))
                .findFirst()
                .orElseThrow(() -> new CommandDesk.Rejection(
                        (given == null ? "The migration has waves." : "There is no such wave.")
                                + " Name one with --wave: " + Words.list(known) + "."));
    }

    CommandDesk.Decision decide() {
        if (command.action() == Action.CUTOVER_APPROVE) {
            Approval approval = Optional.ofNullable(command.approval())
                    .orElseThrow(() -> new CommandDesk.Rejection(
                            "The command has no `approval`. Make it with `snowmelt cutover approve`."));
            return new CommandDesk.Decision(
                    List.of(),
                    new Order(scene.name(), null, Map.of(), List.of(new Approvals(scene).admit(approval)), null));
        }
        if (command.action() == Action.CUTOVER_TICK) {
            return new CommandDesk.Decision(List.of(), new Order(scene.name(), null, Map.of(), List.of(), consumer()));
        }
        if (sentAt != null && sentAt.isBefore(scene.cutover().past().sentAt())) {
            throw new CommandDesk.Rejection(
                    "A command that was sent later has been answered already. Look at `snowmelt status`, and send this one again if it is still meant.");
        }
        requirePhase();
        Approvals approvals = new Approvals(scene);
        enforce(List.of(approvals.line(command)));
        requireReadiness();
        return new CommandDesk.Decision(
                scene.cutover().phase() == Phase.READY ? List.copyOf(scene.tables()) : List.of(),
                new Order(scene.name(), sentAt, command.overrides(), approvals.of(command), null));
    }

    void requirePhase() {
        Cutover cutover = scene.cutover();
        Phase phase = cutover.phase();
        if (command.action() == Action.CUTOVER_ROLLBACK && phase == Phase.READY) {
            // The freeze that it is meant to undo may still be on its way.
            throw new CommandDesk.Rejection(
                    needs("under way or repointed"), new Order(scene.name(), sentAt, Map.of(), List.of(), null));
        }
        boolean real = !cutover.isRehearsing();
        switch (command.action()) {
            case CUTOVER_FREEZE, CUTOVER_REHEARSE -> require(phase == Phase.READY, "ready");
            case CUTOVER_FINAL_DELTA ->
                require(real && phase == Phase.FROZEN && cutover.goal() == Phase.FROZEN, "frozen");
            case CUTOVER_REPOINT -> require(real && phase == Phase.VERIFIED, "verified");
            case CUTOVER_RUN -> require(real && phase.compareTo(Phase.VERIFIED) <= 0, "ready or under way");
            case CUTOVER_CLOSE -> require(phase == Phase.REPOINTED, "repointed");
            default -> require(phase.compareTo(Phase.REPOINTED) <= 0, "under way or repointed");
        }
        if (scene.tables().isEmpty()) {
            throw new CommandDesk.Rejection(
                    "Wave " + scene.name() + " has no table. Correct its `tables`, or run `snowmelt sync`.");
        }
        if (scene.tables().size() > MOST_TABLES && phase == Phase.READY) {
            throw new CommandDesk.Rejection(
                    "Wave " + scene.name() + " has more than " + Words.count(MOST_TABLES, "table")
                            + ", whose grants IAM's quota lets no handler read in time. Split it under `cutover.waves`.");
        }
        command.overrides().forEach(Admission::requireOverridable);
    }

    /** Only what is quick to see. A freeze goes through the whole checklist once it has caught up. */
    void requireReadiness() {
        Phase phase = scene.cutover().phase();
        try {
            if (phase == Phase.READY) {
                enforce(new Checklist(scene, new Survey(scene), null).quick());
            } else if (command.action() == Action.CUTOVER_CLOSE) {
                enforce(closing());
            } else if (phase.isHandedOver()) {
                List<TableName> written = command.discardTargetWrites()
                        ? List.of()
                        : Scene.having(
                                new TargetWrites(scene, scene.now().toEpochMilli()).find(true),
                                TargetWrites.Sign.WRITTEN::equals);
                if (!written.isEmpty()) {
                    throw new CommandDesk.Rejection(TargetWrites.refusal(written));
                }
                if (!command.overrides().containsKey(ChecklistLine.Item.TARGET_WRITERS.label())) {
                    enforce(List.of(new TargetSurvey(scene, scene.states(scene.tables()))
                            .writers(Repointer.planOf(scene, scene.freeze()))));
                }
            }
        } catch (Fault | InvalidMigrationFile e) {
            throw new CommandDesk.Rejection(requireNonNull(e.getMessage()), true);
        }
    }

    /** What must hold before a close. */
    List<ChecklistLine> closing() {
        return List.of(
                Sentry.slipped(scene)
                        .map(what -> ChecklistLine.failed(ChecklistLine.Item.PROOF, what, null))
                        .orElse(ChecklistLine.ok(
                                ChecklistLine.Item.PROOF, "Snowflake has not changed since the final delta.")),
                ChecklistLine.unless(
                        ChecklistLine.Item.CONSUMERS,
                        scene.cutover().unticked(scene.wave()),
                        "Not repointed yet: ",
                        "Repoint each, and run `snowmelt cutover tick NAME`.",
                        "Every listed consumer is repointed."));
    }

    private String consumer() {
        require(scene.cutover().phase() == Phase.REPOINTED, "repointed");
        return scene.wave().consumers().stream()
                .filter(name -> name.equalsIgnoreCase(command.consumer()))
                .findFirst()
                .orElseThrow(() -> new CommandDesk.Rejection("The wave's `consumers` has no such name. It has: "
                        + Words.list(scene.wave().consumers()) + "."));
    }

    private static void requireOverridable(String item, String reason) {
        List<String> allowed = Stream.of(ChecklistLine.Item.values())
                .filter(ChecklistLine.Item::isOverridable)
                .map(ChecklistLine.Item::label)
                .toList();
        if (!allowed.contains(item)) {
            throw new CommandDesk.Rejection(
                    "`" + item + "` cannot be overridden. These can: " + Words.list(allowed) + ".");
        }
        if (reason.isBlank()) {
            throw new CommandDesk.Rejection("An override needs a reason. Give it as --override " + item + "=REASON.");
        }
    }

    private void enforce(List<ChecklistLine> lines) {
        Checklist.obstacle(
                        Checklist.overriding(lines, command.overrides()), command.action() == Action.CUTOVER_REHEARSE)
                .ifPresent(reason -> {
                    throw new CommandDesk.Rejection(reason);
                });
    }

    private void require(boolean allowed, String phase) {
        if (!allowed) {
            throw new CommandDesk.Rejection(needs(phase));
        }
    }

    private String needs(String phase) {
        return "The cutover is " + scene.cutover().label() + ", and `"
                + command.action().typed() + "` needs it to be " + phase + ". `snowmelt status` shows where it stands.";
    }
}
