package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;

/** How far a target's figure may be from the source's: by an amount, or by a share of the source's. */
public record Tolerance(BigDecimal amount, boolean percent) {
    public static final Tolerance NONE = new Tolerance(BigDecimal.ZERO, false);

    static Tolerance parse(JsonNode setting) {
        String text = setting.asText("0");
        return new Tolerance(new BigDecimal(text.replaceAll("[ %]", "")), text.endsWith("%"));
    }

    public BigDecimal around(long original) {
        return percent ? amount.multiply(BigDecimal.valueOf(original)).movePointLeft(2) : amount;
    }

    public boolean allows(long difference, long original) {
        return BigDecimal.valueOf(difference).abs().compareTo(around(original)) <= 0;
    }

    @Override
    public String toString() {
        return amount.stripTrailingZeros().toPlainString() + (percent ? "%" : "");
    }
}
