package dev.snowmelt.bigquery;

import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.Table;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.TargetApplies;
import dev.snowmelt.model.types.TargetType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The DDL that takes a target table to a new plan in place, which keeps its policies and grants. Transactions allow
 * no DDL, so columns are added before the rows change and dropped after. A column whose type cannot be widened is
 * filled under a stand-in name and then takes the old one's place.
 */
final class Reshape {
    private final String target;
    private final TargetApplies.Change change;
    private final Map<String, String> actual;
    private final @Nullable String partitionColumn;
    private final List<String> clustering;

    Reshape(Jobs jobs, TargetApplies.Change change, Table table) {
        this.change = change;
        target = jobs.sql(change.plan().target());
        actual = Tables.columnsOf(table.getDefinition().getSchema());
        StandardTableDefinition definition = table.getDefinition();
        partitionColumn = definition.getTimePartitioning() == null
                ? null
                : definition.getTimePartitioning().getField();
        clustering = definition.getClustering() == null
                ? List.of()
                : definition.getClustering().getFields();
    }

    String storedAs(String name) {
        return actual.containsKey(standIn(name)) ? standIn(name) : name;
    }

    /** One statement for each kind of change, since a table takes five updates in ten seconds. */
    List<String> before() {
        List<String> additions = new ArrayList<>();
        List<String> widenings = new ArrayList<>();
        for (TablePlan.Field field : change.plan().fields()) {
            String type = field.route().stored().sql();
            String has = actual.get(storedAs(field.name()));
            if (has == null) {
                additions.add("ADD COLUMN " + Backtick.name(field.name()) + " " + type);
            } else if (widens(has, field)) {
                widenings.add("ALTER COLUMN " + Backtick.name(field.name()) + " SET DATA TYPE " + type);
            } else if (!has.equals(type)) {
                if (field.name().equalsIgnoreCase(partitionColumn)) {
                    throw new Refusal(
                            "The target is partitioned by " + field.name() + ", whose type BigQuery cannot change to "
                                    + type + ". Drop the target table and run `snowmelt repair --execute`.");
                }
                additions.add("ADD COLUMN " + Backtick.name(standIn(field.name())) + " " + type);
            }
        }
        return alter(additions, widenings);
    }

    List<String> after() {
        List<String> drops = new ArrayList<>(obsolete());
        List<String> renames = new ArrayList<>();
        for (TablePlan.Field field : change.plan().fields()) {
            if (actual.containsKey(standIn(field.name()))) {
                drops.add(field.name());
                renames.add(
                        "RENAME COLUMN " + Backtick.name(standIn(field.name())) + " TO " + Backtick.name(field.name()));
            }
        }
        return alter(
                drops.stream()
                        .map(name -> "DROP COLUMN IF EXISTS " + Backtick.name(name))
                        .toList(),
                renames);
    }

    /** The clustering columns that stay as they are: BigQuery will not drop or retype the others while they cluster. */
    Optional<List<String>> looserClustering() {
        Map<String, String> wanted = wanted();
        List<String> kept = clustering.stream()
                .filter(name -> wanted.containsKey(name)
                        ? Objects.equals(wanted.get(name), actual.get(name))
                        : !obsolete().contains(name))
                .toList();
        return kept.equals(clustering) ? Optional.empty() : Optional.of(kept);
    }

    boolean isClustered() {
        return !clustering.isEmpty();
    }

    /** Only columns that we made are dropped. A partition column cannot be, and stays behind as NULLs. */
    private List<String> obsolete() {
        TablePlan before = change.before();
        if (before == null || !before.target().equals(change.plan().target())) {
            return List.of();
        }
        Map<String, String> wanted = wanted();
        return before.fields().stream()
                .map(TablePlan.Field::name)
                .filter(name -> actual.containsKey(name)
                        && !wanted.containsKey(name)
                        && !name.equalsIgnoreCase(partitionColumn))
                .toList();
    }

    private Map<String, String> wanted() {
        Map<String, String> wanted = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        change.plan()
                .fields()
                .forEach(
                        field -> wanted.put(field.name(), field.route().stored().sql()));
        return wanted;
    }

    private static boolean widens(String has, TablePlan.Field field) {
        return Stream.of(TargetType.values())
                .anyMatch(type ->
                        type.sql().equals(has) && type.widensTo(field.route().stored()));
    }

    private List<String> alter(List<String> first, List<String> second) {
        return Stream.of(first, second)
                .filter(actions -> !actions.isEmpty())
                .map(actions -> "ALTER TABLE " + target + " " + String.join(", ", actions))
                .toList();
    }

    private String standIn(String name) {
        return "snowmelt_" + change.to() + "_" + Hashes.brief(name);
    }
}
