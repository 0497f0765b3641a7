package dev.snowmelt.operator.host;

import com.google.api.gax.core.CredentialsProvider;
import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.api.gax.rpc.TransportChannelProvider;
import com.google.auth.Credentials;
import com.google.cloud.pubsub.v1.MessageReceiver;
import com.google.cloud.pubsub.v1.Publisher;
import com.google.cloud.pubsub.v1.Subscriber;
import com.google.cloud.pubsub.v1.SubscriptionAdminClient;
import com.google.cloud.pubsub.v1.SubscriptionAdminSettings;
import com.google.cloud.pubsub.v1.TopicAdminClient;
import com.google.cloud.pubsub.v1.TopicAdminSettings;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Topic;
import dev.snowmelt.contracts.config.GoogleSettings;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.Service;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Pub/Sub's clients on one channel. */
final class PubSub implements AutoCloseable {
    private final Migration migration;
    private final ManagedChannel channel;
    private final TransportChannelProvider transport;
    private final CredentialsProvider credentials;
    private final Map<Topic, Publisher> publishers = new ConcurrentHashMap<>();

    PubSub(Migration migration, Credentials found) {
        this.migration = migration;
        GoogleSettings google = migration.target();
        ManagedChannelBuilder<?> builder = ManagedChannelBuilder.forTarget(
                        google.endpoints() == null
                                ? TopicAdminSettings.getDefaultEndpoint()
                                : google.endpoints().pubsub().getAuthority())
                .maxInboundMessageSize(20 << 20);
        channel = (google.isAnonymous() ? builder.usePlaintext().proxyDetector(address -> null) : builder).build();
        transport = FixedTransportChannelProvider.create(GrpcTransportChannel.create(channel));
        credentials = google.isAnonymous() ? NoCredentialsProvider.create() : FixedCredentialsProvider.create(found);
    }

    String topic(Topic topic) {
        return "projects/" + migration.target().project() + "/topics/" + migration.topic(topic);
    }

    String subscription(Service service, Topic topic) {
        return "projects/" + migration.target().project() + "/subscriptions/snowmelt-" + migration.name() + "-"
                + service.label() + "-" + Json.label(topic);
    }

    Publisher publisher(Topic topic) {
        return publishers.computeIfAbsent(topic, this::open);
    }

    private Publisher open(Topic topic) {
        try {
            return Publisher.newBuilder(topic(topic))
                    .setChannelProvider(transport)
                    .setCredentialsProvider(credentials)
                    .build();

        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Subscriber.Builder subscriber(String subscription, MessageReceiver receiver) {
        return Subscriber.newBuilder(subscription, receiver)
                .setChannelProvider(transport)
                .setCredentialsProvider(credentials);
    }

    TopicAdminClient topics() throws IOException {
        return TopicAdminClient.create(TopicAdminSettings.newBuilder()
                .setTransportChannelProvider(transport)
                .setCredentialsProvider(credentials)
                .build());
    }

    SubscriptionAdminClient subscriptions() throws IOException {
        return SubscriptionAdminClient.create(SubscriptionAdminSettings.newBuilder()
                .setTransportChannelProvider(transport)
                .setCredentialsProvider(credentials)
                .build());
    }

    @Override
    public void close() {
        // A publisher waits for its last message without a limit, and retries it for ten minutes if Pub/Sub is gone.
        Thread flushing = new Thread(() -> publishers.values().forEach(Publisher::shutdown), "publishers");
        flushing.setDaemon(true);
        flushing.start();
        Uninterruptibles.joinUninterruptibly(flushing, Duration.ofSeconds(2));
        channel.shutdownNow();
    }
}
