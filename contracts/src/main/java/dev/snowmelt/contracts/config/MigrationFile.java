package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.NamePart;
import dev.snowmelt.contracts.TablePattern;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a migration file. Every mistake is reported with its line and its remedy. */
public final class MigrationFile {
    private final YamlDocument document;
    private final JsonNode root;

    private MigrationFile(Path file) {
        document = new YamlDocument(file);
        root = document.root();
    }

    public static Migration read(Path file) {
        return new MigrationFile(file).migration();
    }

    private Migration migration() {
        SchemaCheck.check(document);
        String name = root.get("name").asText();
        SnowflakeSettings source = snowflake(connection("snowflake"));
        Migration.Buckets buckets = Json.MAPPER.convertValue(root.get("buckets"), Migration.Buckets.class);
        if (buckets.log().equals(buckets.staging())) {
            throw document.invalid(
                    List.of("buckets", "log"),
                    "the log needs a bucket of its own, because staged files are"
                            + " deleted and the log never is. Name a second bucket.");
        }
        GoogleSettings google = google(connection("bigquery"));
        ChecksSection section = new ChecksSection(document, source);
        List<Check> checks = section.read(root.path("checks"), List.of("checks"), List.of());
        CutoverSettings cutover = new CutoverSection(document, name, buckets, section).read(checks, google);
        return new Migration(
                name,
                source,
                google,
                buckets,
                patterns("tables").stream()
                        .map(pattern -> pattern.in(new NamePart(source.database(), true)))
                        .toList(),
                patterns("except"),
                layers(),
                checks,
                new MonitoringSection(document).read(),
                cutover,
                new IntakeSection(document, buckets, cutover).read(),
                root.path("concurrency").asInt(8),
                root.path("load_jobs_per_day").asInt(80_000));
    }

    private String connection(String type) {
        List<String> names = root.get("connections")
                .propertyStream()
                .filter(connection -> connection.getValue().get("type").asText().equalsIgnoreCase(type))
                .map(Map.Entry::getKey)
                .toList();
        if (names.size() != 1) {
            throw document.invalid(
                    List.of("connections"), names.size() + " connections have `type: " + type + "`. Give exactly one.");
        }
        return names.get(0);
    }

    private SnowflakeSettings snowflake(String name) {
        JsonNode settings = root.get("connections").get(name);
        String account = settings.get("account").asText();
        return new SnowflakeSettings(
                account,
                URI.create(settings.path("url")
                        .asText("https://" + account.replace('_', '-') + ".snowflakecomputing.com")),
                settings.get("user").asText(),
                identifier(settings.get("role").asText()),
                identifier(settings.path("transactions_role")
                        .asText(settings.get("role").asText())),
                identifier(settings.get("warehouse").asText()),
                identifier(settings.get("database").asText()),
                identifier(settings.path("work_schema").asText("SNOWMELT")),
                identifier(settings.get("storage_integration").asText()),
                login(name, settings));
    }

    private SnowflakeSettings.Login login(String name, JsonNode settings) {
        if (Stream.of("private_key", "token", "workload_identity")
                        .filter(settings::has)
                        .count()
                != 1) {
            throw document.invalid(
                    List.of("connections", name),
                    "give exactly one of `private_key`, `token` and `workload_identity`.");
        }
        if (settings.has("workload_identity")) {
            return new SnowflakeSettings.WorkloadIdentity(
                    settings.get("workload_identity").asText().toUpperCase(Locale.ROOT));
        }
        if (settings.has("token")) {
            return new SnowflakeSettings.AccessToken(document.secret(settings.get("token")));
        }
        return new SnowflakeSettings.KeyPair(
                document.secret(settings.get("private_key")),
                Nodes.optional(settings, "private_key_passphrase", document::secret));
    }

    private GoogleSettings google(String name) {
        JsonNode settings = root.get("connections").get(name);
        if (settings.path("endpoints")
                        .valueStream()
                        .map(url -> url.asText().startsWith("https"))
                        .distinct()
                        .count()
                > 1) {
            throw document.invalid(
                    List.of("connections", name, "endpoints"),
                    "the endpoints mix http and https. Use one for all of them.");
        }
        String location = settings.get("location").asText();
        List<String> allowed = settings.has("allowed_locations")
                ? settings.get("allowed_locations")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList()
                : List.of(location);
        if (allowed.stream().noneMatch(location::equalsIgnoreCase)) {
            throw document.invalid(
                    List.of("connections", name, "location"),
                    "the location is not among `allowed_locations`. Choose one that is.");
        }
        return new GoogleSettings(
                settings.get("project").asText(),
                location,
                allowed,
                settings.path("topic_prefix").asText(""),
                Json.MAPPER.convertValue(settings.get("endpoints"), GoogleSettings.Endpoints.class));
    }

    private List<TablePattern> patterns(String key) {
        List<TablePattern> patterns = new ArrayList<>();
        for (JsonNode text : root.path(key)) {
            List<String> path = List.of(key, "" + patterns.size());
            TablePattern pattern = document.pattern(path, text.asText());
            int parts = NamePart.split(text.asText().strip()).size();
            if (key.equals("tables")
                    && (parts == 1 || (parts == 3 && pattern.database().isWildcard()))) {
                throw document.invalid(
                        path, "name the schema, and no wildcard for the database: PUBLIC.* or SHOP.PUBLIC.ORDERS.");
            }
            patterns.add(pattern);
        }
        return patterns;
    }

    private List<Migration.Layer> layers() {
        List<Migration.Layer> layers = new ArrayList<>();
        if (root.get("defaults") instanceof ObjectNode defaults) {
            layers.add(new Migration.Layer(TablePattern.parse("*"), defaults));
        }
        root.path("overrides")
                .properties()
                .forEach(override -> layers.add(new Migration.Layer(
                        document.pattern(List.of("overrides", override.getKey()), override.getKey()),
                        (ObjectNode) override.getValue())));
        return layers;
    }

    /** An identifier as Snowflake resolves it: in upper case unless it is double-quoted. */
    public static String identifier(String text) {
        return NamePart.split(text).get(0).resolved();
    }
}
