package dev.snowmelt.model.state;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.TablePattern;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The migration's own series, folded.
 *
 * @param run a random id, from the first {@code start}
 * @param answers by command id, for as long as a repeat of the command would not be rejected as expired
 */
public record MigrationState(
        @Nullable String run,
        Map<TableName, Wants> tables,
        Map<TableName, Wants> checks,
        Map<String, Answer> answers,
        Instant lastCommandAt,
        Cutover cutover) {
    public static final MigrationState NEW =
            new MigrationState(null, Map.of(), Map.of(), Map.of(), Instant.EPOCH, Cutover.NONE);

    /** @param number the entry that holds the answer, which is also the command's request to the tables */
    public record Answer(
            long number, Instant keepUntil, @Nullable String rejection, boolean fault) {}

    public Wants wants(TableName table) {
        return tables.getOrDefault(table, checks.getOrDefault(table, Wants.NONE));
    }

    /** The tables that any of these names or wildcards match; all of them if there is none. */
    public List<TableName> select(@Nullable List<String> patterns) {
        return select(patterns, List.of());
    }

    /** The same, among the tables and these checks. */
    public List<TableName> select(@Nullable List<String> patterns, List<TableName> checkNames) {
        List<TableName> all = Stream.concat(tables.keySet().stream(), checkNames.stream())
                .sorted()
                .toList();
        if (patterns == null || patterns.isEmpty()) {
            return all;
        }
        Set<TableName> selected = new TreeSet<>();
        for (String text : patterns) {
            List<TableName> matches =
                    all.stream().filter(TablePattern.parse(text)::matches).toList();
            if (matches.isEmpty()) {
                throw new IllegalArgumentException(
                        "No table of this migration matches " + text + ". `snowmelt status` lists them.");
            }
            selected.addAll(matches);
        }
        return List.copyOf(selected);
    }

    MigrationState answer(String commandId, Answer answer, Instant at) {
        Map<String, Answer> kept = new LinkedHashMap<>(answers);
        kept.values().removeIf(old -> old.keepUntil().isBefore(at));
        return new MigrationState(run, tables, checks, Immutable.with(kept, commandId, answer), at, cutover);
    }

    MigrationState want(Collection<TableName> some, UnaryOperator<Wants> change) {
        Map<TableName, Wants> next = new TreeMap<>(tables);
        some.forEach(table -> next.put(table, change.apply(wants(table))));
        return withTables(next);
    }

    /** A name that is not a table's is a check's. */
    MigrationState wantProofs(Collection<TableName> names, UnaryOperator<Wants> change) {
        Map<TableName, Wants> next = new TreeMap<>(checks);
        names.stream()
                .filter(name -> !tables.containsKey(name))
                .forEach(name -> next.put(name, change.apply(wants(name))));
        return new MigrationState(run, tables, Collections.unmodifiableMap(next), answers, lastCommandAt, cutover)
                .want(names.stream().filter(tables::containsKey).toList(), change);
    }

    MigrationState withTables(Map<TableName, Wants> next) {
        return new MigrationState(run, Collections.unmodifiableMap(next), checks, answers, lastCommandAt, cutover);
    }

    MigrationState with(Cutover next) {
        return new MigrationState(run, tables, checks, answers, lastCommandAt, next);
    }
}
