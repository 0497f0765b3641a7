package dev.snowmelt.model.cutover;

import com.google.common.collect.Lists;
import dev.snowmelt.model.plan.TargetName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a repoint changes, with what it found before. Its undo comes from this, and not from the migration file.
 *
 * @param grants only those that were not there already
 * @param otherWriters who could write to a target before, each as its principal and what it could write to
 */
public record Repoint(String pointer, List<View> views, List<Grant> grants, List<String> otherWriters) {
    /**
     * @param before the view's query, if there was such a view
     * @param held that view's principals by role, which are granted again whenever it is replaced
     */
    public record View(
            TargetName name, TargetName table, @Nullable String before, Map<String, Set<String>> held) {}

    public record Grant(TargetName on, boolean isView, boolean writes, List<String> principals) {
        public static final String READER = "roles/bigquery.dataViewer";
        public static final String WRITER = "roles/bigquery.dataEditor";

        /** Narrowed to the principals who have the role, or who lack it. IAM ignores the case of an address. */
        public Grant among(Map<String, Set<String>> roles, boolean having) {
            Set<String> holders = roles.getOrDefault(role(), Set.of());
            return new Grant(
                    on,
                    isView,
                    writes,
                    principals.stream()
                            .filter(principal -> holders.stream().anyMatch(principal::equalsIgnoreCase) == having)
                            .toList());
        }

        public String role() {
            return writes ? WRITER : READER;
        }
    }

    public Repoint onlyGrants() {
        return new Repoint(pointer, List.of(), grants, otherWriters);
    }

    public Repoint onlyViews() {
        return new Repoint(pointer, views, List.of(), otherWriters);
    }

    /** In at most so many parts, each of which has its views' grants. */
    public List<Repoint> split(int most) {
        List<TargetName> objects = Stream.concat(
                        views.stream().map(View::name), grants.stream().map(Grant::on))
                .distinct()
                .toList();
        return Lists.partition(objects, objects.size() / most + 1).stream()
                .map(Set::copyOf)
                .map(some -> new Repoint(
                        pointer,
                        views.stream()
                                .filter(view -> some.contains(view.name()))
                                .toList(),
                        grants.stream()
                                .filter(grant -> some.contains(grant.on()))
                                .toList(),
                        otherWriters))
                .toList();
    }
}
