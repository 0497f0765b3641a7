package dev.snowmelt.example;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.cloud.pubsub.v1.AckReplyConsumer;
import com.google.cloud.pubsub.v1.Subscriber;
import com.google.pubsub.v1.PubsubMessage;
import io.grpc.ManagedChannelBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Prints each table that differs. Its argument is a subscription to the topic {@code reconcile}. */
public final class DriftAlarm {
    private DriftAlarm() {}

    public static void main(String[] arguments) {
        listen(arguments[0], System.getenv("PUBSUB_EMULATOR_HOST"), System.out::println)
                .awaitTerminated();
    }

    /** @param sandbox the host and port of a sandbox's Pub/Sub, or null for Google's */
    public static Subscriber listen(String subscription, @Nullable String sandbox, Consumer<String> alarm) {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        Subscriber.Builder builder =
                Subscriber.newBuilder(subscription, (PubsubMessage message, AckReplyConsumer reply) -> {
                    JsonNode event = parse(message);
                    JsonNode data = event.path("data");
                    // An event can come twice, and then has the same id.
                    if (data.path("verdict").asText().equals("differs")
                            && seen.add(event.path("id").asText())) {
                        JsonNode rows = data.path("differences");
                        alarm.accept(data.path("table").asText() + " differs: "
                                + (rows.isMissingNode()
                                        ? data.path("message").asText()
                                        : "%s missing, %s extra, %s changed"
                                                .formatted(
                                                        rows.get("missing"), rows.get("extra"), rows.get("changed"))));
                    }
                    reply.ack();
                });
        if (sandbox != null) {
            builder.setCredentialsProvider(NoCredentialsProvider.create())
                    .setChannelProvider(FixedTransportChannelProvider.create(
                            GrpcTransportChannel.create(ManagedChannelBuilder.forTarget(sandbox)
                                    .usePlaintext()
                                    .build())));
        }
        Subscriber subscriber = builder.build();
        subscriber.startAsync().awaitRunning();
        return subscriber;
    }

    private static JsonNode parse(PubsubMessage message) {
        try {
            return new ObjectMapper().readTree(message.getData().toByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
