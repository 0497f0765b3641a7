package dev.snowmelt.operator.inventory;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Page;
import dev.snowmelt.operator.view.Spreadsheet;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An inventory as files, and as tables for the terminal. */
public record InventoryReport(Inventory inventory, LocalDate today) {
    public Map<String, String> files() {
        List<List<String>> objects = table(
                List.of(
                        "Name",
                        "Kind",
                        "Route",
                        "Reason",
                        "Wave",
                        "Owner",
                        "Running",
                        "Schedule",
                        "SLA",
                        "Successor",
                        "Done",
                        "Bytes",
                        "Unused",
                        "Last read",
                        "Readers",
                        "Writers",
                        "Reads",
                        "Writes",
                        "Origin"),
                inventory.objects().stream()
                        .map(item -> Arrays.asList(
                                item.name(),
                                item.kind(),
                                item.route().words(),
                                item.reason(),
                                item.wave(),
                                item.owner(),
                                item.running(),
                                item.schedule(),
                                item.sla(),
                                item.successor(),
                                item.done(),
                                item.bytes(),
                                item.unused(),
                                item.lastRead(),
                                item.readers(),
                                item.writers(),
                                item.reads(),
                                item.writes(),
                                item.origin())));
        return Map.of(
                "inventory.json", Json.text(inventory) + "\n",
                "inventory.csv", Spreadsheet.csv(objects),
                "grants.csv",
                        Spreadsheet.csv(table(
                                List.of("Role", "Privilege", "On", "Object"),
                                inventory.grants().stream()
                                        .map(grant ->
                                                List.of(grant.role(), grant.privilege(), grant.on(), grant.object())))),
                "inventory.html",
                        page(objects)
                                .html(Map.of(
                                        "Burn-down",
                                        Drawings.burnDown(inventory.objects(), today),
                                        "Dependencies",
                                        Drawings.dependencies(inventory.objects()))));
    }

    public List<List<String>> kinds() {
        return table(
                Stream.concat(Stream.of("Kind"), Stream.of(Found.Route.values()).map(Found.Route::words))
                        .toList(),
                inventory.objects().stream()
                        .collect(Collectors.groupingBy(Inventory.Item::kind, TreeMap::new, Collectors.toList()))
                        .entrySet()
                        .stream()
                        .map(kind -> Stream.<Object>concat(
                                        Stream.of(kind.getKey()),
                                        Stream.of(Found.Route.values())
                                                .map(route -> kind.getValue().stream()
                                                        .filter(item -> item.route() == route)
                                                        .count()))
                                .toList()));
    }

    public String cost() {
        CostModel cost = inventory.cost();
        return cost == null
                ? "Costs need a live account's usage views."
                : String.format(
                        Locale.ROOT,
                        "Estimates for 30 days, for the whole account: Snowflake $%,.2f (%,.1f credits), BigQuery on demand $%,.2f, with a reservation $%,.2f. Both include $%,.2f of storage. %s",
                        cost.snowflake(),
                        cost.credits(),
                        cost.onDemand(),
                        cost.editions(),
                        cost.bigQueryStorage(),
                        cost.recommendation());
    }

    public String gate() {
        return inventory.gate().isEmpty()
                ? "The gate passes: every running task and dynamic table has an owner, an SLA and a successor."
                : "These fail the gate (--gate). Owners, SLAs and successors go into the file that --decisions names.";
    }

    private Page page(List<List<String>> objects) {
        CostModel cost = inventory.cost();
        long left =
                inventory.objects().stream().filter(item -> item.done() == null).count();
        return new Page(
                "Inventory",
                List.of(
                        new Page.Section("Objects by kind", String.join(" ", inventory.notes()), kinds()),
                        new Page.Section(
                                "Gate",
                                gate(),
                                table(List.of("Open"), inventory.gate().stream().map(List::of))),
                        new Page.Section(
                                "Cost",
                                cost(),
                                table(
                                        List.of("Assumption", "Value", "Meaning"),
                                        Stream.ofNullable(cost)
                                                .flatMap(known -> known.assumptions().stream())
                                                .map(each -> List.of(
                                                        each.name().name().toLowerCase(Locale.ROOT),
                                                        each.value(),
                                                        each.meaning())))),
                        new Page.Section(
                                "Burn-down",
                                Words.count(left) + " of "
                                        + Words.count(inventory.objects().size(), "object") + " are not marked done.",
                                List.of()),
                        new Page.Section(
                                "Dependencies",
                                "Data flows from left to right. Green is automatic, amber manual SQL, and red a Cloud Run rewrite.",
                                List.of()),
                        new Page.Section(
                                "Unused",
                                "Nobody has read or written these in the days that were looked at.",
                                table(
                                        List.of("Name", "Kind", "Bytes"),
                                        inventory.objects().stream()
                                                .filter(item -> Boolean.TRUE.equals(item.unused()))
                                                .map(item -> Arrays.asList(item.name(), item.kind(), item.bytes())))),
                        new Page.Section(
                                "All objects",
                                "inventory.csv has more columns.",
                                objects.stream().map(row -> row.subList(0, 6)).toList())));
    }

    private static List<List<String>> table(
            List<String> header, Stream<? extends List<? extends @Nullable Object>> rows) {
        return Stream.concat(
                        Stream.of(header),
                        rows.map(row -> row.stream().map(InventoryReport::cell).toList()))
                .toList();
    }

    private static String cell(@Nullable Object value) {
        return value instanceof Collection<?> several
                ? several.stream().map(String::valueOf).collect(joining(", "))
                : Objects.toString(value, "");
    }
}
