package dev.snowmelt.coordinator;

import dev.snowmelt.function.FunctionHost;
import dev.snowmelt.model.Service;
import dev.snowmelt.runtime.Couriers;
import dev.snowmelt.runtime.SecretManagerVersions;
import dev.snowmelt.snowflake.Secrets;
import dev.snowmelt.snowflake.SnowflakeSources;
import io.cloudevents.CloudEvent;
import io.quarkus.funqy.Funq;
import jakarta.inject.Singleton;
import java.util.function.Consumer;

/** The Cloud Function. */
@Singleton
public class CoordinatorFunction {
    private final Consumer<CloudEvent> service;

    CoordinatorFunction(FunctionHost host) {
        service = host.host(
                Service.CUTOVER_COORDINATOR,
                context -> new Coordinator(
                        context,
                        new SnowflakeSources(context.migration()),
                        new Couriers(Secrets::read, context.clock()),
                        new SecretManagerVersions(context.migration().target())));
    }

    @Funq
    public void handle(CloudEvent event) {
        service.accept(event);
    }
}
