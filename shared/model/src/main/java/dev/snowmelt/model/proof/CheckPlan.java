package dev.snowmelt.model.proof;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.config.Check;
import dev.snowmelt.contracts.config.Tolerance;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.plan.ColumnFinder;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.types.Waiver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A check's settings, held against the columns that its two sides have now. */
public final class CheckPlan {
    private final Check check;
    private final ColumnFinder finder;
    private final Set<String> excluded;
    private final Map<String, Rollup.Column> shared = new LinkedHashMap<>();
    private final List<String> mismatches = new ArrayList<>();

    /** @param target each column's type in GoogleSQL, by name */
    public CheckPlan(Check check, SourceTable source, Map<String, String> target) {
        this.check = check;
        finder = new ColumnFinder(source);
        excluded = finder.findAll(check.exclude());
        Map<String, String> renames = finder.rekey(check.rename());
        NavigableMap<String, String> unmatched = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        unmatched.putAll(target);
        for (SourceTable.Column column : source.columns()) {
            String wanted = renames.getOrDefault(column.name(), column.name());
            String name = unmatched.containsKey(wanted) ? requireNonNull(unmatched.ceilingKey(wanted)) : wanted;
            String type = unmatched.remove(name);
            if (excluded.contains(column.name())) {
                continue;
            }
            if (type == null) {
                mismatches.add("the target lacks " + name);
            } else if (ValueKind.ofSource(column.type()).fits(ValueKind.ofTarget(type))) {
                shared.put(column.name(), new Rollup.Column(column, name, type));
            } else {
                mismatches.add(column.name() + " is " + column.type().text() + " in the source and " + type
                        + " in the target");
            }
        }
        check.exclude().forEach(unmatched::remove);
        unmatched.keySet().forEach(name -> mismatches.add("only the target has " + name));
    }

    /** How the two schemas differ. */
    public List<String> mismatches() {
        return mismatches;
    }

    public Rollup groups() {
        List<Rollup.Column> groups = check.groupBy().contains("*")
                ? shared.values().stream()
                        .filter(column -> column.kind() != ValueKind.OTHER && !column.isFloat())
                        .toList()
                : grouping(check.groupBy(), "group_by");
        Map<Rollup.Column, List<Check.Aggregate>> chosen = named(check.aggregates(), "aggregates");
        Map<Rollup.Column, Tolerance> own = named(check.tolerance().columns(), "tolerance.columns");
        List<Rollup.Measure> measures = new ArrayList<>();
        for (Rollup.Column column : shared.values()) {
            // BigQuery stores a NULL array as an empty one, so not even the counts would agree.
            boolean measured = !groups.contains(column) && !column.targetType().startsWith("ARRAY");
            chosen.getOrDefault(column, measured ? column.kind().usual() : List.of())
                    .forEach(aggregate -> measures.add(measure(column, aggregate, own.get(column))));
        }
        return new Rollup(groups, check.tolerance().rows(), measures);
    }

    public Optional<Rollup> keys() {
        return check.key().isEmpty()
                ? Optional.empty()
                : Optional.of(new Rollup(grouping(check.key(), "key"), Tolerance.NONE, List.of()));
    }

    /** Each source column, with how it is compared. */
    public Map<String, String> compared() {
        Rollup groups = groups();
        List<Rollup.Column> key = keys().map(Rollup::groups).orElse(List.of());
        Map<String, String> compared = new LinkedHashMap<>();
        shared.forEach((name, column) -> {
            StringJoiner ways = new StringJoiner(", ").setEmptyValue("type only");
            if (key.contains(column)) {
                ways.add("key");
            }
            if (groups.groups().contains(column)) {
                ways.add("group");
            }
            groups.measures().stream()
                    .filter(measure -> measure.column().equals(column))
                    .forEach(measure -> ways.add(measure.aggregate().name().toLowerCase(Locale.ROOT)));
            compared.put(name, ways.toString());
        });
        new TreeSet<>(excluded).forEach(name -> compared.put(name, TablePlan.EXCLUDED));
        return compared;
    }

    public List<String> tolerances() {
        Check.Tolerances given = check.tolerance();
        List<String> stated = new ArrayList<>(List.of("rows: " + given.rows(), "values: " + given.values()));
        keys().ifPresent(keys -> stated.add("keys: " + given.keys()));
        given.columns().forEach((column, tolerance) -> stated.add(column + ": " + tolerance));
        if (groups().measures().stream().anyMatch(Rollup.Measure::addsFloats)) {
            stated.add("sums of floats: also " + Rollup.Measure.FLOAT_SLACK + " of the sum of magnitudes");
        }
        if (shared.values().stream()
                .anyMatch(column -> Waiver.NANOSECONDS.appliesTo(column.source().type()))) {
            stated.add("times: to the microsecond");
        }
        return stated;
    }

    /** Refuses a name under {@code personal} that would mask nothing. */
    public void requirePersonalColumns() {
        check.personal().stream()
                .filter(name -> !name.equals("*") && finder.find(name).isEmpty())
                .findFirst()
                .ifPresent(name -> {
                    throw unknown(name, "personal");
                });
    }

    private Rollup.Measure measure(Rollup.Column column, Check.Aggregate aggregate, @Nullable Tolerance own) {
        if (!column.kind().allows(aggregate)) {
            throw new Refusal("Column " + column.source().name() + " ("
                    + column.source().type().text() + ") has no "
                    + aggregate.name().toLowerCase(Locale.ROOT) + ". Remove it under `aggregates`.");
        }
        boolean timed = column.kind() == ValueKind.DATE || column.kind() == ValueKind.TIMESTAMP;
        if (timed && own != null && own.percent()) {
            throw new Refusal("The tolerance of " + column.source().name() + " is a share. Give a time's in seconds.");
        }
        Tolerance values = requireNonNullElse(own, check.tolerance().values());
        return new Rollup.Measure(
                column,
                aggregate,
                switch (aggregate) {
                    case COUNT, COUNT_DISTINCT -> check.tolerance().rows();
                    case SUM, LENGTH -> values;
                    case MIN, MAX ->
                        column.kind() == ValueKind.NUMBER || (timed && own != null) ? values : Tolerance.NONE;
                });
    }

    private List<Rollup.Column> grouping(List<String> names, String setting) {
        List<Rollup.Column> columns =
                names.stream().map(name -> column(name, setting)).distinct().toList();
        for (Rollup.Column column : columns) {
            if (column.kind() == ValueKind.OTHER) {
                throw new Refusal("`" + setting + "` names " + column.source().name()
                        + ", and BigQuery cannot group by " + column.targetType()
                        + ". Take a value out of it with `source_query` and `target_query`.");
            }
        }
        return columns;
    }

    private <T> Map<Rollup.Column, T> named(Map<String, T> settings, String setting) {
        Map<Rollup.Column, T> found = new HashMap<>();
        settings.forEach((name, value) -> found.put(column(name, setting), value));
        return found;
    }

    private Rollup.Column column(String name, String setting) {
        return finder.find(name).map(shared::get).orElseThrow(() -> unknown(name, setting));
    }

    private static Refusal unknown(String name, String setting) {
        return new Refusal("`" + setting + "` names " + name
                + ", which is not a compared column of the source. Correct or remove it.");
    }
}
