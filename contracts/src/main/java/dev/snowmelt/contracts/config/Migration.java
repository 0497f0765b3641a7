package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.TablePattern;
import dev.snowmelt.contracts.Topic;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A migration file, read and checked. */
public record Migration(
        String name,
        SnowflakeSettings source,
        GoogleSettings target,
        Buckets buckets,
        List<TablePattern> tables,
        List<TablePattern> except,
        List<Layer> layers,
        List<Check> checks,
        Monitoring monitoring,
        CutoverSettings cutover,
        List<Intake> intakes,
        int concurrency,
        int loadJobsPerDay) {

    public record Buckets(
            String staging, String log, @Nullable String incoming) {}

    /** The defaults, or one override. Later layers win. */
    public record Layer(TablePattern tables, ObjectNode options) {}

    /** Views are copied only when named without a wildcard: most are better translated. */
    public boolean includes(TableName table, boolean isView) {
        boolean ours =
                table.database().equals(source.database()) && table.schema().equals(source.workSchema());
        return !ours
                && !table.schema().equals("INFORMATION_SCHEMA")
                && tables.stream()
                        .anyMatch(p -> p.matches(table) && !(isView && p.table().isWildcard()))
                && except.stream().noneMatch(pattern -> pattern.matches(table));
    }

    public TableOptions options(TableName table) {
        return TableOptions.merge(
                layers.stream().filter(layer -> layer.tables().matches(table)).toList());
    }

    /** A check or a smoke test. */
    public Optional<Check> check(TableName name) {
        return withSmokeTests().filter(check -> check.name().equals(name)).findFirst();
    }

    /** What a reconciliation can mean by these names or wildcards. A smoke test runs only if it is asked for by name. */
    public List<TableName> checkNames(@Nullable List<String> patterns) {
        return withSmokeTests()
                .filter(check -> checks.contains(check)
                        || (patterns != null
                                && patterns.stream().anyMatch(check.name().table()::equalsIgnoreCase)))
                .map(Check::name)
                .toList();
    }

    private Stream<Check> withSmokeTests() {
        return Stream.concat(checks.stream(), cutover.waves().stream().flatMap(wave -> wave.smokeTests().stream()));
    }

    public List<TableName> checkNames() {
        return checks.stream().map(Check::name).toList();
    }

    public String topic(Topic topic) {
        return target.topicPrefix() + Json.label(topic);
    }
}
