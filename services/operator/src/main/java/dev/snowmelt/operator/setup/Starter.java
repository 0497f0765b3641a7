package dev.snowmelt.operator.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.config.MigrationFile;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.snowflake.Quote;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The files that a migration starts from. Each template gets its values already quoted for its language. */
public record Starter(Map<Question, String> answers, Path module) {
    public static final String MIGRATION = "migration.yaml";
    public static final String KEY = "snowflake-key.p8";

    private static final List<String> TEMPLATED =
            List.of(MIGRATION, "snowflake.sql", "snowflake-cutover.sql", "main.tf", "terraform.tfvars");
    private static final Map<String, String> REGIONS = Map.of("US", "us-central1", "EU", "europe-west1");

    public boolean deploysFunctions() {
        return answer(Question.RUN).equalsIgnoreCase("functions");
    }

    /** Each file's text, by its name. */
    public Map<String, String> files() {
        KeyPair key = keyPair();
        Map<String, Object> values = values(key);
        Map<String, String> files = new LinkedHashMap<>();
        TEMPLATED.forEach(name -> files.put(name, Templates.render(Starter.class, name, values)));
        files.put(
                KEY,
                "-----BEGIN PRIVATE KEY-----\n"
                        + Base64.getMimeEncoder(64, new byte[] {'\n'})
                                .encodeToString(key.getPrivate().getEncoded()) + "\n-----END PRIVATE KEY-----\n");
        return files;
    }

    public String nextSteps() {
        return Templates.render(Starter.class, "next-steps.txt", names());
    }

    private Map<String, Object> names() {
        return Map.of(
                "name", answer(Question.NAME), "project", answer(Question.PROJECT), "functions", deploysFunctions());
    }

    private Map<String, Object> values(KeyPair key) {
        String database = MigrationFile.identifier(answer(Question.DATABASE));
        List<String> schemas = Stream.of(answer(Question.SCHEMAS).split("[\\s,;]+"))
                .map(MigrationFile::identifier)
                .distinct()
                .toList();
        String given = answer(Question.LOCATION);
        String location = given.length() == 2 ? given.toUpperCase(Locale.ROOT) : given.toLowerCase(Locale.ROOT);
        String region = REGIONS.getOrDefault(location, location);
        String operator = answer(Question.OPERATOR);
        Map<String, Object> values = new HashMap<>(names());
        values.put("account", answer(Question.ACCOUNT));
        values.put("location", location);
        values.put("region", region);
        values.put("allowed", Stream.of(location, region).distinct().collect(joining(", ")));
        values.put("operator", operator.contains(":") ? operator : "user:" + operator);
        values.put(
                "accountSuffix",
                Hashes.sha256(answer(Question.NAME).getBytes(UTF_8)).substring(0, 8));
        values.put(
                "publicKey", Base64.getEncoder().encodeToString(key.getPublic().getEncoded()));
        values.put("sqlDatabase", Quote.name(database));
        values.put(
                "sqlSchemas",
                schemas.stream().map(schema -> Quote.name(database, schema)).toList());
        values.put("tableKinds", List.of("TABLES", "DYNAMIC TABLES", "EXTERNAL TABLES", "ICEBERG TABLES"));
        values.put("yamlDatabase", Json.text(plainOrQuoted(database)));
        values.put(
                "yamlTables",
                schemas.stream()
                        .map(schema -> Json.text(plainOrQuoted(schema) + ".*"))
                        .toList());
        values.put("hclDatasets", Json.text(schemas));
        values.put(
                "hclModule",
                Json.text((module.startsWith("..") ? "" : "./") + module)
                        .replace("${", "$${")
                        .replace("%{", "%%{"));
        return values;
    }

    private static String plainOrQuoted(String name) {
        return name.matches("[A-Z_][A-Z0-9_$]*") ? name : Quote.name(name);
    }

    private String answer(Question question) {
        return requireNonNull(answers.get(question));
    }

    private static KeyPair keyPair() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
