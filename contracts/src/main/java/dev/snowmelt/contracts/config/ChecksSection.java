package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.NamePart;
import dev.snowmelt.contracts.TableName;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads {@code checks} and {@code smoke_tests}. */
record ChecksSection(YamlDocument document, SnowflakeSettings source) {
    /** @param groupBy for the checks that do not say */
    List<Check> read(JsonNode checks, List<String> path, List<String> groupBy) {
        return checks.propertyStream()
                .map(check ->
                        check(check.getKey(), check.getValue(), YamlDocument.child(path, check.getKey()), groupBy))
                .toList();
    }

    private Check check(String name, JsonNode settings, List<String> path, List<String> groupBy) {
        if (!name.matches("[\\w-]{1,100}")) {
            throw document.invalid(path, "name a check with up to 100 letters, digits, underscores and hyphens.");
        }
        JsonNode tolerance = settings.path("tolerance");
        return new Check(
                new TableName(source.database(), source.workSchema(), name),
                side(settings, path, "source", table -> sourceTable(table, path)),
                side(settings, path, "target", table -> List.of(table.strip().split("\\.", -1))),
                Nodes.texts(settings.path("key")),
                settings.has("group_by") ? Nodes.texts(settings.get("group_by")) : groupBy,
                Nodes.mapped(
                        settings.path("aggregates"),
                        list -> list.valueStream()
                                .map(aggregate -> Json.MAPPER.convertValue(aggregate, Check.Aggregate.class))
                                .distinct()
                                .toList()),
                Nodes.pairs(settings.path("rename")),
                Nodes.texts(settings.path("exclude")),
                Nodes.texts(settings.path("personal")),
                new Check.Tolerances(
                        Tolerance.parse(tolerance.path("rows")),
                        Tolerance.parse(tolerance.path("keys")),
                        Tolerance.parse(tolerance.path("values")),
                        Nodes.mapped(tolerance.path("columns"), Tolerance::parse)));
    }

    private Check.Side side(JsonNode settings, List<String> path, String side, Function<String, List<String>> parts) {
        if (settings.has(side) == settings.has(side + "_query")) {
            throw document.invalid(path, "give exactly one of `" + side + "` and `" + side + "_query`.");
        }
        return settings.has(side)
                ? new Check.Table(parts.apply(settings.get(side).asText()))
                : new Check.Query(settings.get(side + "_query").asText().strip().replaceFirst(";$", ""));
    }

    private List<String> sourceTable(String text, List<String> path) {
        try {
            List<NamePart> parts = NamePart.split(text.strip());
            if (parts.size() >= 2 && parts.size() <= 3 && parts.stream().noneMatch(NamePart::isWildcard)) {
                return Stream.concat(
                                Stream.of(source.database()).limit(3 - parts.size()),
                                parts.stream().map(NamePart::resolved))
                        .toList();
            }
        } catch (IllegalArgumentException e) {
            // The same remedy.
        }
        throw document.invalid(
                YamlDocument.child(path, "source"),
                "name one table, as SCHEMA.TABLE or DATABASE.SCHEMA.TABLE. A query goes under `source_query`.");
    }
}
