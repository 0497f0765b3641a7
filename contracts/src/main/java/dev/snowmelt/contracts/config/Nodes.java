package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes values out of settings that have passed the schema. */
final class Nodes {
    private Nodes() {}

    static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    static Map<String, String> pairs(JsonNode mapping) {
        return mapped(mapping, JsonNode::asText);
    }

    static <T> Map<String, T> mapped(JsonNode mapping, Function<JsonNode, T> read) {
        Map<String, T> values = new LinkedHashMap<>();
        mapping.properties().forEach(pair -> values.put(pair.getKey(), read.apply(pair.getValue())));
        return values;
    }

    static <T> @Nullable T optional(JsonNode mapping, String key, Function<JsonNode, T> read) {
        return mapping.has(key) ? read.apply(mapping.get(key)) : null;
    }
}
