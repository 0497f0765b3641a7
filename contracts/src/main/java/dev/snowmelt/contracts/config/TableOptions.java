package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.TablePattern;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one table: the defaults with every matching override on top.
 *
 * @param namedColumns the columns that overrides for this very table mention, and that must therefore exist
 */
public record TableOptions(
        String dataset,
        @Nullable String targetTable,
        Duration lag,
        Duration snapshotEvery,
        long snapshotBytesPerDay,
        long billedBytesPerDay,
        long chunkBytes,
        @Nullable String partitionBy,
        @Nullable List<String> clusterBy,
        Map<String, String> rename,
        Map<String, String> types,
        List<String> exclude,
        @Nullable String where,
        Map<String, List<String>> waive,
        boolean waiveMasking,
        @Nullable String unmaskedRole,
        boolean replaceExisting,
        ProofOptions proof,
        List<String> namedColumns) {

    /** The defaults, for a scratch table. */
    public static TableOptions inDataset(String dataset) {
        return merge(List.of(new Migration.Layer(
                TablePattern.parse("*"), Json.MAPPER.createObjectNode().put("dataset", dataset))));
    }

    public static TableOptions merge(List<Migration.Layer> layers) {
        ObjectNode all = Json.MAPPER.createObjectNode();
        List<String> named = new ArrayList<>();
        for (Migration.Layer layer : layers) {
            overlay(all, layer.options());
            if (!layer.tables().table().isWildcard()) {
                named.addAll(columnsIn(layer.options()));
            }
        }
        Map<String, List<String>> waive = new TreeMap<>();
        all.path("waive").properties().forEach(waiver -> waive.put(waiver.getKey(), Nodes.texts(waiver.getValue())));
        return new TableOptions(
                all.path("dataset").asText("{schema}"),
                all.path("target_table").textValue(),
                Units.duration(all.path("lag").asText("5m")),
                Units.duration(all.path("snapshot_every").asText("1h")),
                Units.bytes(all.path("snapshot_bytes_per_day").asText("1TB")),
                Units.bytes(all.path("billed_bytes_per_day").asText("5TB")),
                Units.bytes(all.path("chunk_size").asText("250GB")),
                all.path("partition_by").textValue(),
                all.has("cluster_by") ? Nodes.texts(all.get("cluster_by")) : null,
                Nodes.pairs(all.path("rename")),
                Nodes.pairs(all.path("types")),
                Nodes.texts(all.path("exclude")),
                all.path("where").textValue(),
                waive,
                all.path("waive").path("masking").asBoolean(),
                all.has("unmasked_role")
                        ? MigrationFile.identifier(all.get("unmasked_role").asText())
                        : null,
                all.path("replace_existing").asBoolean(),
                ProofOptions.of(all),
                named);
    }

    /** Mappings merge, and two lists add up, so that an override never exposes an excluded or personal column. */
    private static void overlay(ObjectNode base, ObjectNode top) {
        top.properties().forEach(option -> {
            JsonNode below = base.path(option.getKey());
            if (below instanceof ObjectNode mapping && option.getValue() instanceof ObjectNode more) {
                overlay(mapping, more);
            } else if (option.getKey().matches("exclude|personal") && below instanceof ArrayNode list) {
                option.getValue().forEach(list::add);
            } else {
                base.set(option.getKey(), option.getValue().deepCopy());
            }
        });
    }

    private static List<String> columnsIn(ObjectNode options) {
        List<String> columns = new ArrayList<>();
        Stream.of("exclude", "key", "personal").forEach(list -> columns.addAll(Nodes.texts(options.path(list))));
        columns.addAll(Nodes.pairs(options.path("rename")).keySet());
        columns.addAll(Nodes.pairs(options.path("types")).keySet());
        options.path("waive").forEach(waived -> columns.addAll(Nodes.texts(waived)));
        columns.removeIf("*"::equals);
        return columns;
    }
}
