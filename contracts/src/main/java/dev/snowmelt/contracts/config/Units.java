package dev.snowmelt.contracts.config;

import dev.snowmelt.contracts.Schemas;
import java.time.Duration;
import java.util.Locale;

/** Lengths of time and sizes, as the migration file's schema lets people write them. */
public final class Units {
    private static final String PREFIXES = "BKMGTP";

    private Units() {}

    static Duration duration(String text) {
        long count = Long.parseLong(text.replaceAll("\\D", ""));
        return switch (Character.toLowerCase(text.replaceAll("[\\d ]", "").charAt(0))) {
            case 's' -> Duration.ofSeconds(count);
            case 'm' -> Duration.ofMinutes(count);
            case 'h' -> Duration.ofHours(count);
            default -> Duration.ofDays(count);
        };
    }

    public static boolean isSize(String text) {
        return text.matches(Schemas.named("migration")
                .getSchemaNode()
                .at("/definitions/size/pattern")
                .asText());
    }

    public static long bytes(String text) {
        String unit = text.replaceAll("[\\d. ]", "").toUpperCase(Locale.ROOT);
        double scale = Math.pow(unit.contains("I") ? 1024 : 1000, PREFIXES.indexOf(unit.charAt(0)));
        return (long) Math.ceil(Double.parseDouble(text.replaceAll("[^\\d.]", "")) * scale);
    }

    public static String size(long bytes) {
        int power = bytes < 1000 ? 0 : Math.min((int) Math.log10((double) bytes) / 3, PREFIXES.length() - 1);
        return power == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %cB", bytes / Math.pow(1000, power), PREFIXES.charAt(power));
    }
}
