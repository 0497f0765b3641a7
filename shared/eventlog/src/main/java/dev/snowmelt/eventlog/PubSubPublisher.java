package dev.snowmelt.eventlog;

import com.google.api.gax.rpc.ApiException;
import com.google.protobuf.ByteString;
import com.google.pubsub.v1.PubsubMessage;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Topic;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.ports.Publisher;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Publishes each event to its type's topic. */
public final class PubSubPublisher implements Publisher {
    private static final long WAIT_SECONDS = 30;

    private final String writer;
    private final Supplier<@Nullable String> traceParent;
    private final Function<Topic, com.google.cloud.pubsub.v1.Publisher> open;
    private final Map<Topic, com.google.cloud.pubsub.v1.Publisher> publishers = new ConcurrentHashMap<>();
    private final Clock clock;

    public PubSubPublisher(
            String writer,
            Supplier<@Nullable String> traceParent,
            Function<Topic, com.google.cloud.pubsub.v1.Publisher> open,
            Clock clock) {
        this.writer = writer;
        this.traceParent = traceParent;
        this.open = open;
        this.clock = clock;
    }

    @Override
    public void publish(Event event) {
        var publisher = publishers.computeIfAbsent(event.type().topic(), open);
        Map<String, String> attributes = new HashMap<>(event.attributes());
        attributes.put("publisher", writer);
        attributes.compute("traceparent", (key, none) -> traceParent.get());
        try {
            publisher
                    .publish(PubsubMessage.newBuilder()
                            .setData(ByteString.copyFrom(event.encode(clock.instant())))
                            .putAllAttributes(attributes)
                            .build())
                    .get(WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        } catch (ExecutionException | TimeoutException e) {
            String cause = e.getCause() instanceof ApiException refused
                    ? refused.getStatusCode().getCode().name()
                    : "no answer";
            throw new Fault(
                    Fault.Kind.UNKNOWN_OUTCOME,
                    "Publishing to " + publisher.getTopicNameString() + " failed (" + cause
                            + "). Check that the topic exists and that this account may publish to it.");
        }
    }
}
