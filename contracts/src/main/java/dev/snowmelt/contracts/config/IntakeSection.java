package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.Json;
import java.util.List;
import java.util.Locale;

/** Reads {@code incoming}. */
record IntakeSection(YamlDocument document, Migration.Buckets buckets, CutoverSettings cutover) {
    List<Intake> read() {
        List<Intake> intakes = document.root()
                .path("incoming")
                .propertyStream()
                .map(named -> intake(named.getKey(), named.getValue()))
                .toList();
        if (buckets.incoming() == null
                ? !intakes.isEmpty()
                : List.of(buckets.staging(), buckets.log()).contains(buckets.incoming())) {
            throw document.invalid(
                    List.of("buckets"),
                    "files that arrive need a bucket of their own, with versioning on. Name it as `incoming`.");
        }
        for (Intake one : intakes) {
            if (intakes.stream()
                    .anyMatch(other -> !other.equals(one)
                            && (one.prefix().startsWith(other.prefix())
                                    || one.target().equalsIgnoreCase(other.target())))) {
                throw document.invalid(
                        List.of("incoming", one.name()),
                        "another intake has its target, or would take its files. Give each its own `target` and `prefix`.");
            }
        }
        return intakes;
    }

    private Intake intake(String name, JsonNode settings) {
        List<String> path = List.of("incoming", name);
        if (!name.matches("[\\w-]{1,100}")) {
            throw document.invalid(path, "name an intake with up to 100 letters, digits, underscores and hyphens.");
        }
        Intake.Mode mode = Json.MAPPER.convertValue(settings.path("mode").asText("append"), Intake.Mode.class);
        List<String> key = Nodes.texts(settings.path("key"));
        if (mode == Intake.Mode.APPEND
                ? !key.isEmpty() || settings.has("order_by")
                : key.isEmpty() || !settings.has("order_by")) {
            throw document.invalid(
                    path,
                    "the modes upsert and changes need `key` and `order_by`, such as an ingestion timestamp, and append takes neither.");
        }
        return new Intake(
                name,
                settings.path("prefix").asText(name + "/"),
                settings.get("target").asText(),
                Nodes.mapped(settings.path("columns"), type -> type.asText().toUpperCase(Locale.ROOT)),
                mode,
                key,
                settings.path("order_by").textValue(),
                Nodes.texts(settings.path("exclude")),
                new Intake.Spelling(
                        Nodes.optional(
                                settings, "dates", order -> order.asText().equalsIgnoreCase("dmy")),
                        Nodes.optional(
                                settings, "decimal", mark -> mark.asText().equalsIgnoreCase("comma")),
                        settings.path("null_text").textValue()),
                Units.duration(settings.path("lag").asText("1m")),
                cutover.wave(settings.path("wave").asText(Wave.DEFAULT))
                        .orElseThrow(() -> document.invalid(
                                YamlDocument.child(path, "wave"),
                                "there is no such wave. Name one under `cutover.waves`."))
                        .name());
    }
}
