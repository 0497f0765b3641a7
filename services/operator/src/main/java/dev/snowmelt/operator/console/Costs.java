package dev.snowmelt.operator.console;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.snowmelt.bigquery.Backtick;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Rows;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What the Terraform module's views over the billing export say. Each reading is two billed queries, so it is kept. */
final class Costs {
    private static final int DAYS = 40;

    private final Supplier<Map<String, List<Charge>>> charges;

    record Charge(String day, String item, BigDecimal cost, String currency) {}

    Costs(Deployment deployment) {
        charges = Suppliers.memoizeWithExpiration(() -> query(deployment), Duration.ofHours(1));
    }

    Map<String, List<Charge>> read() {
        return charges.get();
    }

    private static Map<String, List<Charge>> query(Deployment deployment) {
        String dataset = Names.workDataset(deployment.migration().name()) + "_costs";
        if (deployment.context("operator").target().tables().location(dataset).isEmpty()) {
            throw new Refusal("There is no dataset " + dataset
                    + ". Set `billing_export` in the Terraform variables, and apply them.");
        }
        try (Console console = deployment.targetConsole()) {
            return Maps.toMap(
                    List.of("migration", "platform"),
                    view -> Rows.of(
                                    console,
                                    "SELECT day, item, cost, currency FROM " + Backtick.name(dataset + "." + view)
                                            + " WHERE day > DATE '"
                                            + LocalDate.now(ZoneOffset.UTC).minusDays(DAYS) + "' ORDER BY day")
                            .rows()
                            .stream()
                            .map(row -> new Charge(
                                    String.valueOf(row.get(0)),
                                    String.valueOf(row.get(1)),
                                    new BigDecimal(requireNonNullElse(row.get(2), "0")),
                                    String.valueOf(row.get(3))))
                            .toList());
        }
    }
}
