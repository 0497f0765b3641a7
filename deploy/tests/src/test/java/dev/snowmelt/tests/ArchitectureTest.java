package dev.snowmelt.tests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Topic;
import dev.snowmelt.model.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses ALL = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("dev.snowmelt");
    private static final String[] SERVICES = packages("orchestrator", "loader", "applier", "reconciler", "coordinator");

    @Test
    void noServiceDependsOnAnother() {
        for (String service : SERVICES) {
            noClasses()
                    .that()
                    .resideInAPackage(service)
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(Stream.of(SERVICES)
                            .filter(other -> !other.equals(service))
                            .toArray(String[]::new))
                    .check(ALL);
        }
    }

    @Test
    void onlyTheOperatorKnowsTheSandboxAndTheParser() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("operator", "sandbox", "sql"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("sandbox", "sql", "operator"))
                .check(ALL);
    }

    @Test
    void theSandboxSharesOnlyTheParser() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("sandbox", "sql"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("contracts", "model", "snowflake", "bigquery", "eventlog", "runtime"))
                .check(ALL);
    }

    @Test
    void serviceLogicSeesNoFrameworkAndNoClient() {
        classes()
                .that()
                .resideInAnyPackage(SERVICES)
                .and()
                .haveSimpleNameNotEndingWith("Function")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        Stream.of(SERVICES, packages("contracts", "model", "eventlog", "runtime"), new String[] {
                                    "",
                                    "java..",
                                    "org.jspecify..",
                                    "com.google.common..",
                                    // Parsers, for a file's head.
                                    "com.fasterxml.jackson..",
                                    "de.siegmar.fastcsv..",
                                    "org.apache.parquet.format.."
                                })
                                .flatMap(Stream::of)
                                .toArray(String[]::new))
                .check(ALL);
    }

    @Test
    void theModelIsPlainJava() {
        classes()
                .that()
                .resideInAnyPackage(packages("model"))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "",
                        "dev.snowmelt.model..",
                        "dev.snowmelt.contracts..",
                        "com.fasterxml.jackson.annotation..",
                        "java..",
                        "org.jspecify..",
                        "com.google.common..")
                .check(ALL);
    }

    @Test
    void servicesHoldNoSql() throws IOException {
        Pattern sql =
                Pattern.compile("\"(SELECT|INSERT|UPDATE|DELETE|MERGE|CREATE|ALTER|DROP|GRANT|REVOKE|SHOW|COPY) ");
        for (Service service : Service.values()) {
            try (Stream<Path> files = Files.walk(Rig.ROOT.resolve("services/" + service.label() + "/src/main"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    assertThat(Files.readString(file)).as("%s", file).doesNotContainPattern(sql);
                }
            }
        }
    }

    @Test
    void terraformAndTheSandboxHaveTheSameTriggers() {
        Map<String, Map<String, String>> triggers = new TreeMap<>();
        for (Service service : Service.values()) {
            triggers.put(
                    service.label(), service.topics().stream().collect(Collectors.toMap(Json::label, service::filter)));
        }
        JsonNode deployed = Rights.DEPLOYED.get("services");

        assertThat(deployed.propertyStream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                service -> Json.MAPPER.convertValue(
                                        service.getValue().get("receives"), Object.class))))
                .isEqualTo(triggers);
        Set<String> topics = new TreeSet<>();
        deployed.forEach(service -> {
            service.get("receives").fieldNames().forEachRemaining(topics::add);
            service.get("publishes").forEach(topic -> topics.add(topic.asText()));
        });
        assertThat(topics)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(Topic.values()).map(Json::label).toList())
                .containsExactlyInAnyOrderElementsOf(
                        Rights.yaml("contracts/asyncapi.yaml").get("channels").findValuesAsText("address"));
    }

    @Test
    void theAsyncApiDocumentGivesEachServiceItsTopics() {
        JsonNode document = Rights.yaml("contracts/asyncapi.yaml");

        assertThat(document.get("operations")
                        .propertyStream()
                        .filter(operation ->
                                operation.getValue().get("action").asText().equals("receive"))
                        .map(Map.Entry::getKey))
                .containsExactlyInAnyOrderElementsOf(Stream.of(Service.values())
                        .flatMap(service ->
                                service.topics().stream().map(topic -> service.label() + "." + Json.label(topic)))
                        .toList());
    }

    private static String[] packages(String... names) {
        return Stream.of(names).map(name -> "dev.snowmelt." + name + "..").toArray(String[]::new);
    }
}
