package dev.snowmelt.model.proof;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.model.plan.ColumnPlan;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.types.SourceType;
import dev.snowmelt.model.types.TargetType;
import java.util.List;
import java.util.function.Function;

/**
 * Which bucket a row is in. A key of whole numbers decides it, since a later scan can then skip a row without hashing
 * it. Otherwise the row's digest does. Rows that are equal share a bucket either way.
 */
public record Bucketing(List<ColumnPlan> key) {
    public static Bucketing of(TablePlan plan) {
        boolean whole = plan.key().stream()
                .allMatch(column -> column.source().type().family() == SourceType.Family.NUMBER
                        && column.source().type().scale() == 0
                        && column.type() != TargetType.STRING);
        return new Bucketing(whole ? plan.key() : List.of());
    }

    /** In either dialect. Both give a remainder the sign of its dividend. */
    public String bucket(Function<ColumnPlan, String> column, String digest, long buckets) {
        if (key.isEmpty()) {
            return "MOD(" + digest + ", " + buckets + ")";
        }
        String sum = key.stream()
                .map(part -> "COALESCE(ABS(MOD(" + column.apply(part) + ", " + buckets + ")), 0)")
                .collect(joining(" + "));
        return key.size() == 1 ? sum : "MOD(" + sum + ", " + buckets + ")";
    }
}
