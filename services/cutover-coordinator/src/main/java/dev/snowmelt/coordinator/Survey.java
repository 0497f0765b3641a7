package dev.snowmelt.coordinator;

import com.google.common.base.Suppliers;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.cutover.ChecklistLine;
import dev.snowmelt.model.cutover.Repoint;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.state.Access;
import dev.snowmelt.model.state.Baseline;
import dev.snowmelt.model.state.CutoverEntry;
import dev.snowmelt.model.state.TableState;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a cutover finds before it changes anything. Each part is read once, when it is first needed. */
final class Survey {
    /** No statement writes to these, and a new owner would end an external table's refreshes. Their change tokens are watched like the rest. */
    private static final Set<SourceTable.Kind> DERIVED =
            EnumSet.of(SourceTable.Kind.VIEW, SourceTable.Kind.DYNAMIC_TABLE, SourceTable.Kind.EXTERNAL_TABLE);

    private final Scene scene;
    private final Map<TableName, TableState> tables;
    private final Supplier<SourceSurvey> source;
    private final Supplier<TargetSurvey> target;
    private final Supplier<Repoint> repoint;
    private final Supplier<Map<TableName, Access>> grants;

    Survey(Scene scene) {
        this.scene = scene;
        Map<TableName, TableState> states = scene.states(scene.tables());
        tables = states;
        source = Suppliers.memoize(() -> new SourceSurvey(scene));
        target = Suppliers.memoize(() -> new TargetSurvey(scene, states));
        repoint = Suppliers.memoize(() -> target().repoint());
        grants = Suppliers.memoize(() -> scene.each(
                Scene.having(states, table -> table.refused() == null && !DERIVED.contains(kindOf(table))),
                scene.source().access()::read));
    }

    static SourceTable.Kind kindOf(TableState table) {
        Baseline baseline = table.capture().baseline();
        return baseline == null ? SourceTable.Kind.TABLE : baseline.table().kind();
    }

    Map<TableName, TableState> tables() {
        return tables;
    }

    SourceSurvey source() {
        return source.get();
    }

    TargetSurvey target() {
        return target.get();
    }

    Repoint repoint() {
        return repoint.get();
    }

    Map<TableName, Access> grants() {
        return grants.get();
    }

    CutoverEntry.FreezeBegun freezeBegun(@Nullable String script, @Nullable List<ChecklistLine> checklist) {
        return new CutoverEntry.FreezeBegun(
                scene.label(),
                scene.wave().limits().deadline(),
                scene.settings().freezeRole(),
                grants(),
                source().feeders(),
                repoint(),
                script,
                checklist);
    }
}
