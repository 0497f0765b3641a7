package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.TablePattern;
import dev.snowmelt.contracts.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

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
        Cutover cutover,
        int concurrency) {

    public record Buckets(String staging, String log) {}

    public record Cutover(
            Duration deadline,
            String freezeRole,
            boolean waiveOpenTransactions,
            String pointerBucket,
            String pointerObject) {}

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

    public Optional<Check> check(TableName name) {
        return checks.stream().filter(check -> check.name().equals(name)).findFirst();
    }

    public List<TableName> checkNames() {
        return checks.stream().map(Check::name).toList();
    }

    public String topic(Topic topic) {
        return target.topicPrefix() + Json.label(topic);
    }
}
