package dev.snowmelt.sandbox.compile;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.sandbox.store.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The columns and common table expressions that a name can mean, innermost first. */
public record Scope(@Nullable Scope outer, List<Source> sources, Map<String, Rel> withTables, boolean ignoresCase) {
    public record Source(@Nullable String alias, List<Rel.Output> columns) {}

    public static Scope root(boolean ignoresCase) {
        return new Scope(null, List.of(), Map.of(), ignoresCase);
    }

    public Scope inner(List<Source> inner) {
        return new Scope(this, inner, Map.of(), ignoresCase);
    }

    public Scope with(String name, Val value) {
        return inner(List.of(new Source(null, List.of(new Rel.Output(name, value)))));
    }

    /** Names that count only where no column has them. */
    Scope orElse(List<Rel.Output> aliases) {
        return requireNonNull(outer)
                .inner(List.of(new Source(null, List.copyOf(aliases))))
                .inner(sources);
    }

    Scope withTable(String name, Rel rows) {
        return new Scope(this, List.of(), Map.of(name, rows), ignoresCase);
    }

    public boolean same(@Nullable String name, String other) {
        return ignoresCase ? other.equalsIgnoreCase(name) : other.equals(name);
    }

    Optional<Rel> table(String name) {
        return withTables.entrySet().stream()
                .filter(table -> same(table.getKey(), name))
                .map(Map.Entry::getValue)
                .findFirst()
                .or(() -> outer == null ? Optional.empty() : outer.table(name));
    }

    Optional<Val> find(List<String> parts) {
        String column = parts.get(parts.size() - 1);
        List<Val> found = sources.stream()
                .filter(source -> parts.size() == 1 || same(source.alias(), parts.get(parts.size() - 2)))
                .flatMap(source -> source.columns().stream())
                .filter(output -> same(output.name(), column)
                        && (parts.size() > 1 || !output.name().isEmpty()))
                .map(Rel.Output::value)
                .distinct()
                .toList();
        if (found.size() > 1) {
            throw new Failure(Failure.Kind.IDENTIFIER, "Column name " + column + " is ambiguous.");
        }
        // A record's field is a column with a dotted name.
        return found.stream()
                .findFirst()
                .or(() -> parts.size() == 2 ? find(List.of(String.join(".", parts))) : Optional.empty())
                .or(() -> outer == null ? Optional.empty() : outer.find(parts));
    }
}
