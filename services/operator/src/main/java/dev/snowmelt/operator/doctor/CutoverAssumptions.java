package dev.snowmelt.operator.doctor;

import com.google.common.collect.ImmutableMap;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.cutover.Repoint;
import dev.snowmelt.model.cutover.SourceChange;
import dev.snowmelt.model.cutover.SourceObject;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.SourceAccess;
import dev.snowmelt.model.ports.SourceCatalog;
import dev.snowmelt.model.ports.SourceEstate;
import dev.snowmelt.model.ports.TargetAccess;
import dev.snowmelt.model.state.Access;
import dev.snowmelt.model.state.Cut;
import dev.snowmelt.runtime.Context;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What the freeze and the repoint rely on, where the vendors' documentation is silent or only implies it. */
record CutoverAssumptions(Context context) {
    Map<String, Consumer<Trial>> all() {
        return ImmutableMap.of(
                "streams outlive a move of ownership", this::ownershipMoves,
                "a late handler cannot change a grant", this::fencesHold,
                "tasks, pipes and views can be listed", this::estateShows,
                "a late handler cannot repoint", this::spentIdsHold);
    }

    private void ownershipMoves(Trial trial) {
        SourceAccess access = trial.source().access();
        SourceCatalog catalog = trial.source().catalog();
        TableName name = trial.names().table();
        trial.run(Assumptions.TABLE);
        trial.carry(Cut.Method.INITIAL_ROWS);
        trial.run("DELETE FROM $T WHERE ID = 1");
        Access before = access.read(name);
        Access.Grantee frozen = frozen();
        Supplier<List<Map<TableName, String>>> marks =
                () -> List.of(catalog.marks(Set.of(name)), catalog.lastDdl(Set.of(name)));
        List<Map<TableName, String>> unmoved = marks.get();
        withFence(trial, fence -> {
            access.change(fence, before.toFreeze(name, before, frozen));
            try {
                Finding.require(access.read(name).owner().equals(frozen), "Ownership did not move.");
                Finding.require(
                        marks.get().equals(unmoved),
                        "Moving ownership counts as a change, which adds a scan to the freeze.");
                trial.carry(Cut.Method.CHANGES);
                trial.prove(() -> {});
            } finally {
                access.change(fence, access.read(name).toThaw(name, before, frozen));
            }
        });
        Finding.require(access.read(name).equals(before), "The grants did not come back.");
    }

    private void fencesHold(Trial trial) {
        SourceAccess access = trial.source().access();
        TableName name = trial.names().table();
        trial.run(Assumptions.TABLE);
        Access before = access.read(name);
        withFence(trial, fence -> {
            access.lowerFences(fence, any -> true);
            Finding.requireFault(
                    Fault.Kind.FENCED,
                    "A grant behind a fence that is down",
                    () -> access.change(
                            fence,
                            List.of(new SourceChange.Give(name, new Access.Grant("SELECT", frozen(), false, false)))));
        });
        Finding.require(access.read(name).equals(before), "A block went on after its first statement had failed.");
    }

    private void estateShows(Trial trial) {
        SourceEstate estate = trial.source().estate();
        TableName name = trial.names().table();
        trial.run(Assumptions.TABLE + "; CREATE VIEW $V AS SELECT ID FROM $T");
        try {
            Finding.require(
                    estate.views(name.database()).stream()
                            .anyMatch(view -> view.reads().contains(name)),
                    "SHOW VIEWS does not give a view's text.");
            Set<TableName> roots =
                    estate.routines().stream().map(SourceObject::root).collect(Collectors.toSet());
            Finding.require(
                    roots.containsAll(estate.busyGraphs()), "A task graph is running that SHOW TASKS does not list.");
        } finally {
            trial.run("DROP VIEW $V");
        }
    }

    private void spentIdsHold(Trial trial) {
        TargetAccess access = context.target().access();
        trial.run(Assumptions.TABLE);
        trial.carry(Cut.Method.INITIAL_ROWS);
        TargetName view =
                new TargetName(trial.target().dataset(), trial.target().table() + "_VIEW");
        Repoint repoint =
                new Repoint("", List.of(new Repoint.View(view, trial.target(), null, Map.of())), List.of(), List.of());
        String spent = trial.job();
        Finding.require(
                context.target().applies().spend(spent, Trial.LIMIT)
                        && access.hand(spent, repoint, false, Trial.LIMIT)
                        && access.serving(view).isEmpty(),
                "A job ran under an id that was spent.");
        boolean shown = access.hand(trial.job(), repoint, false, Trial.LIMIT)
                && access.serving(view).filter(found -> found.query() != null).isPresent();
        Finding.require(
                access.takeBack(trial.job(), repoint, Trial.LIMIT)
                        && shown
                        && access.serving(view).isEmpty(),
                "A serving view could not be made and dropped.");
        Finding.require(
                access.roles(trial.target()).isEmpty() && !access.isGuarded(trial.target()),
                "A new table shows grants or policies of its own.");
    }

    private Access.Grantee frozen() {
        return Access.Grantee.role(context.migration().cutover().freezeRole());
    }

    private static void withFence(Trial trial, Consumer<String> work) {
        String fence = trial.names().key() + "_FENCE";
        trial.source().access().raiseFence(fence);
        try {
            work.accept(fence);
        } finally {
            trial.source().access().lowerFences(fence, any -> true);
        }
    }
}
