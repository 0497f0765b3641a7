package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Keys;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.TablePattern;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads {@code cutover}. Its own settings are the default wave's, and a named wave starts from most of them. */
record CutoverSection(YamlDocument document, String migration, Migration.Buckets buckets, ChecksSection checks) {
    private static final List<String> NOT_INHERITED = List.of("pointer", "smoke_tests", "consumers");

    CutoverSettings read(List<Check> gates, GoogleSettings google) {
        ObjectNode section =
                document.root().get("cutover") instanceof ObjectNode given ? given : Json.MAPPER.createObjectNode();
        List<Wave> waves = new ArrayList<>();
        Set<TableName> unclaimed = gates.stream().map(Check::name).collect(Collectors.toCollection(LinkedHashSet::new));
        section.path("waves").properties().forEach(named -> {
            List<String> path = List.of("cutover", "waves", named.getKey());
            if (!named.getKey().matches("[a-z0-9][a-z0-9_-]{0,39}")
                    || named.getKey().equals(Wave.DEFAULT)) {
                throw document.invalid(
                        path,
                        "name a wave with up to 40 lower-case letters, digits, hyphens and underscores, and not `default`.");
            }
            ObjectNode settings = section.deepCopy().remove(NOT_INHERITED).setAll((ObjectNode) named.getValue());
            List<TableName> own = Nodes.texts(settings.path("checks")).stream()
                    .map(name -> gate(gates, name, path))
                    .toList();
            own.forEach(unclaimed::remove);
            waves.add(wave(named.getKey(), settings, path, own));
        });
        waves.add(wave(Wave.DEFAULT, section, List.of("cutover"), List.copyOf(unclaimed)));
        requireDistinct(waves.stream().map(Wave::pointer), "two waves have one pointer. Give each its own.");
        requireDistinct(
                Stream.concat(gates.stream(), waves.stream().flatMap(wave -> wave.smokeTests().stream()))
                        .map(Check::name),
                "a smoke test has the name of another, or of a check. Rename it.");
        if (google.endpoints() != null
                && google.endpoints().secretmanager() == null
                && waves.stream().anyMatch(wave -> wave.pointer().startsWith("secret:"))) {
            throw document.invalid(
                    List.of("cutover"),
                    "the pointer is a secret, so add `secretmanager` to the connection's `endpoints`.");
        }
        Map<String, String> approvers = approvers(section.path("approvals"));
        return new CutoverSettings(
                MigrationFile.identifier(section.path("freeze_role").asText("SNOWMELT_FROZEN")),
                section.path("waive_open_transactions").asBoolean(),
                section.path("concurrency").asInt(64),
                approvers.isEmpty() ? 0 : section.at("/approvals/required").asInt(1),
                approvers,
                Nodes.texts(section.path("own_principals")),
                waves);
    }

    private Wave wave(String name, ObjectNode settings, List<String> path, List<TableName> gates) {
        boolean named = !name.equals(Wave.DEFAULT);
        String pointer = settings.path("pointer")
                .asText("gs://" + buckets.staging() + "/" + migration + "/pointer" + (named ? "-" + name : "")
                        + ".json");
        if (pointer.startsWith("gs://" + buckets.log() + "/")) {
            throw document.invalid(
                    YamlDocument.child(path, "pointer"),
                    "the pointer is overwritten, which the log's bucket must forbid. Put it in another bucket.");
        }
        MonitoringSection channels = new MonitoringSection(document);
        BiFunction<String, String, Duration> duration =
                (key, otherwise) -> Units.duration(settings.path(key).asText(otherwise));
        return new Wave(
                name,
                named ? patterns(settings, path, "tables") : List.of(TablePattern.parse("*")),
                new Wave.Limits(
                        duration.apply("deadline", "30m"),
                        duration.apply("max_lag", "15m"),
                        duration.apply("retention", "14d")),
                pointer,
                new Wave.Handover(
                        settings.path("serving_dataset").textValue(),
                        Nodes.texts(settings.path("readers")),
                        Nodes.texts(settings.path("writers")),
                        duration.apply("iam_delay", "2m"),
                        settings.path("webhooks")
                                .valueStream()
                                .map(channels::webhook)
                                .toList()),
                channels.channels(settings.path("notify"), YamlDocument.child(path, "notify")),
                gates,
                checks.read(settings.path("smoke_tests"), YamlDocument.child(path, "smoke_tests"), List.of("*")),
                patterns(settings, path, "suspend"),
                patterns(settings, path, "ignore"),
                Nodes.texts(settings.path("consumers")));
    }

    private List<TablePattern> patterns(JsonNode settings, List<String> path, String key) {
        return Nodes.texts(settings.path(key)).stream()
                .map(text -> document.pattern(YamlDocument.child(path, key), text))
                .toList();
    }

    private TableName gate(List<Check> gates, String name, List<String> path) {
        return gates.stream()
                .map(Check::name)
                .filter(check -> check.table().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> document.invalid(
                        YamlDocument.child(path, "checks"),
                        "there is no check `" + name + "`. Name one under `checks`."));
    }

    private Map<String, String> approvers(JsonNode approvals) {
        List<String> path = List.of("cutover", "approvals", "approvers");
        Map<String, String> approvers = new LinkedHashMap<>();
        Nodes.pairs(approvals.path("approvers")).forEach((name, key) -> {
            try {
                approvers.put(name, Keys.normal(key));
            } catch (IllegalArgumentException e) {
                throw document.invalid(
                        YamlDocument.child(path, name),
                        "this is not an Ed25519 public key. Give the line that `snowmelt keygen` printed, and never the private key.");
            }
        });
        requireDistinct(approvers.values().stream(), "two approvers have one key. Give each their own.");
        if (approvals.path("required").asInt() > approvers.size()) {
            throw document.invalid(
                    path, "more signatures are required than there are approvers. Add approvers, or lower `required`.");
        }
        return approvers;
    }

    private void requireDistinct(Stream<?> values, String otherwise) {
        List<?> all = values.toList();
        if (Set.copyOf(all).size() < all.size()) {
            throw document.invalid(List.of("cutover"), otherwise);
        }
    }
}
