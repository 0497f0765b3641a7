package dev.snowmelt.sandbox.bigquery.sql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.snowmelt.sandbox.store.Duck;
import dev.snowmelt.sandbox.store.Failure;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** JSON values as BigQuery keeps them: keys sorted, the first of two equal keys, numbers as 64-bit integers or doubles. */
public final class JsonText {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(500).build())
            .build();
    private static final BigInteger LARGEST = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);

    private JsonText() {}

    public static void define(Duck duck) {
        JsonMembers.define(duck);
        duck.define("bq_json", (String text, String mode) -> canonical(text, mode.equals("round")));
    }

    static String canonical(String text, boolean round) {
        try (JsonParser in = FACTORY.createParser(text)) {
            String value = value(in, in.nextToken(), round);
            if (in.nextToken() != null) {
                throw new Failure(Failure.Kind.DATA, "Invalid input to PARSE_JSON: text after the value");
            }
            return value;
        } catch (IOException e) {
            throw new Failure(
                    Failure.Kind.DATA,
                    "Invalid input to PARSE_JSON: "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    private static String value(JsonParser in, @Nullable JsonToken token, boolean round) throws IOException {
        if (token == JsonToken.START_OBJECT) {
            Map<String, String> members = new TreeMap<>(
                    Comparator.comparing((String key) -> key.codePoints().toArray(), Arrays::compare));
            for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
                members.putIfAbsent(key, quoted(key) + ":" + value(in, in.nextToken(), round));
            }
            return "{" + String.join(",", members.values()) + "}";
        }
        if (token == JsonToken.START_ARRAY) {
            StringJoiner elements = new StringJoiner(",", "[", "]");
            for (JsonToken next = in.nextToken(); next != JsonToken.END_ARRAY; next = in.nextToken()) {
                elements.add(value(in, next, round));
            }
            return elements.toString();
        }
        if (token == null) {
            throw new Failure(Failure.Kind.DATA, "Invalid input to PARSE_JSON: no value");
        }
        return token == JsonToken.VALUE_STRING
                ? quoted(in.getText())
                : token.isNumeric() ? number(in.getText(), token, round) : in.getText();
    }

    private static String number(String text, JsonToken token, boolean round) {
        if (token == JsonToken.VALUE_NUMBER_INT) {
            BigInteger whole = new BigInteger(text);
            if (whole.bitLength() < Long.SIZE || (whole.signum() > 0 && whole.compareTo(LARGEST) <= 0)) {
                return whole.toString();
            }
        }
        double value = Double.parseDouble(text);
        BigDecimal shortest =
                Double.isFinite(value) ? new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros() : null;
        if (shortest == null || (!round && shortest.compareTo(new BigDecimal(text)) != 0)) {
            throw new Failure(
                    Failure.Kind.DATA,
                    "Invalid input: Input number: " + text + " cannot round-trip through string representation");
        }
        int exponent = shortest.precision() - shortest.scale() - 1;
        if (value == 0 || (exponent >= -4 && exponent < 15)) {
            return value == 0 ? Double.toString(value) : shortest.toPlainString() + (shortest.scale() > 0 ? "" : ".0");
        }
        return shortest.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static String quoted(String plain) {
        StringBuilder text = new StringBuilder("\"");
        for (int i = 0; i < plain.length(); i++) {
            char next = plain.charAt(i);
            int known = next > '\\' ? -1 : "\"\\\b\f\n\r\t".indexOf(next);
            if (known >= 0) {
                text.append('\\').append("\"\\bfnrt".charAt(known));
            } else if (next < ' ') {
                text.append("\\u00").append(HexFormat.of().toHexDigits((byte) next));
            } else {
                text.append(next);
            }
        }
        return text.append('"').toString();
    }
}
