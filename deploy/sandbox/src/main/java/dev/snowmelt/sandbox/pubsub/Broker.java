package dev.snowmelt.sandbox.pubsub;

import dev.snowmelt.sandbox.http.Hooks;
import dev.snowmelt.sandbox.http.Refused;
import dev.snowmelt.sandbox.store.Ledger;
import dev.snowmelt.sandbox.store.Store;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Topics and subscriptions. A message is delivered until it is acknowledged, also across a restart. */
public final class Broker {
    private static final long REDELIVERY_MILLIS = 500;

    private final Store store;
    private final Ledger ledger;
    private final Hooks hooks;

    /** Until when each delivered message is not delivered again. */
    private final Map<String, Long> leases = new HashMap<>();

    public record Topic(String name) {}

    public record Subscription(String name, String topic, int ackSeconds, String filter) {}

    /** @param data in base64 */
    public record Message(String ackId, String id, String data, Map<String, String> attributes, long publishedMicros) {}

    public Broker(Store store, Hooks hooks) {
        this.store = store;
        this.hooks = hooks;
        ledger = store.ledger();
    }

    public boolean hasTopic(String name) {
        return ledger.get(Topic.class, name).isPresent();
    }

    public synchronized void createTopic(String name) {
        if (hasTopic(name)) {
            throw new Refused(409, "ALREADY_EXISTS", "Topic already exists");
        }
        ledger.put(name, new Topic(name));
    }

    public void requireTopic(String name) {
        if (!hasTopic(name)) {
            throw Refused.notFound(name);
        }
    }

    public Stream<Topic> topics() {
        return ledger.all(Topic.class, "projects/");
    }

    public Stream<Subscription> subscriptions() {
        return ledger.all(Subscription.class, "");
    }

    public Subscription subscription(String name) {
        return ledger.get(Subscription.class, name).orElseThrow(() -> Refused.notFound(name));
    }

    public synchronized void subscribe(Subscription subscription) {
        requireTopic(subscription.topic());
        Filter.matches(subscription.filter(), Map.of());
        if (ledger.get(Subscription.class, subscription.name()).isPresent()) {
            throw new Refused(409, "ALREADY_EXISTS", "Subscription already exists");
        }
        ledger.put(subscription.name(), subscription);
    }

    public synchronized void unsubscribe(String name) {
        acknowledge(waiting(subscription(name).name()).map(Message::ackId).toList());
        ledger.remove(Subscription.class, name);
    }

    public synchronized String publish(String topic, byte[] data, Map<String, String> attributes) {
        requireTopic(topic);
        hooks.watcher().published(topic, attributes);
        long id = store.nowMicros();
        Ledger.Changes changes = new Ledger.Changes();
        subscriptions()
                .filter(subscription ->
                        subscription.topic().equals(topic) && Filter.matches(subscription.filter(), attributes))
                .forEach(subscription -> {
                    for (int copy = hooks.deliveries().copies(subscription.name(), attributes); copy > 0; copy--) {
                        String ackId = subscription.name() + " " + id + " " + copy;
                        leases.put(
                                ackId,
                                System.currentTimeMillis() + hooks.delay().toMillis());
                        changes.put(
                                ackId,
                                new Message(
                                        ackId,
                                        "" + id,
                                        Base64.getEncoder().encodeToString(data),
                                        Map.copyOf(attributes),
                                        id));
                    }
                });
        ledger.commit(changes);
        notifyAll();
        return "" + id;
    }

    /** Waits up to a limit for messages that nobody holds. */
    public synchronized List<Message> pull(String name, int most, Duration limit) throws InterruptedException {
        long deadline = System.currentTimeMillis() + limit.toMillis();
        while (true) {
            long ackMillis = subscription(name).ackSeconds() * 1000L;
            long now = System.currentTimeMillis();
            List<Message> free = waiting(name)
                    .filter(message -> leases.getOrDefault(message.ackId(), 0L) <= now)
                    .limit(most)
                    .toList();
            if (!free.isEmpty() || now >= deadline) {
                free.forEach(message -> leases.put(message.ackId(), now + ackMillis));
                return free;
            }
            wait(Math.min(deadline - now, REDELIVERY_MILLIS));
        }
    }

    public synchronized void acknowledge(List<String> ackIds) {
        Ledger.Changes changes = new Ledger.Changes();
        ackIds.forEach(ackId -> changes.remove(Message.class, ackId));
        ledger.commit(changes);
        ackIds.forEach(leases::remove);
    }

    /** Zero seconds gives a message back. */
    public synchronized void extend(List<String> ackIds, int seconds) {
        ackIds.forEach(ackId -> leases.computeIfPresent(
                ackId, (key, until) -> System.currentTimeMillis() + Math.max(seconds * 1000L, REDELIVERY_MILLIS)));
    }

    private Stream<Message> waiting(String subscription) {
        return ledger.all(Message.class, subscription + " ");
    }
}
