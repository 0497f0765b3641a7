package dev.snowmelt.function;

import com.google.cloud.functions.HttpFunction;
import com.google.cloud.functions.HttpRequest;
import com.google.cloud.functions.HttpResponse;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.quarkus.funqy.gcp.functions.FunqyCloudEventsFunction;
import java.net.URI;
import java.util.UUID;

/**
 * The entry point for a push subscription, which, unlike one that Eventarc makes, can be given a filter, a deadline and
 * a dead-letter topic. Its body is what Eventarc would send, and only the CloudEvent around it is missing.
 */
public final class PushFunction implements HttpFunction {
    private final FunqyCloudEventsFunction funqy = new FunqyCloudEventsFunction();

    @Override
    public void service(HttpRequest request, HttpResponse response) throws Exception {
        funqy.accept(CloudEventBuilder.v1()
                .withId(UUID.randomUUID().toString())
                .withSource(URI.create("//pubsub.googleapis.com/"))
                .withType("google.cloud.pubsub.topic.v1.messagePublished")
                .withData(request.getInputStream().readAllBytes())
                .build());
    }
}
