package dev.snowmelt.sandbox.pubsub;

import dev.snowmelt.sandbox.http.Reply;
import dev.snowmelt.sandbox.http.Servers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.logging.Logger;

/** Posts a topic's messages, or a bucket's new objects, to a function as CloudEvents, until it answers with success. */
public final class Eventarc {
    private static final int ACK_SECONDS = 600;

    private final Broker broker;
    private final ExecutorService workers;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    public Eventarc(Broker broker, ExecutorService workers) {
        this.broker = broker;
        this.workers = workers;
    }

    /** The hidden topic that carries a bucket's direct events. */
    public static String topicOf(String bucket) {
        return "buckets/" + bucket;
    }

    public void trigger(String name, String topic, URI function) {
        deliver(new Broker.Subscription("eventarc/" + name, topic, ACK_SECONDS, ""), true, function);
    }

    /** A push subscription sends the same body, without the CloudEvent's headers. */
    public void push(String name, String topic, String filter, URI function) {
        deliver(new Broker.Subscription("push/" + name, topic, ACK_SECONDS, filter), false, function);
    }

    private void deliver(Broker.Subscription wanted, boolean wrapped, URI function) {
        if (!"http".equals(function.getScheme())
                || !Set.of(Servers.HOST, "localhost").contains(String.valueOf(function.getHost()))) {
            throw new IllegalArgumentException(
                    "The sandbox delivers events only to http://127.0.0.1, not to " + function + ".");
        }
        String subscription = wanted.name();
        if (broker.subscriptions().noneMatch(known -> known.name().equals(subscription))) {
            broker.subscribe(wanted);
        }
        workers.execute(() -> {
            try {
                while (!workers.isShutdown()) {
                    broker.pull(subscription, 100, Duration.ofSeconds(1))
                            .forEach(message -> workers.execute(
                                    () -> post(function, wanted.topic(), subscription, wrapped, message)));
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private void post(URI function, String topic, String subscription, boolean wrapped, Broker.Message message) {
        String time =
                Instant.EPOCH.plus(message.publishedMicros(), ChronoUnit.MICROS).toString();
        HttpRequest.Builder request = HttpRequest.newBuilder(function)
                .timeout(Duration.ofSeconds(ACK_SECONDS))
                .headers(
                        "Content-Type",
                        "application/json",
                        "ce-specversion",
                        "1.0",
                        "ce-id",
                        message.id(),
                        "ce-time",
                        time);
        byte[] body;
        if (topic.startsWith(topicOf(""))) {
            request.headers(
                    "ce-type",
                    "google.cloud.storage.object.v1.finalized",
                    "ce-source",
                    "//storage.googleapis.com/projects/_/" + topic);
            body = Base64.getDecoder().decode(message.data());
        } else {
            request.headers(
                    "ce-type",
                    "google.cloud.pubsub.topic.v1.messagePublished",
                    "ce-source",
                    "//pubsub.googleapis.com/" + topic);
            body = Reply.ok(Map.of(
                            "subscription",
                            subscription,
                            "message",
                            Map.of(
                                    "data",
                                    message.data(),
                                    "attributes",
                                    message.attributes(),
                                    "messageId",
                                    message.id(),
                                    "message_id",
                                    message.id(),
                                    "publishTime",
                                    time,
                                    "publish_time",
                                    time)))
                    .body();
        }
        boolean handled = false;
        try {
            handled = client.send(
                                            HttpRequest.newBuilder(
                                                            request.POST(HttpRequest.BodyPublishers.ofByteArray(body))
                                                                    .build(),
                                                            (header, value) -> wrapped || !header.startsWith("ce-"))
                                                    .build(),
                                            HttpResponse.BodyHandlers.discarding())
                                    .statusCode()
                            / 100
                    == 2;
        } catch (IOException e) {
            Logger.getLogger(Eventarc.class.getName()).fine(function + " did not answer: " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (handled) {
            broker.acknowledge(List.of(message.ackId()));
        } else {
            broker.extend(List.of(message.ackId()), 0);
        }
    }
}
