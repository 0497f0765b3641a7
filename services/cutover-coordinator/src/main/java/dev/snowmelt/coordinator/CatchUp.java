package dev.snowmelt.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.cutover.ChecklistLine;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.CutoverEntry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that can be done while the source still takes writes: every table is synced, proved and its target scanned, the
 * checks run, and the checklist is enforced. The freeze is left with the tables that change after that.
 */
record CatchUp(Scene scene, Pointer pointer) {
    private static final Duration SHORT_ROUND = Duration.ofMinutes(1);
    private static final int MOST_ROUNDS = 5;

    Next step() {
        Cutover.Round round = scene.cutover().round();
        List<TableName> checks = Stream.concat(scene.wave().checks().stream(), scene.wave().smokeTestNames().stream())
                .toList();
        if (round == null) {
            return new Next.Log(new CutoverEntry.CatchUpBegun(
                    scene.label(), Marks.read(scene).values(), List.copyOf(scene.tables()), checks, true));
        }
        long request = round.request();
        if (!scene.allReached(
                        round.moved(),
                        table -> table.hasSynced(request) && table.proof().served() >= request)
                || !scene.allReached(
                        checks.stream()
                                .filter(check -> scene.state().wants(check).proof() == request)
                                .toList(),
                        check -> check.proof().served() >= request)) {
            return Next.Wait.FOR_EVENT;
        }
        Marks marks = Marks.read(scene);
        List<TableName> moved = marks.movedSince(round);
        // What piled up during a long round would lengthen the freeze, so each round takes on what the last one left.
        if (!moved.isEmpty()
                && round.number() < MOST_ROUNDS
                && scene.now().isAfter(round.begunAt().plus(SHORT_ROUND))) {
            return new Next.Log(new CutoverEntry.CatchUpBegun(scene.label(), marks.values(), moved, List.of(), false));
        }
        return beginFreeze(moved);
    }

    private Next beginFreeze(List<TableName> moved) {
        Cutover.Aim aim = scene.cutover().aim();
        Sentry.undoLateEffects(scene);
        Survey survey = new Survey(scene);
        List<ChecklistLine> lines = Checklist.overriding(new Checklist(scene, survey, moved).all(), aim.overrides());
        Optional<String> obstacle = Checklist.obstacle(lines, aim.rehearsal());
        if (obstacle.isPresent()) {
            return scene.abort(obstacle.get());
        }
        String script = aim.rehearsal() ? null : prepare(survey);
        return new Next.Log(survey.freezeBegun(script, lines));
    }

    /** What cannot be written must be found out while the source is not yet frozen. Gives the thaw script's name. */
    private String prepare(Survey survey) {
        survey.repoint().views().stream()
                .map(view -> view.name().dataset())
                .distinct()
                .forEach(scene.context().target().access()::createDataset);
        byte[] text = Briefing.thawScript(scene, survey.freezeBegun(null, null).at(scene.now()))
                .getBytes(UTF_8);
        Migration migration = scene.context().migration();
        String name = migration.name() + "/cutovers/" + scene.name() + "-"
                + scene.cutover().entered() + "-thaw-" + Hashes.brief(text) + ".sql";
        scene.context().buckets().apply(migration.buckets().log()).write(name, text, 0);
        try {
            pointer.point(scene, survey.repoint().pointer(), Pointer.Warehouse.SNOWFLAKE);
        } catch (Fault fault) {
            throw new Refusal("The pointer cannot be written. " + fault.getMessage());
        }
        return name;
    }
}
