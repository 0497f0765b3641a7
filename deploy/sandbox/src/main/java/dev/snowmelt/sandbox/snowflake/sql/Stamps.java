package dev.snowmelt.sandbox.snowflake.sql;

import dev.snowmelt.sandbox.compile.TimeText;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.store.Duck;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Type;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Dates, times and timestamps in a session's zone. */
public final class Stamps {
    public static final Type NTZ = Type.time(Type.Kind.NTZ, 9);
    public static final Type LTZ = Type.time(Type.Kind.LTZ, 9);
    public static final Type TZ = Type.time(Type.Kind.TZ, 9);
    public static final Type TIME = Type.time(Type.Kind.TIME, 9);

    private static final Pattern ELEMENT =
            Pattern.compile("(?i)YYYY|YY|MMMM|MON|MM|DD|DY|HH24|HH12|HH|MI|SS|FF\\d?|AM|PM|TZH|TZM|\"[^\"]*\"|.");
    private static final Map<String, String> STRFTIME = Map.ofEntries(
            Map.entry("YYYY", "%Y"),
            Map.entry("YY", "%y"),
            Map.entry("MMMM", "%B"),
            Map.entry("MON", "%b"),
            Map.entry("MM", "%m"),
            Map.entry("DD", "%d"),
            Map.entry("DY", "%a"),
            Map.entry("HH24", "%H"),
            Map.entry("HH", "%H"),
            Map.entry("HH12", "%I"),
            Map.entry("MI", "%M"),
            Map.entry("SS", "%S"),
            Map.entry("AM", "%p"),
            Map.entry("PM", "%p"),
            Map.entry("%", "%%"));

    private final ZoneId zone;

    Stamps(ZoneId zone) {
        this.zone = zone;
    }

    public static void define(Duck duck) {
        duck.define("stamp_parse", (String text, String zone) -> String.join(",", partsOf(text, zone)));
        duck.define(
                "time_parse",
                (String text) ->
                        "" + TimeText.time(text).wallClock().toLocalTime().toNanoOfDay());
    }

    /** Microseconds, nanoseconds and offset. An empty zone asks for the wall clock. */
    private static List<String> partsOf(String text, String zone) {
        TimeText read = TimeText.stamp(text);
        OffsetDateTime time = zone.isEmpty() ? read.wallClock().atOffset(ZoneOffset.UTC) : read.in(ZoneId.of(zone));
        return List.of(
                "" + TimeText.micros(time),
                "" + time.getNano() % 1000,
                "" + time.getOffset().getTotalSeconds() / 60);
    }

    Val parse(Val text, Type type) {
        if (type.is(Type.Kind.TIME)) {
            return truncate(Val.as(TIME, "time_parse(%s)", text), type);
        }
        String reading = type.is(Type.Kind.LTZ, Type.Kind.TZ) ? zone.getId() : "";
        List<String> parts = text.literal() != null
                ? partsOf(text.literal(), reading)
                : IntStream.rangeClosed(1, 3)
                        .mapToObj(i -> Val.sql("split_part(stamp_parse(%s, %s), ',', %s)", text, Duck.text(reading), i))
                        .toList();
        String micros = "make_timestamp((" + parts.get(0) + ")::BIGINT)";
        return type.is(Type.Kind.DATE)
                ? Val.as(type, "%s", micros)
                : truncate(
                        Val.stamp(
                                Type.time(type.kind(), 9),
                                micros,
                                "(" + parts.get(1) + ")::INTEGER",
                                type.is(Type.Kind.TZ) ? "(" + parts.get(2) + ")::INTEGER" : "0"),
                        type);
    }

    /** From a date or any timestamp to a date, a time or any timestamp. */
    Val convert(Val value, Type type) {
        if (value.is(type.kind())) {
            return truncate(value, type);
        }
        String nanos = value.is(Type.Kind.DATE) ? "0" : value.parts().nanos();
        String wall = wallClock(value);
        Type full = Type.time(type.kind(), Math.max(value.type().scale(), 0));
        return switch (type.kind()) {
            case DATE -> Val.as(type, "%s", wall);
            case TIME -> truncate(Val.as(full, "epoch_us(%s::TIME) * 1000 + %s", wall, nanos), type);
            case NTZ -> truncate(Val.stamp(full, wall, nanos, "0"), type);
            default -> {
                String instant =
                        value.is(Type.Kind.LTZ, Type.Kind.TZ) ? value.parts().micros() : instantOf(wall);
                yield truncate(
                        Val.stamp(full, instant, nanos, type.is(Type.Kind.TZ) ? zoneOffset(instant) : "0"), type);
            }
        };
    }

    Val inZone(Val value, ZoneId other) {
        Val.Stamp parts = convert(value, LTZ).parts();
        return Val.stamp(TZ, parts.micros(), parts.nanos(), new Stamps(other).zoneOffset(parts.micros()));
    }

