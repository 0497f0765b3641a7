package dev.snowmelt.function;

import com.google.auth.oauth2.GoogleCredentials;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.pubsub.v1.Publisher;
import com.google.common.base.Suppliers;
import dev.snowmelt.contracts.Topic;
import dev.snowmelt.contracts.config.GoogleSettings;
import dev.snowmelt.eventlog.PubSubPublisher;
import dev.snowmelt.model.Service;
import dev.snowmelt.runtime.CloudLog;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.GoogleClients;
import dev.snowmelt.runtime.Handler;
import dev.snowmelt.runtime.Inbox;
import dev.snowmelt.runtime.MigrationWatch;
import dev.snowmelt.runtime.Trace;
import io.cloudevents.CloudEvent;
import io.quarkiverse.googlecloudservices.pubsub.QuarkusPubSub;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.function.Consumer;
import java.util.function.Function;

/** Builds a service on the clients that Quarkus provides. */
@Singleton
public final class FunctionHost {
    private final MigrationWatch settings;
    private final GoogleCredentials credentials;
    private final BigQuery bigQuery;
    private final QuarkusPubSub pubSub;

    FunctionHost(MigrationWatch settings, GoogleCredentials credentials, BigQuery bigQuery, QuarkusPubSub pubSub) {
        this.settings = settings;
        this.credentials = credentials;
        this.bigQuery = bigQuery;
        this.pubSub = pubSub;
    }

    public Consumer<CloudEvent> host(Service service, Function<Context, Handler> create) {
        CloudLog.open(settings.get(), System.out::println);
        GoogleSettings google = settings.get().target();
        Context context = Context.of(
                service.label(),
                settings,
                GoogleClients.storage(service.label(), google, credentials),
                Suppliers.memoize(() -> GoogleClients.bigQuery(
                        service.label(), bigQuery.getOptions().toBuilder(), google, credentials)),
                new PubSubPublisher(service.label(), Trace::parent, this::publisher, Clock.systemUTC()));
        Inbox inbox = new Inbox(service, context, create.apply(context));
        return event -> inbox.onCloudEvent(
                event.getType(),
                event.getId(),
                event.getData() == null ? new byte[0] : event.getData().toBytes());
    }

    private Publisher publisher(Topic topic) {
        try {
            return pubSub.publisher(settings.get().topic(topic));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
