package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.Names;
import dev.snowmelt.sandbox.http.Call;
import dev.snowmelt.sandbox.http.Hooks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Works out the right that each call of a service needs, and holds it against what Terraform grants. Every test's rig
 * does so, and {@code DeploymentCheck} sees that no right went unused.
 */
final class Rights implements Hooks.Watcher {
    static final Path FOLDER = Rig.ROOT.resolve("deploy/tests/target/rights");
    static final JsonNode DEPLOYED = yaml("deploy/gcp/services.yaml");

    private static final List<String> LEVELS = List.of("read", "append", "write", "own");
    private static final Pattern CALLER = Pattern.compile("snowmelt/([\\w-]+)");
    private static final Pattern BUCKET = Pattern.compile("(?:/b/|gs://)sandbox-(log|staging|incoming)\\b");
    private static final Pattern DATASET = Pattern.compile("/datasets/(\\w+)");
    private static final Pattern NAMED = Pattern.compile(
            "((?:INSERT INTO|UPDATE|DELETE FROM|TABLE|EXISTS|VIEW) |ON (?:TABLE|VIEW) |SCHEMA IF NOT EXISTS )?`sandbox\\.(\\w+)[.`]");

    private final Set<String> needed = ConcurrentHashMap.newKeySet();
    private final Supplier<Migration> migration;

    Rights(Supplier<Migration> migration) {
        this.migration = migration;
    }

    static JsonNode yaml(String file) {
        try {
            return new YAMLMapper().readTree(Rig.ROOT.resolve(file).toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Such as {@code reconciler buckets log append}. */
    static Set<String> granted() {
        Set<String> rights = new TreeSet<>();
        DEPLOYED.get("services").forEachEntry((service, settings) -> {
            settings.get("publishes").forEach(topic -> rights.add(service + " publishes " + topic.asText()));
            for (String kind : List.of("buckets", "datasets")) {
                settings.get(kind)
                        .forEachEntry(
                                (name, level) -> rights.add(service + " " + kind + " " + name + " " + level.asText()));
            }
            if (settings.get("history").asBoolean()) {
                rights.add(service + " history");
            }
        });
        return rights;
    }

    @Override
    public void published(String topic, Map<String, String> attributes) {
        need(attributes.getOrDefault("publisher", ""), "publishes " + topic.substring(topic.lastIndexOf('/') + 1));
    }

    @Override
    public void called(String api, Call call) {
        Matcher caller = CALLER.matcher(call.headers().getOrDefault("user-agent", ""));
        if (caller.find()) {
            (api.equals("storage") ? ofStorage(call) : ofBigQuery(call)).forEach(right -> need(caller.group(1), right));
        }
    }

    /** A copy reads its first bucket, and writes its last. */
    private static List<String> ofStorage(Call call) {
        List<String> buckets = BUCKET.matcher(call.path())
                .results()
                .map(found -> "buckets " + found.group(1))
                .toList();
        String last = call.method().equals("GET")
                ? " read"
                : call.method().equals("POST") && "0".equals(call.query().get("ifGenerationMatch"))
                        ? " append"
                        : " write";
        return IntStream.range(0, buckets.size())
                .mapToObj(i -> buckets.get(i) + (i == buckets.size() - 1 ? last : " read"))
                .toList();
    }

    /** Terraform makes the datasets, so that what creates one or sets its access is not called there. */
    private List<String> ofBigQuery(Call call) {
        List<String> rights = new ArrayList<>();
        Matcher dataset = DATASET.matcher(call.path());
        if (dataset.find() && !dataset.group(1).startsWith("_")) {
            boolean ofTable = call.path().contains("/tables/");
            boolean changes = !call.headers()
                    .getOrDefault("x-http-method-override", call.method())
                    .equals("GET");
            rights.add(on(
                    dataset.group(1),
                    call.path().matches(".*(:getIamPolicy|/rowAccessPolicies)")
                            ? "own"
                            : ofTable && changes ? "write" : "read"));
        } else if (call.method().equals("POST") && call.path().matches(".*/(jobs|queries)")) {
            JsonNode job = call.json().path("configuration");
            if (job.has("load")) {
                rights.add(on(job.at("/load/destinationTable/datasetId").asText(), "write"));
                BUCKET.matcher(job.at("/load/sourceUris").toString())
                        .results()
                        .forEach(found -> rights.add("buckets " + found.group(1) + " read"));
            }
            String sql = job.at("/query/query").asText();
            NAMED.matcher(sql)
                    .results()
                    .filter(name -> !String.valueOf(name.group(1)).startsWith("SCHEMA"))
                    .forEach(name -> rights.add(on(
                            name.group(2),
                            name.group(1) == null ? "read" : name.group(1).startsWith("ON") ? "own" : "write")));
            if (sql.contains("INFORMATION_SCHEMA.JOBS")) {
                rights.add("history");
            }
        }
        return rights;
    }

    private String on(String dataset, String level) {
        Migration settings = migration.get();
        Predicate<String> holds =
                table -> table.toLowerCase(Locale.ROOT).startsWith(dataset.toLowerCase(Locale.ROOT) + ".");
        String kind = dataset.equals(Names.workDataset(settings.name()))
                ? "work"
                : settings.intakes().stream().map(Intake::target).anyMatch(holds)
                        ? "intake"
                        : settings.cutover().waves().stream()
                                        .anyMatch(wave -> dataset.matches("(?i)"
                                                + String.valueOf(wave.handover().servingDataset())
                                                        .replaceAll("\\{\\w+}", ".+")))
                                ? "serving"
                                : !dataset.equalsIgnoreCase("PUBLIC")
                                                && settings.checks().stream()
                                                        .anyMatch(check -> check.target()
                                                                .toString()
                                                                .contains(dataset))
                                        ? "checked"
                                        : "target";
        return "datasets " + kind + " " + level;
    }

    private void need(String service, String right) {
        if (DEPLOYED.get("services").has(service)) {
            needed.add(service + " " + right);
        }
    }

    void check() throws IOException {
        Files.write(Files.createDirectories(FOLDER).resolve(UUID.randomUUID() + ".txt"), needed);
        Set<String> granted = granted();
        assertThat(needed.stream().filter(right -> granted.stream().noneMatch(held -> covers(held, right))))
                .as("calls that deploy/gcp/services.yaml does not allow")
                .isEmpty();
    }

    private static boolean covers(String held, String right) {
        int level = right.lastIndexOf(' ') + 1;
        return held.equals(right)
                || (held.regionMatches(0, right, 0, level)
                        && LEVELS.contains(right.substring(level))
                        && LEVELS.indexOf(held.substring(level)) > LEVELS.indexOf(right.substring(level)));
    }
}
