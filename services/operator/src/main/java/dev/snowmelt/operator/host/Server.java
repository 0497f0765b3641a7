package dev.snowmelt.operator.host;

import com.google.api.core.ApiService;
import com.google.api.gax.batching.FlowControlSettings;
import com.google.api.gax.core.FixedExecutorProvider;
import com.google.cloud.pubsub.v1.AckReplyConsumer;
import com.google.cloud.pubsub.v1.Subscriber;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.pubsub.v1.PubsubMessage;
import dev.snowmelt.applier.Applier;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Topic;
import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.coordinator.Coordinator;
import dev.snowmelt.eventlog.DamagedLog;
import dev.snowmelt.loader.Loader;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Service;
import dev.snowmelt.orchestrator.Orchestrator;
import dev.snowmelt.reconciler.Reconciler;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Handler;
import dev.snowmelt.runtime.Inbox;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Services on pull subscriptions, with the tick that Cloud Scheduler would give them. They share only the clients. */
public final class Server implements AutoCloseable {
    private static final Duration SLOWEST_TICK = Duration.ofMinutes(1);
    private static final Logger LOG = Logger.getLogger(Server.class.getName());

    private final Deployment deployment;
    private final List<Subscriber> subscribers = new ArrayList<>();
    private final List<ScheduledExecutorService> pools = new ArrayList<>();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private volatile boolean stopping;

    public Server(Deployment deployment, Set<Service> services) throws IOException {
        this.deployment = deployment;
        new Provisioning(deployment).createSubscriptions(services);
        ScheduledExecutorService leases = pool("leases", 2);
        for (Service service : services) {
            Context context = deployment.context(service.label());
            Inbox inbox = new Inbox(service, context, handler(service, context));
            int threads = deployment.migration().concurrency()
                    + deployment.migration().cutover().concurrency()
                    + 4;
            ScheduledExecutorService handlers = pool(service.label(), threads);
            for (Topic topic : service.topics()) {
                start(deployment
                        .pubSub()
                        .subscriber(
                                deployment.pubSub().subscription(service, topic),
                                (message, reply) -> deliver(service, inbox, message, reply))
                        .setExecutorProvider(FixedExecutorProvider.create(handlers))
                        .setSystemExecutorProvider(FixedExecutorProvider.create(leases))
                        .setFlowControlSettings(FlowControlSettings.newBuilder()
                                .setMaxOutstandingElementCount(threads * 10L)
                                .build())
                        .build());
            }
        }
        tick(pool("tick", 1), deployment.context("tick"));
    }

    private Handler handler(Service service, Context context) {
        return switch (service) {
            case UNLOAD_ORCHESTRATOR -> new Orchestrator(context, deployment.sources());
            case GCS_LOADER -> new Loader(context);
            case CDC_APPLIER -> new Applier(context);
            case RECONCILER -> new Reconciler(context, deployment.sources(), deployment.courier());
            case CUTOVER_COORDINATOR ->
                new Coordinator(context, deployment.sources(), deployment.courier(), deployment.secrets());
        };
    }

    private void start(Subscriber subscriber) {
        subscriber.addListener(
                new ApiService.Listener() {
                    @Override
                    public void failed(ApiService.State from, Throwable cause) {
                        failure.complete(cause);
                    }
                },
                MoreExecutors.directExecutor());
        subscribers.add(subscriber);
        subscriber.startAsync().awaitRunning();
    }

    private void deliver(Service service, Inbox inbox, PubsubMessage message, AckReplyConsumer reply) {
        try {
            inbox.onMessage(
                    message.getMessageId(),
                    message.getAttributesMap(),
                    message.getData().toByteArray(),
                    Instant.ofEpochSecond(
                            message.getPublishTime().getSeconds(),
                            message.getPublishTime().getNanos()));
            reply.ack();
        } catch (RuntimeException e) {
            if (!stopping) {
                LOG.log(
                        Level.WARNING,
                        service.label() + " will get the event again. " + e.getMessage(),
                        e instanceof Fault || e instanceof DamagedLog ? null : e);
            }
            reply.nack();
        }
    }

    /** Once a minute, or as often as the shortest lag in the migration file needs. */
    private void tick(ScheduledExecutorService timer, Context context) {
        try {
            context.publish(new Payload.Tick());
        } catch (Fault fault) {
            LOG.log(stopping ? Level.FINE : Level.WARNING, fault.getMessage());
        }
        Duration pause = context.migration().layers().stream()
                .map(layer -> TableOptions.merge(List.of(layer)).lag().dividedBy(2))
                .reduce(SLOWEST_TICK, (a, b) -> a.compareTo(b) < 0 ? a : b);
        var unused = timer.schedule(() -> tick(timer, context), pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    private ScheduledExecutorService pool(String name, int threads) {
        // Work that comes after the stop is dropped: its event is delivered again.
        ScheduledExecutorService pool = new ScheduledThreadPoolExecutor(
                threads,
                new ThreadFactoryBuilder()
                        .setDaemon(true)
                        .setNameFormat(name + "-%d")
                        .build(),
                new ThreadPoolExecutor.DiscardPolicy());
        pools.add(pool);
        return pool;
    }

    /** Returns only if a subscription fails for good. */
    public Fault awaitFailure() {
        return new Fault(
                Fault.Kind.DENIED,
                "A subscription has failed: " + failure.join().getMessage());
    }

    /** Handlers are stopped wherever they are, which the log and the fences make safe. */
    @Override
    public void close() {
        stopping = true;
        subscribers.forEach(Subscriber::stopAsync);
        pools.forEach(ExecutorService::shutdownNow);
        pools.forEach(pool -> MoreExecutors.shutdownAndAwaitTermination(pool, Duration.ofSeconds(2)));
    }
}
