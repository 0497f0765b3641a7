package dev.snowmelt.coordinator;

import com.google.common.collect.Maps;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.TablePattern;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.cutover.SourceObject;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What writes to a wave by itself, and what outside the wave hangs on it. */
final class SourceSurvey {
    private final Scene scene;
    private final Set<TableName> tables;
    private final List<SourceObject> routines;

    /** The streams on the wave's tables. */
    private final Set<TableName> streams;

    private final Map<TableName, SourceObject> dynamicTables;
    private final List<Feeder> feeders;

    SourceSurvey(Scene scene) {
        this.scene = scene;
        tables = scene.tables();
        routines = scene.source().estate().routines();
        streams = routines.stream()
                .filter(object ->
                        object.kind() == SourceObject.Kind.STREAM && !Collections.disjoint(object.reads(), tables))
                .map(SourceObject::name)
                .collect(Collectors.toSet());
        dynamicTables = Maps.uniqueIndex(
                routines.stream()
                        .filter(object -> object.kind() == SourceObject.Kind.DYNAMIC_TABLE)
                        .toList(),
                SourceObject::name);
        feeders = running()
                .collect(Collectors.groupingBy(
                        object -> Map.entry(object.kind(), object.root()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(graph -> graph.stream().anyMatch(this::feeds))
                .sorted(Comparator.comparing(graph -> upstreams(graph.get(0))))
                .map(this::feeder)
                .filter(this::isUnpaused)
                .toList();
    }

    List<Feeder> feeders() {
        return feeders;
    }

    /** Tasks that may write to the wave, for all that their text shows. */
    List<String> opaqueTasks() {
        return running()
                .filter(task ->
                        task.kind() == SourceObject.Kind.TASK && task.opaque() && !isStopped(task) && !isIgnored(task))
                .map(SourceObject::toString)
                .toList();
    }

    /** What goes stale, or stops being fed, once the wave is frozen. */
    List<String> dependents() {
        Stream<SourceObject> views = tables.stream()
                .map(TableName::database)
                .distinct()
                .flatMap(database -> scene.source().estate().views(database).stream());
        return Stream.concat(running(), views)
                .filter(object -> !isIgnored(object) && !tables.contains(object.name()))
                .flatMap(object -> isStopped(object)
                        ? object.writes().stream()
                                .filter(this::isOutside)
                                .sorted()
                                .map(table -> table + ", which " + object + " also writes")
                        : object.opaque() && object.kind() != SourceObject.Kind.TASK
                                ? Stream.of(object + ", whose text is hidden")
                                : Stream.of(object).filter(this::readsWave).map(SourceObject::toString))
                .toList();
    }

    /** A text holds words that only look like names, so a written name counts if it is a table. */
    private boolean isOutside(TableName table) {
        return !tables.contains(table)
                && scene.source().catalog().describe(table).isPresent();
    }

    /** A dynamic table can be resumed only after those that it reads, and it has more of them above it than they do. */
    private int upstreams(SourceObject object) {
        Set<SourceObject> found = new HashSet<>(Set.of(object));
        Deque<SourceObject> waiting = new ArrayDeque<>(found);
        while (!waiting.isEmpty()) {
            waiting.pop().reads().stream()
                    .map(dynamicTables::get)
                    .filter(above -> above != null && found.add(above))
                    .forEach(waiting::add);
        }
        return found.size();
    }

    private Stream<SourceObject> running() {
        return routines.stream().filter(SourceObject::running);
    }

    private boolean feeds(SourceObject object) {
        return !Collections.disjoint(object.writes(), tables)
                || (object.kind() == SourceObject.Kind.TASK
                        && matches(scene.wave().suspend(), object));
    }

    private boolean readsWave(SourceObject object) {
        return !Collections.disjoint(object.reads(), tables) || !Collections.disjoint(object.reads(), streams);
    }

    /** A graph with an opaque task may write to any table, except to those whose streams it consumes. */
    private Feeder feeder(List<SourceObject> graph) {
        List<TableName> drains = graph.stream()
                .flatMap(task -> task.reads().stream())
                .filter(streams::contains)
                .distinct()
                .sorted()
                .toList();
        Set<TableName> inputs = routines.stream()
                .filter(object -> object.kind() == SourceObject.Kind.STREAM && drains.contains(object.name()))
                .flatMap(stream -> stream.reads().stream())
                .collect(Collectors.toSet());
        Predicate<TableName> written = table -> graph.stream()
                .anyMatch(task -> task.writes().contains(table)
                        || (task.opaque() && !drains.isEmpty() && !inputs.contains(table)));
        SourceObject first = graph.get(0);
        return new Feeder(
                first.kind(),
                first.root(),
                tables.stream().filter(written).toList(),
                first.kind() == SourceObject.Kind.TASK ? drains : List.of());
    }

    /** A pipe whose state we may not read counts as running, so that the checklist asks for the privilege. */
    private boolean isUnpaused(Feeder feeder) {
        try {
            return feeder.kind() != SourceObject.Kind.PIPE
                    || scene.source().estate().isRunning(feeder);
        } catch (Fault fault) {
            if (fault.is(Fault.Kind.DENIED, Fault.Kind.MISSING)) {
                return true;
            }
            throw fault;
        }
    }

    private boolean isStopped(SourceObject object) {
        return feeders.stream()
                .anyMatch(feeder ->
                        feeder.kind() == object.kind() && feeder.name().equals(object.root()));
    }

    private boolean isIgnored(SourceObject object) {
        return matches(scene.wave().ignore(), object);
    }

    private static boolean matches(List<TablePattern> patterns, SourceObject object) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(object.name()));
    }
}
