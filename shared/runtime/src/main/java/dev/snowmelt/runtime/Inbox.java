package dev.snowmelt.runtime;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.EventType;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.model.Service;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Turns what Pub/Sub and Eventarc deliver into calls of a service. */
public final class Inbox {
    private static final String OBJECT_FINALIZED = "google.cloud.storage.object.v1.finalized";
    private static final String FORWARDED_FROM = "CloudPubSubDeadLetterSourceSubscription";
    private static final Logger LOG = Logger.getLogger(Inbox.class.getName());

    private final Service service;
    private final Context context;
    private final Handler handler;

    public Inbox(Service service, Context context, Handler handler) {
        this.service = service;
        this.context = context;
        this.handler = handler;
    }

    /** An object, or a Pub/Sub message in the envelope that Eventarc and a push subscription both give it. */
    public void onCloudEvent(String type, String id, byte[] data) {
        JsonNode body;
        byte[] message;
        Instant publishedAt;
        try {
            body = Json.MAPPER.readTree(data);
            message =
                    Base64.getDecoder().decode(body.path("message").path("data").asText());
            JsonNode time = body.path("message").path("publishTime");
            publishedAt = time.isTextual() ? Instant.parse(time.asText()) : null;
        } catch (IOException | IllegalArgumentException | DateTimeParseException e) {
            reject(id, "It is not one of Eventarc's Pub/Sub or Cloud Storage events.", data);
            return;
        }
        if (type.equals(OBJECT_FINALIZED)) {
            Trace.within(
                    null,
                    service,
                    () -> onObject(
                            body.path("bucket").asText(),
                            body.path("name").asText(),
                            body.path("generation").asText()));
            return;
        }
        Map<String, String> attributes = new HashMap<>();
        body.path("message")
                .path("attributes")
                .properties()
                .forEach(pair -> attributes.put(pair.getKey(), pair.getValue().asText()));
        onMessage(body.path("message").path("messageId").asText(id), attributes, message, publishedAt);
    }

    /** A Pub/Sub message: one of our events, or a notification from Cloud Storage. */
    public void onMessage(String id, Map<String, String> attributes, byte[] data, @Nullable Instant publishedAt) {
        Trace.within(attributes.get(Trace.ATTRIBUTE), service, () -> {
            if (attributes.containsKey(FORWARDED_FROM)) {
                onUndelivered(id, attributes, data);
            } else {
                deliver(id, attributes, data, publishedAt);
            }
        });
    }

    /** Pub/Sub has given up on it. What the next tick makes up for is counted, and not kept. */
    private void onUndelivered(String id, Map<String, String> attributes, byte[] data) {
        String subscription = attributes.getOrDefault(FORWARDED_FROM, "");
        if (attributes.containsKey("notificationConfig")
                || Set.of(EventType.TICK.label(), EventType.WORK_PENDING.label())
                        .contains(attributes.getOrDefault("type", ""))) {
            Metric.DEAD_LETTERS.record(subscription, 1);
        } else {
            reject(
                    id,
                    "Pub/Sub gave up delivering it through " + subscription + ". That function's log has the cause.",
                    data);
        }
    }

    private void deliver(String id, Map<String, String> attributes, byte[] data, @Nullable Instant publishedAt) {
        if (attributes.containsKey("notificationConfig")) {
            if ("OBJECT_FINALIZE".equals(attributes.get("eventType"))) {
                onObject(
                        attributes.getOrDefault("bucketId", ""),
                        attributes.getOrDefault("objectId", ""),
                        attributes.getOrDefault("objectGeneration", ""));
            }
            return;
        }
        Event event;
        try {
            event = Event.decode(data);
        } catch (Event.Malformed e) {
            reject(id, requireNonNull(e.getMessage()), data);
            return;
        }
        if (event.migration().equals(context.migration().name())) {
            try {
                handler.onEvent(new Event(event.id(), event.migration(), event.data(), publishedAt));
            } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
                // Only a command carries what a handler cannot find again by itself.
                if (!(event.data() instanceof Payload.Command)) {
                    throw e;
                }
                LOG.log(Level.WARNING, service.label() + " failed on message " + id, e);
                reject(
                        id,
                        "It caused an unexpected " + e.getClass().getSimpleName()
                                + "; the service's log has its trace.",
                        data);
            }
        }
    }

    private void onObject(String bucket, String name, String generation) {
        if (bucket.equals(context.migration().buckets().staging())) {
            handler.onStagedFile(name);
        } else if (bucket.equals(context.migration().buckets().incoming()) && generation.matches("\\d{1,18}")) {
            handler.onIncomingFile(name, Long.parseLong(generation));
        }
    }

    private void reject(String id, String reason, byte[] data) {
        LOG.warning(service.label() + " cannot read message " + id + ". " + reason);
        new DeadLetters(context).keep(service, id, reason, data);
    }
}
