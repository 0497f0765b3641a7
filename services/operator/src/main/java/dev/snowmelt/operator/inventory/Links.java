package dev.snowmelt.operator.inventory;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import dev.snowmelt.sql.tree.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the objects that names mean, and which of them must move together. */
final class Links {
    private final List<Found> objects;
    private final ListMultimap<String, Found> byLastPart;

    Links(List<Found> objects) {
        this.objects = objects;
        byLastPart = Multimaps.index(objects, object -> last(object.name()));
    }

    /** Those of exactly this name, or else all whose names end alike. */
    List<Found> named(List<String> name) {
        List<Found> alike = byLastPart.get(last(name)).stream()
                .filter(object -> Name.endAlike(object.name(), name))
                .toList();
        List<Found> exact =
                alike.stream().filter(object -> object.name().equals(name)).toList();
        return exact.isEmpty() ? alike : exact;
    }

    /** A name that means nothing here stays as it is. */
    List<String> spell(Set<List<String>> names) {
        return names.stream()
                .flatMap(name -> named(name).isEmpty()
                        ? Stream.of(name)
                        : named(name).stream().map(Found::name))
                .map(Holdings::spell)
                .distinct()
                .sorted()
                .toList();
    }

    /**
     * Objects that read or write each other share a wave. Small groups come first, and fill a wave up to {@code size}. A group
     * of which nothing is used gets none, nor does what all waves share.
     */
    Map<List<String>, Integer> waves(int size, Predicate<Found> unused) {
        MutableGraph<List<String>> graph =
                GraphBuilder.undirected().allowsSelfLoops(true).build();
        Set<List<String>> used = new HashSet<>();
        for (Found object : objects) {
            if (!object.isShared()) {
                graph.addNode(object.name());
                Stream.concat(object.reads().stream(), object.writes().stream())
                        .flatMap(name -> named(name).stream())
                        .filter(other -> !other.isShared())
                        .forEach(other -> graph.putEdge(object.name(), other.name()));
                used.addAll(unused.test(object) ? Set.of() : Set.of(object.name()));
            }
        }
        List<List<List<String>>> groups = new ArrayList<>();
        Set<List<String>> seen = new HashSet<>();
        for (List<String> name : graph.nodes()) {
            if (used.contains(name) && !seen.contains(name)) {
                List<List<String>> group = new ArrayList<>();
                Traverser.forGraph(graph).breadthFirst(name).forEach(group::add);
                seen.addAll(group);
                groups.add(group);
            }
        }
        groups.sort(Comparator.comparing(List::size));
        Map<List<String>, Integer> waves = new HashMap<>();
        int wave = 1;
        int filled = 0;
        for (List<List<String>> group : groups) {
            if (filled > 0 && filled + group.size() > size) {
                wave++;
                filled = 0;
            }
            filled += group.size();
            for (List<String> name : group) {
                waves.put(name, wave);
            }
        }
        return waves;
    }

    private static String last(List<String> name) {
        return name.get(name.size() - 1);
    }
}
