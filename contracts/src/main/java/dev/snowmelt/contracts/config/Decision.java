package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.NamePart;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a team has settled for one object of the inventory.
 *
 * @param successor what takes its place, such as a DAG, or "retired"
 * @param done when that was finished
 */
public record Decision(
        List<String> name,
        int line,
        String owner,
        String sla,
        String successor,
        @Nullable LocalDate done) {
    private static final List<String> KEYS = List.of("owner", "sla", "successor", "done");

    /** Reads a YAML file that maps names to their settings. */
    public static List<Decision> read(Path file) {
        if (!Files.exists(file)) {
            throw new InvalidMigrationFile(file + ": no such file. Correct the path.");
        }
        YamlDocument document = new YamlDocument(file);
        if (!document.root().isObject()) {
            throw document.invalid(
                    List.of(), "give each object's name as a key, with " + String.join(", ", KEYS) + " below it.");
        }
        return document.root()
                .propertyStream()
                .map(entry -> read(document, entry.getKey(), entry.getValue()))
                .toList();
    }

    private static Decision read(YamlDocument document, String name, JsonNode given) {
        Map<String, String> settings = new HashMap<>();
        given.properties()
                .forEach(setting -> settings.put(
                        setting.getKey().toLowerCase(Locale.ROOT),
                        setting.getValue().asText().strip()));
        if (!given.isObject()
                || !KEYS.containsAll(settings.keySet())
                || !given.valueStream().allMatch(JsonNode::isValueNode)) {
            throw document.invalid(List.of(name), "give only " + String.join(", ", KEYS) + " here, each as one text.");
        }
        try {
            return new Decision(
                    name.matches("(?i).*\\.(sql|ddl)")
                            ? List.of(name)
                            : NamePart.split(name).stream()
                                    .map(NamePart::resolved)
                                    .toList(),
                    document.line(List.of(name)),
                    settings.getOrDefault("owner", ""),
                    settings.getOrDefault("sla", ""),
                    settings.getOrDefault("successor", ""),
                    settings.containsKey("done") ? LocalDate.parse(settings.get("done")) : null);
        } catch (DateTimeParseException e) {
            throw document.invalid(List.of(name), "write `done` as a date such as 2027-03-31.");
        } catch (IllegalArgumentException e) {
            throw document.invalid(List.of(name), e.getMessage() + ".");
        }
    }
}
