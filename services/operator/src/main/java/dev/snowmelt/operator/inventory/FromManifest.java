package dev.snowmelt.operator.inventory;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.NamePart;
import dev.snowmelt.operator.Exit;
import dev.snowmelt.sql.translate.Translator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the models, snapshots, seeds and sources of a dbt project's manifest.json. */
public final class FromManifest {
    private FromManifest() {}

    public static void read(Holdings holdings, Path file) throws IOException {
        JsonNode manifest;
        try (InputStream in = Files.newInputStream(file)) {
            manifest = Json.MAPPER.readTree(in);
        } catch (JsonProcessingException e) {
            manifest = Json.MAPPER.nullNode();
        }
        if (!manifest.path("nodes").isObject()) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL,
                    file + " is not a dbt manifest. Run `dbt parse`, and name its target/manifest.json.");
        }
        Map<String, JsonNode> nodes = new TreeMap<>();
        Stream.concat(
                        manifest.path("nodes").propertyStream(),
                        manifest.path("sources").propertyStream())
                .filter(node -> node.getValue().path("resource_type").asText().matches("model|snapshot|seed|source"))
                .forEach(node -> nodes.put(node.getKey(), node.getValue()));
        holdings.objects.addAll(List.copyOf(nodes.values()).parallelStream()
                .map(node -> found(node, nodes))
                .toList());
        for (JsonNode node : nodes.values()) {
            Stream.of("/config/meta/owner", "/meta/owner", "/group")
                    .map(node::at)
                    .filter(JsonNode::isTextual)
                    .findFirst()
                    .ifPresent(owner -> holdings.owners.put(Holdings.spell(name(node)), owner.asText()));
        }
    }

    private static Found found(JsonNode node, Map<String, JsonNode> nodes) {
        String code = node.path("raw_code").asText(node.path("raw_sql").asText());
        boolean python = node.path("language").asText().equals("python");
        Optional<String> obstacle = python
                ? Optional.of("It is a Python model.")
                : code.isBlank()
                        ? Optional.empty()
                        : Found.firstObstacle(
                                new Translator().translateModel(code).findings());
        return new Found(
                switch (node.at("/config/materialized").asText()) {
                    case "view", "ephemeral" -> "VIEW";
                    case "dynamic_table" -> "DYNAMIC TABLE";
                    case "materialized_view" -> "MATERIALIZED VIEW";
                    default -> "TABLE";
                },
                name(node),
                node.path("original_file_path").asText(),
                python
                        ? Found.Route.CLOUD_RUN_REWRITE
                        : obstacle.isPresent() ? Found.Route.MANUAL_SQL : Found.Route.AUTOMATIC,
                obstacle.orElse(code.isBlank() ? "It is copied and proved." : "Its model translates."),
                node.at("/depends_on/nodes")
                        .valueStream()
                        .flatMap(id -> Stream.ofNullable(nodes.get(id.asText())))
                        .map(FromManifest::name)
                        .collect(Collectors.toSet()),
                Set.of(),
                node.at("/config/target_lag").asText(""),
                "");
    }

    /** dbt-snowflake quotes no name unless it is told to, which its relation's name then shows. */
    private static List<String> name(JsonNode node) {
        String written = node.path("relation_name").asText("");
        return written.isEmpty()
                ? Stream.of(
                                node.path("database"),
                                node.path("schema"),
                                node.hasNonNull("alias") ? node.get("alias") : node.path("name"))
                        .filter(JsonNode::isTextual)
                        .map(part -> part.asText().toUpperCase(Locale.ROOT))
                        .toList()
                : NamePart.split(written).stream().map(NamePart::resolved).toList();
    }
}
