package dev.snowmelt.contracts;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.ValidationMessage;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A CloudEvent in structured JSON form, as it travels in a Pub/Sub message's data.
 *
 * @param publishedAt by Pub/Sub's own clock, once it has been delivered
 */
public record Event(
        String id, String migration, Payload data, @Nullable Instant publishedAt) {
    /** Eventarc delivers no larger event. */
    public static final int MAX_BYTES = 512 * 1024;

    private static final String SOURCE_PREFIX = "snowmelt/";
    private static final Map<String, JsonSchema> SCHEMAS = new ConcurrentHashMap<>();

    /** A message that no retry can make readable. */
    public static final class Malformed extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Malformed(String message) {
            super(message);
        }
    }

    public Event(String id, String migration, Payload data) {
        this(id, migration, data, null);
    }

    public EventType type() {
        return EventType.of(data);
    }

    public byte[] encode(Instant time) {
        ObjectNode event = Json.MAPPER
                .createObjectNode()
                .put("specversion", "1.0")
                .put("id", id)
                .put("source", SOURCE_PREFIX + migration)
                .put("type", type().label())
                .put("time", time.toString())
                .put("datacontenttype", "application/json");
        if (data instanceof Payload.OfTable about) {
            event.put("subject", about.table().toString());
        }
        return Json.bytes(event.putPOJO("data", data));
    }

    /** The Pub/Sub attributes, which are all that a subscription's filter can see. */
    public Map<String, String> attributes() {
        Map<String, String> attributes = new TreeMap<>();
        attributes.put("content-type", "application/cloudevents+json");
        attributes.put("migration", migration);
        attributes.put("type", type().label());
        if (data instanceof Payload.OfTable about) {
            attributes.put("table", about.table().toString());
        }
        if (data instanceof Payload.ReconcileCompleted result) {
            attributes.put("verdict", result.verdict().label());
        }
        if (data instanceof Payload.WorkPending pending) {
            attributes.put("service", pending.service());
        }
        return attributes;
    }

    public static Event decode(byte[] json) {
        if (json.length > MAX_BYTES) {
            throw new Malformed("The message has " + json.length + " bytes; the limit is " + MAX_BYTES + ".");
        }
        try {
            JsonNode event = Json.MAPPER.readTree(json);
            validate("envelope", event);
            EventType type = EventType.labelled(event.path("type").asText())
                    .orElseThrow(() -> new Malformed("Its type is not one of those in asyncapi.yaml."));
            JsonNode data = event.has("data") ? event.get("data") : Json.MAPPER.createObjectNode();
            validate(type.label(), data);
            return new Event(
                    event.path("id").asText(),
                    event.path("source").asText().substring(SOURCE_PREFIX.length()),
                    Json.MAPPER.treeToValue(data, type.payload()));
        } catch (IOException e) {
            throw new Malformed("The message is not a CloudEvent in JSON. Copy one from contracts/examples.");
        }
    }

    private static void validate(String schema, JsonNode value) {
        Set<ValidationMessage> faults = SCHEMAS.computeIfAbsent(schema, name -> Schemas.named("events/" + name))
                .validate(value);
        if (!faults.isEmpty()) {
            throw new Malformed("It does not fit the schema '" + schema + "': "
                    + faults.stream()
                            .limit(5)
                            .map(ValidationMessage::getMessage)
                            .collect(joining("; ")));
        }
    }
}
