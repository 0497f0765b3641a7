package dev.snowmelt.operator.inventory;

import dev.snowmelt.contracts.config.Decision;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result, as inventory.json has it.
 *
 * @param gate why the gate fails; empty if it passes
 */
public record Inventory(
        int version,
        List<Item> objects,
        List<Grant> grants,
        List<String> gate,
        List<String> notes,
        @Nullable CostModel cost) {
    private static final int VERSION = 1;
    /** Nobody in particular answers for what these own. */
    private static final Set<String> SYSTEM_ROLES = Set.of("ACCOUNTADMIN", "SYSADMIN", "SECURITYADMIN", "PUBLIC");

    public record Grant(String role, String privilege, String on, String object) {}

    /**
     * @param unused null where the readers are not known
     * @param wave null for what is unused, or shared by all
     */
    public record Item(
            String name,
            String kind,
            Found.Route route,
            String reason,
            String origin,
            List<String> reads,
            List<String> writes,
            String owner,
            @Nullable Boolean running,
            String schedule,
            String sla,
            String successor,
            @Nullable LocalDate done,
            @Nullable Long bytes,
            Set<String> readers,
            Set<String> writers,
            @Nullable String lastRead,
            @Nullable Boolean unused,
            @Nullable Integer wave) {
        List<String> lacks() {
            return Stream.of(
                            owner.isEmpty() || SYSTEM_ROLES.contains(owner) ? "an owner" : "",
                            sla.isEmpty() ? "an SLA" : "",
                            successor.isEmpty() ? "a successor" : "")
                    .filter(lack -> !lack.isEmpty())
                    .toList();
        }
    }

    public static Inventory of(
            Holdings holdings, List<Decision> decisions, int waveSize, Map<CostModel.Assumption, Double> assumptions) {
        // Of several definitions the last stands.
        Map<List<Object>, Found> distinct = new LinkedHashMap<>();
        holdings.objects.forEach(object -> distinct.put(object.identity(), object));
        List<Found> objects = distinct.values().stream()
                .sorted(Comparator.comparing(object -> Holdings.spell(object.name())))
                .toList();
        Links links = new Links(objects);
        List<String> notes = new ArrayList<>(holdings.notes);
        Map<List<String>, Decision> decided = new HashMap<>();
        for (Decision decision : decisions) {
            List<List<String>> meant = links.named(decision.name()).stream()
                    .map(Found::name)
                    .distinct()
                    .toList();
            if (meant.size() == 1) {
                decided.put(meant.get(0), decision);
            } else {
                notes.add(
                        "Line " + decision.line() + " of the decisions is not used: " + Holdings.spell(decision.name())
                                + (meant.isEmpty()
                                        ? " is not in the inventory."
                                        : " is in several schemas. Give its whole name."));
            }
        }
        Predicate<Found> unused = unused(holdings, objects, links);
        Map<List<String>, Integer> waves = links.waves(waveSize, unused);
        List<Item> items = objects.stream()
                .map(object -> item(
                        object,
                        holdings,
                        links,
                        decided.getOrDefault(object.name(), new Decision(object.name(), 0, "", "", "", null)),
                        unused.test(object),
                        waves.get(object.name())))
                .toList();
        Stream<String> lacking = items.stream()
                .filter(item ->
                        Boolean.TRUE.equals(item.running()) && !item.lacks().isEmpty())
                .map(item -> "The " + item.kind() + " " + item.name() + " is running, and lacks "
                        + String.join(" and ", item.lacks()) + ".");
        return new Inventory(
                VERSION,
                items,
                holdings.grants.stream().distinct().toList(),
                Stream.concat(holdings.gaps.stream(), lacking).toList(),
                notes,
                holdings.usage == null ? null : CostModel.of(holdings.usage, assumptions));
    }

    /** The history names the view that was asked for and its tables, but not the views between them. */
    private static Predicate<Found> unused(Holdings holdings, List<Found> objects, Links links) {
        Set<List<String>> used = new HashSet<>();
        Deque<Found> reached = objects.stream()
                .filter(object -> Stream.of(holdings.readers, holdings.writers)
                                .anyMatch(users -> users.containsKey(String.join(".", object.name())))
                        || (object.kind().equals("TASK")
                                && !holdings.suspended.contains(Holdings.spell(object.name()))))
                .collect(Collectors.toCollection(ArrayDeque::new));
        while (!reached.isEmpty()) {
            Found object = reached.pop();
            if (used.add(object.name())) {
                object.reads().forEach(name -> reached.addAll(links.named(name)));
            }
        }
        return object -> holdings.knowsReaders && object.holdsRows() && !used.contains(object.name());
    }

    private static Item item(
            Found object, Holdings holdings, Links links, Decision decision, boolean unused, @Nullable Integer wave) {
        String name = object.kind().equals("SCRIPT") ? object.name().get(0) : Holdings.spell(object.name());
        String plain = String.join(".", object.name());
        boolean promised =
                object.kind().equals("DYNAMIC TABLE") && !object.schedule().equalsIgnoreCase("DOWNSTREAM");
        return new Item(
                name,
                holdings.clones.contains(name) ? "clone" : object.kind().toLowerCase(Locale.ROOT),
                object.route(),
                object.reason(),
                object.origin(),
                links.spell(object.reads()),
                links.spell(object.writes()),
                decision.owner().isEmpty() ? holdings.owners.getOrDefault(name, "") : decision.owner(),
                object.isScheduled() ? !holdings.suspended.contains(name) : null,
                object.schedule(),
                (decision.sla().isEmpty() && promised) ? object.schedule() : decision.sla(),
                decision.successor(),
                decision.done(),
                holdings.bytes.get(name),
                holdings.readers.get(plain),
                holdings.writers.get(plain),
                holdings.lastRead.get(plain),
                (holdings.knowsReaders && object.holdsRows()) ? unused : null,
                wave);
    }
}
