package dev.snowmelt.contracts.config;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.JsonNodePath;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.ValidationMessage;
import dev.snowmelt.contracts.Schemas;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Holds a migration file to its schema. The remedies are the schema's descriptions; no value is quoted. */
final class SchemaCheck {
    private static final JsonSchema SCHEMA = Schemas.named("migration");

    private record Mistake(List<String> path, String message) {}

    private SchemaCheck() {}

    static void check(YamlDocument document) {
        String mistakes = SCHEMA.validate(document.root()).stream()
                .map(SchemaCheck::explain)
                .sorted(Comparator.comparing(mistake -> document.line(mistake.path())))
                .map(mistake -> document.mistake(mistake.path(), mistake.message()))
                .distinct()
                .limit(20)
                .collect(joining("\n"));
        if (!mistakes.isEmpty()) {
            throw new InvalidMigrationFile(mistakes);
        }
    }

    private static Mistake explain(ValidationMessage fault) {
        List<String> path = parts(fault.getInstanceLocation());
        JsonNode rule = SCHEMA.getSchemaNode();
        for (String step : parts(fault.getSchemaLocation().getFragment().getParent())) {
            rule = rule.isArray() ? rule.path(Integer.parseInt(step)) : rule.path(step);
        }
        String place = path.isEmpty() ? "the file" : "`" + String.join(".", path) + "`";
        String key = fault.getProperty();
        return switch (fault.getType()) {
            case "required" ->
                new Mistake(
                        path,
                        place + " lacks `" + key + "`. "
                                + remedy(rule.path("properties").path(key)));
            case "additionalProperties" ->
                new Mistake(
                        YamlDocument.child(path, key),
                        place + " has no setting `" + key + "`. " + alternatives(rule, key));
            default -> new Mistake(path, place + " is not valid. " + remedy(rule));
        };
    }

    private static String remedy(JsonNode rule) {
        JsonNode meant = rule.has("$ref")
                ? SCHEMA.getSchemaNode().at(rule.get("$ref").asText().substring(1))
                : rule;
        return meant.path("description").asText("See docs/configuration.md.");
    }

    private static String alternatives(JsonNode rule, String key) {
        if (key.equalsIgnoreCase("password") && rule.path("properties").has("private_key")) {
            return "Snowflake refuses passwords for service users: give `private_key`, `token` or `workload_identity`.";
        }
        List<String> known =
                rule.path("properties").propertyStream().map(Map.Entry::getKey).toList();
        return known.stream()
                .filter(name -> loosely(name).equals(loosely(key)))
                .map(name -> "Write it as `" + name + "`.")
                .findFirst()
                .orElse("Use one of: " + String.join(", ", known) + ".");
    }

    private static String loosely(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_ ]|s$", "");
    }

    private static List<String> parts(JsonNodePath path) {
        return IntStream.range(0, path.getNameCount()).mapToObj(path::getName).toList();
    }
}