    /** A DuckDB TIMESTAMP that reads as the value does. */
    String wallClock(Val value) {
        return switch (value.type().kind()) {
            case DATE -> value.sql() + "::TIMESTAMP";
            case TIME -> "make_timestamp(" + value.sql() + " // 1000)";
            case NTZ -> value.parts().micros();
            case LTZ, TZ ->
                offset(value).equals("0")
                        ? value.parts().micros()
                        : "(" + value.parts().micros() + " + to_minutes(" + offset(value) + "::BIGINT))";
            default ->
                throw Failure.invalid("Invalid argument type " + value.type().kind() + " for a date or time function.");
        };
    }

    String nanos(Val value) {
        return value.is(Type.Kind.DATE)
                ? "0"
                : value.is(Type.Kind.TIME)
                        ? "(" + value.sql() + " % 1000)"
                        : value.parts().nanos();
    }

    /** The value with another wall clock, in the same zone or at the same offset. */
    Val withWallClock(Val value, String wall, String nanos) {
        return switch (value.type().kind()) {
            case DATE -> Val.as(Type.DATE, "%s", wall);
            case TIME -> Val.as(TIME, "epoch_us((%s)::TIME) * 1000 + %s", wall, nanos);
            case NTZ -> Val.stamp(NTZ, "(" + wall + ")", nanos, "0");
            case LTZ -> Val.stamp(LTZ, instantOf("(" + wall + ")"), nanos, "0");
            default ->
                Val.stamp(TZ, "(" + wall + " - to_minutes(" + offset(value) + "::BIGINT))", nanos, offset(value));
        };
    }

    Val format(Val value, String format) {
        List<String> pieces = new ArrayList<>();
        StringBuilder pattern = new StringBuilder();
        String wall = wallClock(value);
        Runnable flush = () -> {
            if (!pattern.isEmpty() || pieces.isEmpty()) {
                pieces.add(pattern.isEmpty() ? "''" : "strftime(" + wall + ", " + Duck.text(pattern.toString()) + ")");
            }
            pattern.setLength(0);
        };
        for (Matcher element = ELEMENT.matcher(format); element.find(); ) {
            String name = element.group().toUpperCase(Locale.ROOT);
            if (name.equals("FF9") || name.equals("FF")) {
                pattern.append("%f");
                flush.run();
                pieces.add("CASE %1$s WHEN 0 THEN '000' ELSE lpad(%1$s::VARCHAR, 3, '0') END".formatted(nanos(value)));
            } else if (name.startsWith("FF") || name.startsWith("TZ")) {
                flush.run();
                pieces.add(
                        switch (name) {
                            case "TZH" ->
                                "printf('%s%02d', CASE WHEN " + offset(value) + " < 0 THEN '-' ELSE '+' END, abs("
                                        + offset(value) + ") // 60)";
                            case "TZM" -> "printf('%02d', abs(" + offset(value) + ") % 60)";
                            default ->
                                "left(strftime(" + wall + ", '%f') || lpad(" + nanos(value) + "::VARCHAR, 3, '0'), "
                                        + name.substring(2) + ")";
                        });
            } else {
                pattern.append(STRFTIME.getOrDefault(name, element.group().replace("\"", "")));
            }
        }
        flush.run();
        return Val.of(Type.TEXT, "%s", String.join(" || ", pieces));
    }

    private String offset(Val value) {
        return value.is(Type.Kind.TZ)
                ? value.parts().offset()
                : value.is(Type.Kind.LTZ) ? zoneOffset(value.parts().micros()) : "0";
    }

    private boolean isUtc() {
        return zone.normalized().equals(ZoneOffset.UTC);
    }

    private String zoneOffset(String instant) {
        return isUtc()
                ? "0"
                : Val.sql(
                        "((epoch_us(timezone(%1$s, %2$s::TIMESTAMPTZ)) - epoch_us(%2$s)) // 60000000)",
                        Duck.text(zone.getId()), instant);
    }

    private String instantOf(String wall) {
        return isUtc() ? wall : Val.sql("timezone(%s, %s)::TIMESTAMP", Duck.text(zone.getId()), wall);
    }

    private static Val truncate(Val value, Type type) {
        if (type.is(Type.Kind.DATE) || type.scale() >= value.type().scale()) {
            return value.typed(type);
        }
        long unit = (long) Math.pow(10, 9 - type.scale());
        if (type.is(Type.Kind.TIME)) {
            return Val.of(type, "%s // %2$s * %2$s", value, unit);
        }
        Val.Stamp parts = value.parts();
        String micros = unit <= 1000
                ? parts.micros()
                : Val.sql("(%1$s - to_microseconds(microsecond(%1$s) %% %2$s))", parts.micros(), unit / 1000);
        return Val.stamp(
                type, micros, unit >= 1000 ? "0" : Val.sql("(%s // %2$s * %2$s)", parts.nanos(), unit), parts.offset());
    }
}
