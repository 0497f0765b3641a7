package dev.snowmelt.operator.translate;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.snowflake.Survey;
import dev.snowmelt.sql.translate.Catalog;
import dev.snowmelt.sql.translate.Translator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What a migration knows of a name in SQL: its columns in Snowflake, and its place in BigQuery. */
public record LiveNames(Migration migration, TableName home, Console source) {
    public Translator translator(Catalog catalog) {
        Map<TableName, Map<String, String>> described = new ConcurrentHashMap<>();
        catalog.askFor(parts -> described.computeIfAbsent(resolve(parts), this::columns));
        return new Translator(catalog, parts -> {
            TargetName target = TargetName.of(resolve(parts), migration.options(resolve(parts)));
            return List.of(target.dataset(), target.table());
        });
    }

    private Map<String, String> columns(TableName table) {
        synchronized (source) {
            return new Survey(source).columns(table);
        }
    }

    private TableName resolve(List<String> parts) {
        return resolve(parts, home);
    }

    /** Fills in the database and the schema that a name lacks. */
    public static TableName resolve(List<String> parts, TableName home) {
        int last = parts.size() - 1;
        return new TableName(
                last > 1 ? parts.get(last - 2) : home.database(),
                last > 0 ? parts.get(last - 1) : home.schema(),
                parts.get(last));
    }
}
