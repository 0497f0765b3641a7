package dev.snowmelt.model.state;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.TablePattern;
import dev.snowmelt.contracts.config.CutoverSettings;
import dev.snowmelt.contracts.config.Wave;
import java.time.Duration;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The migration's own series, folded.
 *
 * @param run a random id, from the first {@code start}
 * @param answers by command id, for as long as a repeat of the command would not be rejected as expired
 * @param waves those that a command has named
 * @param approvals by their identity, until they expire
 */
public record MigrationState(
        @Nullable String run,
        Map<TableName, Wants> tables,
        Map<TableName, Wants> checks,
        Map<String, Answer> answers,
        Instant lastCommandAt,
        Map<String, Cutover> waves,
        Map<String, Held> approvals) {
    public static final MigrationState NEW =
            new MigrationState(null, Map.of(), Map.of(), Map.of(), Instant.EPOCH, Map.of(), Map.of());

    /** @param number the entry that holds the answer, which is also the command's request to the tables */
    public record Answer(
            long number, Instant keepUntil, @Nullable String rejection, boolean fault) {}

    public record Held(Order.Signed signed, Instant expiresAt, boolean used) {}

    public Wants wants(TableName table) {
        return tables.getOrDefault(table, checks.getOrDefault(table, Wants.NONE));
    }

    public Cutover wave(String name) {
        return waves.getOrDefault(name, Cutover.NONE);
    }

    /** Those of the migration file, and those that it has dropped while their cutover was under way. */
    public List<String> waveNames(CutoverSettings settings) {
        return Stream.concat(
                        settings.waves().stream().map(Wave::name),
                        waves.keySet().stream().filter(name -> wave(name).phase() != Phase.READY))
                .distinct()
                .toList();
    }

    /** The cutover that has hold of a table; a ready one if none has. */
    public Cutover cutoverOf(TableName table) {
        return waves.values().stream()
                .filter(cutover ->
                        cutover.phase() != Phase.READY && cutover.tables().contains(table))
                .findFirst()
                .orElse(Cutover.NONE);
    }

    public Phase phaseOf(TableName table) {
        return cutoverOf(table).phase();
    }

    /** Whether a cutover is waiting for what this table or check was last asked. */
    public boolean isAwaitedByCutover(TableName name) {
        long request = wants(name).proof();
        return waves.values().stream()
                .filter(cutover ->
                        cutover.phase() != Phase.READY && !cutover.phase().isHandedOver())
                .anyMatch(cutover -> cutover.tables().contains(name)
                        || request == cutover.entered()
                        || (cutover.round() != null
                                && request == cutover.round().request()));
    }

    /** Those that its cutover has hold of or, while it is ready, those that it would take. */
    public Set<TableName> tablesOf(String wave, CutoverSettings settings) {
        return wave(wave).phase() != Phase.READY
                ? wave(wave).tables()
                : tables.keySet().stream()
                        .filter(table -> phaseOf(table) == Phase.READY
                                && settings.waveOf(table).name().equals(wave))
                        .collect(Collectors.toCollection(TreeSet::new));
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
        return new MigrationState(run, tables, checks, Immutable.with(kept, commandId, answer), at, waves, approvals);
    }

    /** An approval is remembered past its expiry, so that no handler with a slower clock takes it again. */
    MigrationState hold(List<Order.Signed> some, boolean used, Instant at) {
        Map<String, Held> kept = new LinkedHashMap<>(approvals);
        kept.values().removeIf(old -> old.expiresAt().plus(Duration.ofHours(1)).isBefore(at));
        some.forEach(signed -> kept.put(
                signed.identity(), new Held(signed, signed.approval().read().expiresAt(), used)));
        return new MigrationState(run, tables, checks, answers, lastCommandAt, waves, kept);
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
        return new MigrationState(
                        run, tables, Collections.unmodifiableMap(next), answers, lastCommandAt, waves, approvals)
                .want(names.stream().filter(tables::containsKey).toList(), change);
    }

    MigrationState withTables(Map<TableName, Wants> next) {
        return new MigrationState(
                run, Collections.unmodifiableMap(next), checks, answers, lastCommandAt, waves, approvals);
    }

    MigrationState withRun(String id) {
        return new MigrationState(id, tables, checks, answers, lastCommandAt, waves, approvals);
    }

    /** @param wave null for the default one */
    MigrationState change(@Nullable String wave, UnaryOperator<Cutover> change) {
        String name = requireNonNullElse(wave, Wave.DEFAULT);
        return new MigrationState(
                run,
                tables,
                checks,
                answers,
                lastCommandAt,
                Immutable.with(waves, name, change.apply(wave(name))),
                approvals);
    }
}
