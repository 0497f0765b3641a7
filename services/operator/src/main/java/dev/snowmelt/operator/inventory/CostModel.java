package dev.snowmelt.operator.inventory;

import dev.snowmelt.contracts.Words;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The account's use, priced three ways. All figures are US dollars for 30 days. */
public record CostModel(
        double credits,
        double snowflake,
        double onDemand,
        double editions,
        int baselineSlots,
        double bigQueryStorage,
        String recommendation,
        List<Assumed> assumptions) {
    private static final double TB = 1e12;
    private static final double TIB = Math.pow(2, 40);
    private static final double SMALLEST_BILL_BYTES = 10 << 20;
    private static final int SLOT_STEP = 50;
    private static final int MONTH_DAYS = 30;

    public enum Assumption {
        CREDIT_PRICE(3, "dollars a Snowflake credit"),
        SNOWFLAKE_STORAGE(23, "dollars a TB stored for a month in Snowflake"),
        SCAN_PRICE(6.25, "dollars a TiB scanned on demand"),
        FREE_TIB(1, "TiB a month that are scanned for nothing"),
        EXPANSION(4, "bytes that BigQuery bills for each compressed byte in Snowflake"),
        SLOT_PRICE(0.06, "dollars a slot-hour in Enterprise edition"),
        COMMITMENT_DISCOUNT(0.2, "share off the baseline for a year's commitment"),
        SLOTS_PER_CREDIT(50, "slot-hours that do the work of one credit: a guess until you have measured it"),
        AUTOSCALE_WASTE(0.3, "share of autoscaled slots that are billed while idle, on top"),
        LOGICAL_STORAGE(20.48, "dollars an uncompressed TiB for a month in BigQuery"),
        PHYSICAL_STORAGE(40.96, "dollars a compressed TiB for a month in BigQuery");

        private final double usual;
        private final String meaning;

        Assumption(double usual, String meaning) {
            this.usual = usual;
            this.meaning = meaning;
        }
    }

    public record Assumed(Assumption name, double value, String meaning) {}

    /** @param hourlyCredits of each hour in which any were used */
    public record Usage(
            int days,
            List<Double> hourlyCredits,
            double queries,
            double bytesScanned,
            double bytesStored,
            double bytesRetained) {}

    public static CostModel of(Usage usage, Map<Assumption, Double> given) {
        ToDoubleFunction<Assumption> value = assumption -> given.getOrDefault(assumption, assumption.usual);
        double months = (double) usage.days() / MONTH_DAYS;
        double credits =
                usage.hourlyCredits().stream().mapToDouble(Double::doubleValue).sum() / months;
        double stored = usage.bytesStored() + usage.bytesRetained();
        double expansion = value.applyAsDouble(Assumption.EXPANSION);
        double storage = Math.min(
                        usage.bytesStored() * expansion * value.applyAsDouble(Assumption.LOGICAL_STORAGE),
                        stored * value.applyAsDouble(Assumption.PHYSICAL_STORAGE))
                / TIB;
        double scanned =
                Math.max(usage.bytesScanned() * expansion, usage.queries() * SMALLEST_BILL_BYTES) / TIB / months;
        double onDemand = storage
                + Math.max(0, scanned - value.applyAsDouble(Assumption.FREE_TIB))
                        * value.applyAsDouble(Assumption.SCAN_PRICE);
        // The cost falls and then rises with the baseline.
        int baseline = 0;
        while (slots(usage, value, baseline + SLOT_STEP) < slots(usage, value, baseline)) {
            baseline += SLOT_STEP;
        }
        double editions = storage + slots(usage, value, baseline) / months;
        return new CostModel(
                credits,
                credits * value.applyAsDouble(Assumption.CREDIT_PRICE)
                        + stored / TB * value.applyAsDouble(Assumption.SNOWFLAKE_STORAGE),
                onDemand,
                editions,
                baseline,
                storage,
                credits == 0
                        ? "No warehouse ran in these days, so there is nothing to recommend."
                        : onDemand <= editions
                                ? "On demand is the cheaper way to pay for BigQuery."
                                : "A reservation with a baseline of " + Words.count(baseline)
                                        + " slots and autoscaling is the cheaper way to pay for BigQuery.",
                Stream.of(Assumption.values())
                        .map(each -> new Assumed(each, value.applyAsDouble(each), each.meaning))
                        .toList());
    }

    private static double slots(Usage usage, ToDoubleFunction<Assumption> value, int baseline) {
        double above = usage.hourlyCredits().stream()
                .mapToDouble(
                        credits -> Math.max(0, credits * value.applyAsDouble(Assumption.SLOTS_PER_CREDIT) - baseline))
                .sum();
        return value.applyAsDouble(Assumption.SLOT_PRICE)
                * (baseline * 24.0 * usage.days() * (1 - value.applyAsDouble(Assumption.COMMITMENT_DISCOUNT))
                        + above * (1 + value.applyAsDouble(Assumption.AUTOSCALE_WASTE)));
    }
}
