package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.tree.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A star stays one where BigQuery's gives the same columns, and is spelled out where it must be. */
record Stars(Work work, Scope scope) {
    /** @param single it is one column, and not a star */
    record Part(Sql value, List<Shape.Column> columns, boolean single, boolean open) {}

    /** @param byPlace the reader renames or converts the columns one by one */
    List<Part> expand(Expr item, boolean byPlace) {
        Expr.Reshaped changes = item instanceof Expr.Reshaped given
                ? given
                : new Expr.Reshaped((Expr.Star) item, List.of(), Map.of(), null);
        String table = changes.star().table();
        List<Scope.Source> sources = table == null
                ? scope.sources
                : scope.sources.stream()
                        .filter(source -> table.equals(source.alias()))
                        .toList();
        work.at = item.at();
        boolean open = sources.isEmpty()
                || sources.stream().anyMatch(source -> source.shape().open())
                || (table == null && scope.merges);
        boolean reshapes = changes.like() != null || !changes.renamed().isEmpty();
        if (reshapes && open) {
            work.review("The columns that this star renames or picks are not known.", "Give a catalog, or name them.");
        }
        boolean computes =
                sources.stream().anyMatch(source -> !source.computed().isEmpty());
        if (!open
                && (reshapes || byPlace)
                && sources.stream().noneMatch(source -> source.shape().names().contains(""))) {
            return sources.stream()
                    .flatMap(source -> spelledOut(source, changes).stream())
                    .toList();
        }
        if (!computes) {
            return List.of(star(table, sources, changes, open));
        }
        if (sources.stream()
                .anyMatch(source -> source.alias() == null && source.computed().isEmpty())) {
            work.review("This star covers a subquery that has no alias.", "Give it one.");
        }
        return sources.stream()
                .flatMap(source -> source.computed().isEmpty()
                        ? Stream.of(star(
                                source.alias(),
                                List.of(source),
                                changes,
                                source.shape().open()))
                        : spelledOut(source, changes).stream())
                .toList();
    }

    private Part star(@Nullable String table, List<Scope.Source> sources, Expr.Reshaped changes, boolean open) {
        // What a star leaves out can belong to the table function beside this table.
        List<String> except = Stream.concat(
                        changes.star().except().stream()
                                .filter(name -> scope.sources.stream()
                                        .noneMatch(source -> source.computed().containsKey(name))),
                        sources.stream().flatMap(source -> source.hidden().stream()))
                .toList();
        Map<String, Sql> replaced = replacements(changes);
        String text = (table == null ? "*" : Spelling.name(table) + ".*")
                + (except.isEmpty() ? "" : except.stream().map(work::column).collect(joining(", ", " EXCEPT (", ")")))
                + (replaced.isEmpty()
                        ? ""
                        : replaced.entrySet().stream()
                                .map(pair -> pair.getValue() + " AS " + work.column(pair.getKey()))
                                .collect(joining(", ", " REPLACE (", ")")));
        List<Shape.Column> columns = new ArrayList<>();
        for (Scope.Source source : sources) {
            for (Shape.Column column : source.shape().columns()) {
                if (!except.contains(column.name())) {
                    columns.add(
                            replaced.containsKey(column.name())
                                    ? new Shape.Column(
                                            column.name(),
                                            requireNonNull(replaced.get(column.name()))
                                                    .type())
                                    : column);
                }
            }
        }
        return new Part(Sql.atom(text, Type.UNKNOWN), columns, false, open);
    }

    private Map<String, Sql> replacements(Expr.Reshaped changes) {
        Map<String, Sql> replaced = new LinkedHashMap<>();
        changes.replaced()
                .forEach(item -> replaced.put(
                        requireNonNullElse(item.alias(), ""), work.expressions.value(item.value(), scope)));
        return replaced;
    }

    private List<Part> spelledOut(Scope.Source source, Expr.Reshaped changes) {
        Map<String, Sql> replaced = replacements(changes);
        Pattern like = Pattern.compile(
                Pattern.quote(requireNonNullElse(changes.like(), "%").replaceAll("%+", "%"))
                        .replace("%", "\\E.*\\Q")
                        .replace("_", "\\E.\\Q"),
                Pattern.CASE_INSENSITIVE);
        return source.shape().names().stream()
                .filter(name -> !changes.star().except().contains(name)
                        && !source.hidden().contains(name)
                        && like.matcher(name).matches())
                .map(name -> {
                    Sql value = replaced.containsKey(name)
                            ? requireNonNull(replaced.get(name))
                            : new References(work).of(source, name, scope.sources.size() > 1 ? source.alias() : null);
                    return new Part(
                            value,
                            List.of(new Shape.Column(changes.renamed().getOrDefault(name, name), value.type())),
                            true,
                            false);
                })
                .toList();
    }
}
