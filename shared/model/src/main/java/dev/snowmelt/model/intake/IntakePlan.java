package dev.snowmelt.model.intake;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.plan.TargetName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An intake's settings, held against the columns that its table has now.
 *
 * @param columns each one's type in GoogleSQL, in the table's order
 */
public record IntakePlan(Intake intake, Map<String, String> columns) {
    public static final String ACTION = "METADATA$ACTION";

    private static final Set<String> ORDERED = Set.of(
            "STRING", "INT64", "NUMERIC", "BIGNUMERIC", "BOOL", "BYTES", "DATE", "TIME", "DATETIME", "TIMESTAMP");
    private static final Set<String> STREAM_COLUMNS =
            Set.of(plain(ACTION), plain("METADATA$ISUPDATE"), plain("METADATA$ROW_ID"));

    /** Throws a {@link Refusal} if the settings do not fit the table. */
    public IntakePlan {
        for (String name : Stream.concat(intake.key().stream(), Stream.ofNullable(intake.orderBy()))
                .toList()) {
            if (find(columns.keySet(), name)
                    .map(columns::get)
                    .filter(ORDERED::contains)
                    .isEmpty()) {
                throw new Refusal(intake.target() + " has no column " + name
                        + " that can be a key or give an order. Correct `key` or `order_by`.");
            }
        }
    }

    public TargetName target() {
        return TargetName.parse(intake.target());
    }

    public List<String> key() {
        return intake.key().stream().map(name -> column(name).orElseThrow()).toList();
    }

    public String orderBy() {
        return column(requireNonNull(intake.orderBy())).orElseThrow();
    }

    /** The table's column for a file's, whatever its case, spaces and punctuation. */
    public Optional<String> column(String inFile) {
        return find(columns.keySet(), inFile);
    }

    /** For each of the table's columns that a file has, and for {@link #ACTION}, its place in the file. Refuses a file that would lose or lack something. */
    public Map<String, Integer> places(FileShape shape) {
        Map<String, Integer> places = new HashMap<>();
        boolean changes = intake.mode() == Intake.Mode.CHANGES;
        for (int place = 0; place < shape.columns().size(); place++) {
            String name = shape.columns().get(place);
            Optional<String> column = changes && plain(name).equals(plain(ACTION)) ? Optional.of(ACTION) : column(name);
            if (name.isBlank()
                    || find(intake.exclude(), name).isPresent()
                    || (column.isEmpty() && changes && STREAM_COLUMNS.contains(plain(name)))) {
                continue;
            }
            // A row of data can be taken for a header, so a strange name is repeated only where most others are known.
            String shown = 2
                                    * shape.columns().stream()
                                            .filter(other -> column(other).isPresent())
                                            .count()
                            > shape.columns().size()
                    ? name
                    : "number " + (place + 1);
            String known = column.orElseThrow(() -> new Refusal(
                    STREAM_COLUMNS.contains(plain(name))
                            ? "It holds a stream's changes. Set `mode: changes`."
                            : "Its column " + shown + " is not in " + intake.target()
                                    + ". Add it to the table, or list it under `exclude`."));
            if (places.put(known, place) != null) {
                throw new Refusal("It has column " + known + " twice. Remove one.");
            }
        }
        List<String> needed = intake.mode() == Intake.Mode.APPEND
                ? List.of()
                : Stream.of(key(), List.of(orderBy()), changes ? List.of(ACTION) : List.<String>of())
                        .flatMap(List::stream)
                        .filter(name -> !places.containsKey(name))
                        .toList();
        if (!needed.isEmpty()) {
            throw new Refusal("It lacks " + Words.list(needed) + ", which mode " + Json.label(intake.mode())
                    + " needs. Export it again with that.");
        }
        return places;
    }

    private static Optional<String> find(Collection<String> names, String name) {
        return names.stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .or(() -> names.stream()
                        .filter(other -> plain(other).equals(plain(name)))
                        .findFirst());
    }

    private static String plain(String name) {
        return name.strip().replaceAll("[^\\p{L}\\p{N}]+", "_").toUpperCase(Locale.ROOT);
    }
}
