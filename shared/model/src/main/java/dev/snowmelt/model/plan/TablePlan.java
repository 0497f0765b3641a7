package dev.snowmelt.model.plan;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.ProofOptions;
import dev.snowmelt.model.types.Part;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a table is copied.
 *
 * @param uniqueKey whether the primary key was unique at the last snapshot; null if there is none
 * @param omissions what the migration file leaves out, beside the columns' waivers
 */
public record TablePlan(
        TableName source,
        TargetName target,
        List<ColumnPlan> columns,
        @Nullable Boolean uniqueKey,
        @Nullable Partitioning partitioning,
        List<String> clustering,
        @Nullable String where,
        List<String> omissions) {

    /** The staged column that tells a removed row from an added one. */
    public static final String STAGED_REMOVED = "REMOVED";

    public static final String EXCLUDED = "not compared: excluded";

    public enum Grain {
        DAY,
        MONTH,
        YEAR
    }

    public record Partitioning(String column, Grain grain) {}

    /** A column of the target table, and of the files and staging tables on the way there. */
    public record Field(String name, String staged, ColumnPlan column, Part.Route route) {
        public boolean isCompanion() {
            return !name.equals(column.name());
        }
    }

    public List<Field> fields() {
        List<Field> fields = new ArrayList<>();
        for (ColumnPlan column : columns) {
            for (Part part : column.parts()) {
                if (part.route() != null) {
                    fields.add(
                            new Field(column.name() + part.suffix(), "C" + (fields.size() + 1), column, part.route()));
                }
            }
        }
        return fields;
    }

    public Optional<ColumnPlan> column(String targetName) {
        return columns.stream()
                .filter(column -> column.name().equals(targetName))
                .findFirst();
    }

    public List<ColumnPlan> key() {
        return columns.stream().filter(column -> column.source().inKey()).toList();
    }

    /** The columns that name a row to people: those that the migration file gives, or else the primary key. */
    public List<ColumnPlan> key(SourceTable table, ProofOptions options) {
        Set<String> given = new ColumnFinder(table).findAll(options.key());
        return given.isEmpty()
                ? key()
                : columns.stream()
                        .filter(column -> given.contains(column.source().name()))
                        .toList();
    }

    /** Each of the table's columns, with how a proof compares it. */
    public Map<String, String> compared(SourceTable table) {
        Map<String, String> compared = new LinkedHashMap<>();
        table.columns().forEach(column -> compared.put(column.name(), EXCLUDED));
        columns.forEach(column -> compared.put(column.source().name(), column.comparison()));
        return compared;
    }

    /** The fields that a target table lacks, or has in another type. */
    public List<String> misfits(Map<String, String> targetColumns) {
        return fields().stream()
                .filter(field -> !field.route().stored().sql().equals(targetColumns.get(field.name())))
                .map(Field::name)
                .toList();
    }

    public List<String> waivers() {
        return Stream.concat(
                        columns.stream()
                                .flatMap(c -> c.waivers().stream()
                                        .map(waiver -> c.source().name() + ": " + waiver.loss())),
                        omissions.stream())
                .toList();
    }

    /** Whether rows have the same digest under the other plan, given that its extra columns are NULL. */
    public boolean digestsLike(TablePlan other) {
        return columns.size() <= other.columns.size()
                && IntStream.range(0, columns.size())
                        .allMatch(i -> columns.get(i).digestsLike(other.columns.get(i)));
    }

    /** Whether the target can reach the next plan by adding and widening columns, with no new snapshot. */
    public boolean growsInto(TablePlan next) {
        return target.equals(next.target)
                && Objects.equals(where, next.where)
                && digestsLike(next)
                && IntStream.range(0, columns.size()).allMatch(i -> {
                    ColumnPlan before = columns.get(i);
                    ColumnPlan after = next.columns.get(i);
                    return before.name().equals(after.name())
                            && (before.type() == after.type() || before.type().widensTo(after.type()));
                });
    }
}
