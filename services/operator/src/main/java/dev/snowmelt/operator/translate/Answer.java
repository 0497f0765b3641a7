package dev.snowmelt.operator.translate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.ports.Console;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows in any order, as digests. Each value is spelled by its Snowflake type, so that both sides spell it alike. */
final class Answer implements Console.Output {
    private static final int MOST_ROWS = 1_000_000;
    /** The order in which floats are summed moves their last digits. */
    private static final MathContext FLOAT_DIGITS = new MathContext(12);

    private final Multiset<HashCode> rows = HashMultiset.create();
    private List<String> types;
    private List<String> names = List.of();
    private long[] sums = {};

    Answer(List<String> types) {
        this.types = types;
    }

    List<String> types() {
        return types;
    }

    @Override
    public void types(List<String> given) {
        types = given;
    }

    @Override
    public void columns(List<String> given) {
        names = given;
        sums = new long[given.size()];
    }

    @Override
    public void row(List<@Nullable String> values) {
        if (rows.size() == MOST_ROWS) {
            throw new Console.Rejected(
                    "its result has more than " + Words.count(MOST_ROWS) + " rows, which is too many to compare here.");
        }
        List<HashCode> cells = new ArrayList<>();
        for (int place = 0; place < values.size(); place++) {
            String value = values.get(place);
            cells.add(Hashing.murmur3_128()
                    .hashUnencodedChars(
                            value == null ? "" : "=" + spell(place < types.size() ? types.get(place) : "", value)));
            sums[place] += cells.get(place).asLong();
        }
        rows.add(Hashing.murmur3_128().hashUnencodedChars(cells.toString()));
    }

    /** Null if the two are equal. It names columns, and no values. */
    @Nullable
    String against(Answer other) {
        if (names.size() != other.names.size()) {
            return "It gives " + Words.count(names.size(), "column") + " in Snowflake and " + other.names.size()
                    + " in BigQuery.";
        }
        List<String> differing = IntStream.range(0, names.size())
                .filter(place -> sums[place] != other.sums[place])
                .mapToObj(names::get)
                .toList();
        return rows.equals(other.rows)
                ? null
                : "The results differ: "
                        + Words.count(Multisets.difference(rows, other.rows).size(), "row") + " only in Snowflake and "
                        + Words.count(Multisets.difference(other.rows, rows).size()) + " only in BigQuery"
                        + (rows.size() == other.rows.size() && !differing.isEmpty()
                                ? ", in " + Words.list(differing)
                                : "")
                        + ".";
    }

    private static String spell(String type, String value) {
        try {
            return switch (type.replace("_", "")) {
                case "NUMBER" -> new BigDecimal(value).stripTrailingZeros().toString();
                case "DOUBLE" ->
                    new BigDecimal(value)
                            .round(FLOAT_DIGITS)
                            .stripTrailingZeros()
                            .toString();
                case "BOOLEAN" -> value.toLowerCase(Locale.ROOT);
                case "TIME" -> LocalTime.parse(value).toString();
                case "TIMESTAMPNTZ" ->
                    LocalDateTime.parse(value.replace(' ', 'T')).toString();
                case "TIMESTAMPLTZ", "TIMESTAMPTZ" ->
                    OffsetDateTime.parse(value.replaceFirst(" ?([-+]\\d\\d):?(\\d\\d)$", "$1:$2")
                                    .replace(" Z", "Z")
                                    .replace(' ', 'T'))
                            .toInstant()
                            .toString();
                case "VARIANT", "OBJECT", "ARRAY" ->
                    spell(Json.MAPPER
                            .reader()
                            .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                            .readTree(value));
                default -> value;
            };
        } catch (IOException | NumberFormatException | DateTimeException otherType) {
            return value.replaceFirst("^(-?)inf$", "$1Infinity");
        }
    }

    private static String spell(JsonNode document) {
        return document.isObject()
                ? document.propertyStream()
                        .map(member -> Json.text(member.getKey()) + spell(member.getValue()))
                        .sorted()
                        .collect(joining(",", "{", "}"))
                : document.isArray()
                        ? document.valueStream().map(Answer::spell).collect(joining(",", "[", "]"))
                        : document.isNumber()
                                ? document.decimalValue().stripTrailingZeros().toString()
                                : document.toString();
    }
}
