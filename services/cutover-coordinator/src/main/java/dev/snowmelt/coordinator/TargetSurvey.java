package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.model.cutover.ChecklistLine;
import dev.snowmelt.model.cutover.Repoint;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.TargetAccess;
import dev.snowmelt.model.state.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who can use a wave's targets now, and what a repoint would add. */
final class TargetSurvey {
    /** Any other role, a custom one too, is taken to write. */
    private static final Pattern READS_ONLY = Pattern.compile(
            "(READER|roles/(viewer|bigquery\\.(dataViewer|metadataViewer|filteredDataViewer|user)))(_withcond.*)?");

    /** An owner can always give itself the right, and every dataset has one. */
    private static final Pattern OWNS = Pattern.compile("roles/(owner|bigquery\\.(dataOwner|admin))");

    private final Scene scene;
    private final TargetAccess access;
    private final Map<TableName, TargetName> targets;
    private final Map<TableName, Map<String, Set<String>>> roles;
    private final List<Holder> writers;
    private final Supplier<Map<TableName, Optional<TargetAccess.Serving>>> serving;

    private record Holder(String on, String role, String principal) {

        boolean isAmong(List<String> principals) {
            return principals.stream().anyMatch(principal::equalsIgnoreCase);
        }

        @Override
        public String toString() {
            return principal + " on " + on;
        }
    }

    TargetSurvey(Scene scene, Map<TableName, TableState> tables) {
        this.scene = scene;
        access = scene.context().target().access();
        targets = new TreeMap<>(Maps.transformValues(
                Maps.filterValues(tables, table -> table.delivery().applied() != null),
                table -> requireNonNull(table.delivery().applied()).plan().target()));
        roles = scene.each(targets.keySet(), table -> access.roles(target(table)));
        writers = Stream.concat(
                        targets.values().stream()
                                .map(TargetName::dataset)
                                .distinct()
                                .flatMap(dataset -> holders(dataset, access.roles(dataset))),
                        roles.entrySet().stream()
                                .flatMap(table -> holders(target(table.getKey()).toString(), table.getValue())))
                .filter(holder -> !READS_ONLY.matcher(holder.role()).matches()
                        && !holder.isAmong(scene.settings().ownPrincipals()))
                .toList();
        serving = Suppliers.memoize(() -> scene.each(
                scene.wave().handover().servingDataset() == null ? Set.of() : targets.keySet(),
                table -> access.serving(view(table))));
    }

    /** @param undone for a rollback, which takes its own grants back and accepts the writers that the freeze did */
    ChecklistLine writers(@Nullable Repoint undone) {
        Map<List<String>, List<String>> ours = (undone == null
                        ? Stream.<Repoint.Grant>empty()
                        : undone.grants().stream())
                .collect(Collectors.toMap(
                        grant -> List.of(grant.on().toString(), grant.role()), Repoint.Grant::principals));
        Set<String> accepted = undone == null ? Set.of() : Set.copyOf(undone.otherWriters());
        List<String> owners = writers.stream()
                .filter(this::isOwner)
                .map(Holder::principal)
                .distinct()
                .sorted()
                .toList();
        return ChecklistLine.unless(
                ChecklistLine.Item.TARGET_WRITERS,
                writers.stream()
                        .filter(holder -> !isOwner(holder)
                                && !accepted.contains(holder.toString())
                                && !holder.isAmong(ours.getOrDefault(List.of(holder.on(), holder.role()), List.of())))
                        .toList(),
                "These could write to the target while Snowflake takes writes: ",
                "Revoke that, and list them under `writers`; or, if Snowmelt runs as one, under `own_principals`.",
                "No dataset or table has a writer" + (owners.isEmpty() ? "" : " but the owners: " + Words.list(owners))
                        + ". Roles on the project and above are not seen.");
    }

    private boolean isOwner(Holder holder) {
        return OWNS.matcher(holder.role()).matches()
                && !holder.isAmong(scene.wave().handover().writers());
    }

    boolean isGuarded(TableName table) {
        return targets.containsKey(table) && access.isGuarded(target(table));
    }

    /** Serving views that would replace a table, or each other. */
    List<TargetName> impossibleViews() {
        Multiset<String> names = HashMultiset.create();
        serving.get().keySet().forEach(table -> names.add(view(table).toString().toLowerCase(Locale.ROOT)));
        return serving.get().entrySet().stream()
                .filter(found -> found.getValue()
                                .filter(object -> object.query() == null)
                                .isPresent()
                        || names.count(view(found.getKey()).toString().toLowerCase(Locale.ROOT)) > 1)
                .map(found -> view(found.getKey()))
                .distinct()
                .toList();
    }

    /** A view's readers need its table too. */
    Repoint repoint() {
        Wave.Handover wanted = scene.wave().handover();
        List<Repoint.View> views = new ArrayList<>();
        List<Repoint.Grant> grants = new ArrayList<>();
        roles.forEach((table, held) -> {
            grants.add(new Repoint.Grant(target(table), false, false, wanted.readers()).among(held, false));
            grants.add(new Repoint.Grant(target(table), false, true, wanted.writers()).among(held, false));
        });
        Map<TableName, Map<String, Set<String>>> onViews =
                scene.each(Scene.having(serving.get(), Optional::isPresent), table -> access.roles(view(table)));
        serving.get().forEach((table, found) -> {
            views.add(new Repoint.View(
                    view(table),
                    target(table),
                    found.map(TargetAccess.Serving::query).orElse(null),
                    onViews.getOrDefault(table, Map.of())));
            grants.add(new Repoint.Grant(view(table), true, false, wanted.readers())
                    .among(onViews.getOrDefault(table, Map.of()), false));
        });
        return new Repoint(
                scene.wave().pointer(),
                views,
                grants.stream().filter(grant -> !grant.principals().isEmpty()).toList(),
                writers.stream()
                        .filter(holder -> !isOwner(holder))
                        .map(Holder::toString)
                        .toList());
    }

    private static Stream<Holder> holders(String on, Map<String, Set<String>> roles) {
        return roles.entrySet().stream()
                .flatMap(role ->
                        role.getValue().stream().sorted().map(principal -> new Holder(on, role.getKey(), principal)));
    }

    private TargetName target(TableName table) {
        return requireNonNull(targets.get(table));
    }

    private TargetName view(TableName table) {
        return TargetName.of(
                table,
                requireNonNull(scene.wave().handover().servingDataset()),
                target(table).table());
    }
}
