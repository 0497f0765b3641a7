package dev.snowmelt.model.plan;

import dev.snowmelt.model.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Resolves the migration file's column names: the exact name, or else the only one that differs by case. */
public final class ColumnFinder {
    private final Set<String> exact = new HashSet<>();
    private final Map<String, List<String>> byUpperCase = new HashMap<>();

    public ColumnFinder(SourceTable table) {
        for (SourceTable.Column column : table.columns()) {
            exact.add(column.name());
            byUpperCase
                    .computeIfAbsent(column.name().toUpperCase(Locale.ROOT), name -> new ArrayList<>())
                    .add(column.name());
        }
    }

    public Optional<String> find(String written) {
        if (exact.contains(written)) {
            return Optional.of(written);
        }
        List<String> alike = byUpperCase.getOrDefault(written.toUpperCase(Locale.ROOT), List.of());
        if (alike.size() > 1) {
            throw new Refusal("The migration file's column " + written + " could be any of " + alike
                    + ". Spell it in its exact case.");
        }
        return alike.stream().findFirst();
    }

    public Set<String> findAll(List<String> written) {
        return written.contains("*")
                ? exact
                : written.stream().flatMap(name -> find(name).stream()).collect(Collectors.toSet());
    }

    public Map<String, String> rekey(Map<String, String> written) {
        Map<String, String> found = new HashMap<>();
        written.forEach((name, value) -> find(name).ifPresent(column -> found.put(column, value)));
        return found;
    }
}
