package dev.snowmelt.operator.inventory;

import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.operator.translate.SqlFile;
import dev.snowmelt.snowflake.Survey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a live account. What the role may not read is named, and the rest is still given. */
public record FromAccount(Holdings holdings, Survey survey, int days) {
    private static final List<String> LISTED =
            List.of("TABLES", "VIEWS", "DYNAMIC TABLES", "STREAMS", "TASKS", "PIPES", "STAGES");
    private static final String USAGE_REMEDY =
            " Let the role read SNOWFLAKE.ACCOUNT_USAGE, as docs/translation.md shows.";

    public void read(Migration migration, Collection<String> databases) {
        List<SqlFile> definitions = new ArrayList<>();
        List<Found> listed = new ArrayList<>();
        for (String database : databases) {
            for (String schema : survey.schemas(database)) {
                if (!database.equals(migration.source().database())
                        || !schema.equals(migration.source().workSchema())) {
                    String name = Holdings.spell(List.of(database, schema));
                    attempt(
                            holdings.gaps,
                            "The definitions in " + name,
                            "",
                            () -> definitions.add(SqlFile.script(name, survey.definitions(database, schema))));
                    LISTED.forEach(objects -> attempt(
                            holdings.gaps,
                            "The " + objects.toLowerCase(Locale.ROOT) + " in " + name,
                            "",
                            () -> survey.listing(objects, database, schema)
                                    .forEach(row -> listed.add(note(objects, row)))));
                }
            }
        }
        FromScripts.read(holdings, definitions);
        Set<List<String>> defined = holdings.objects.stream().map(Found::name).collect(Collectors.toSet());
        listed.stream().filter(object -> !defined.contains(object.name())).forEach(holdings.objects::add);
        attempt(holdings.notes, "Roles and grants", USAGE_REMEDY, this::grants);
        attempt(holdings.notes, "Readers and writers", USAGE_REMEDY + " They need Enterprise Edition.", this::access);
        attempt(holdings.notes, "Costs and clones", USAGE_REMEDY, this::costs);
    }

    /** Gives what stands for the object if its definition is hidden. */
    private Found note(String objects, Survey.Fact row) {
        List<String> parts = List.of(row.text("database_name"), row.text("schema_name"), row.text("name"));
        String name = Holdings.spell(parts);
        if (!row.text("owner").isEmpty()) {
            holdings.owners.put(name, row.text("owner"));
        }
        if (objects.equals("TABLES")) {
            holdings.bytes.put(name, (long) row.number("bytes"));
        } else if (row.text(objects.equals("TASKS") ? "state" : "scheduling_state")
                .equalsIgnoreCase("suspended")) {
            holdings.suspended.add(name);
        }
        String kind = row.text("is_dynamic").equals("Y") ? "DYNAMIC TABLE" : objects.substring(0, objects.length() - 1);
        return Found.plain(
                kind,
                parts,
                Holdings.spell(parts.subList(0, 2)),
                Found.Route.MANUAL_SQL,
                kind.equals("STAGE")
                        ? "BigQuery has no stages. Use a bucket, with `incoming` in the migration file."
                        : "Its definition is hidden from this role. Run the inventory as its owner.");
    }

    private void grants() {
        for (Survey.Fact row : survey.grants()) {
            String object = Holdings.spell(Stream.of("table_catalog", "table_schema", "name")
                    .map(row::text)
                    .filter(part -> !part.isEmpty())
                    .toList());
            holdings.grants.add(new Inventory.Grant(
                    row.text("grantee_name"), row.text("privilege"), row.text("granted_on"), object));
            if (row.text("privilege").equals("OWNERSHIP")) {
                holdings.owners.putIfAbsent(object, row.text("grantee_name"));
            }
        }
        holdings.grants.stream()
                .map(Inventory.Grant::role)
                .distinct()
                .forEach(role -> holdings.objects.add(Found.plain(
                        "ROLE",
                        List.of(role),
                        "the account",
                        Found.Route.MANUAL_SQL,
                        "BigQuery grants IAM roles to users and groups. Give it a group.")));
    }

    private void access() {
        for (String column : List.of("DIRECT_OBJECTS_ACCESSED", "BASE_OBJECTS_ACCESSED")) {
            for (Survey.Fact row : survey.access(column, days)) {
                holdings.readers.put(row.text("name"), row.text("user_name"));
                holdings.lastRead.merge(
                        row.text("name"), row.text("last_on"), BinaryOperator.maxBy(Comparator.naturalOrder()));
            }
        }
        survey.access("OBJECTS_MODIFIED", days)
                .forEach(row -> holdings.writers.put(row.text("name"), row.text("user_name")));
        // An empty history says more of the views' delay than of the tables.
        holdings.knowsReaders = !holdings.readers.isEmpty();
    }

    private void costs() {
        List<Survey.Fact> tables = survey.storage();
        tables.stream()
                .filter(table -> !table.text("id").equals(table.text("clone_group_id")))
                .forEach(table -> holdings.clones.add(Holdings.spell(
                        List.of(table.text("table_catalog"), table.text("table_schema"), table.text("table_name")))));
        Survey.Fact scans = survey.scans(days);
        holdings.usage = new CostModel.Usage(
                days,
                survey.hourlyCredits(days).stream()
                        .map(hour -> hour.number("credits"))
                        .toList(),
                scans.number("queries"),
                scans.number("bytes"),
                tables.stream()
                        .mapToDouble(table -> table.number("active_bytes"))
                        .sum(),
                tables.stream()
                        .mapToDouble(table -> table.number("retained_bytes"))
                        .sum());
    }

    private static void attempt(List<String> failures, String what, String remedy, Runnable read) {
        try {
            read.run();
        } catch (Console.Rejected rejected) {
            failures.add(what + " could not be read ("
                    + String.valueOf(rejected.getMessage()).replace('\n', ' ') + ")." + remedy);
        }
    }
}
