package dev.snowmelt.sandbox.bigquery.sql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.snowmelt.sandbox.store.Duck;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Ledger;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A document's top-level members, each as the very text that it has there. */
final class JsonMembers {
    private static final Pattern PATH = Pattern.compile("\\$\\.(?:\"([^\"]*)\"|(\\w+))");

    private JsonMembers() {}

    static void define(Duck duck) {
        duck.define(
                "bq_member",
                (text, key) -> Optional.ofNullable(of(text).get(key))
                        .filter(value -> !value.equals("null"))
                        .orElse(null));
        duck.define(
                "bq_without",
                (text, key) -> !text.startsWith("{")
                        ? text
                        : of(text).entrySet().stream()
                                .filter(member -> !member.getKey().equals(key))
                                .map(member -> Ledger.JSON.getNodeFactory().textNode(member.getKey()) + ":"
                                        + member.getValue())
                                .collect(joining(",", "{", "}")));
    }

    /** The SQL for the one key that a path names. */
    static String key(String path) {
        Matcher parts = PATH.matcher(path);
        if (!parts.matches()) {
            throw Failure.unsupported("this JSON path");
        }
        return Duck.text(requireNonNullElse(parts.group(1), parts.group(2)));
    }

    /** Empty for what is not an object. */
    private static Map<String, String> of(String text) {
        Map<String, String> members = new LinkedHashMap<>();
        try (JsonParser parser = Ledger.JSON.createParser(text)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    parser.nextToken();
                    int start = (int) parser.currentTokenLocation().getCharOffset();
                    boolean plain =
                            parser.currentToken().isScalarValue() && parser.currentToken() != JsonToken.VALUE_STRING;
                    parser.skipChildren().finishToken();
                    members.putIfAbsent(
                            key,
                            plain
                                    ? parser.getText()
                                    : text.substring(start, (int)
                                            parser.currentLocation().getCharOffset()));
                }
            }
            return members;
        } catch (IOException e) {
            return Map.of();
        }
    }
}
