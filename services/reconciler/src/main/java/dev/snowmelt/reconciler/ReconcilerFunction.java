package dev.snowmelt.reconciler;

import dev.snowmelt.function.FunctionHost;
import dev.snowmelt.model.Service;
import dev.snowmelt.runtime.Couriers;
import dev.snowmelt.snowflake.Secrets;
import dev.snowmelt.snowflake.SnowflakeSources;
import io.cloudevents.CloudEvent;
import io.quarkus.funqy.Funq;
import jakarta.inject.Singleton;
import java.util.function.Consumer;

/** The Cloud Function. */
@Singleton
public class ReconcilerFunction {
    private final Consumer<CloudEvent> service;

    ReconcilerFunction(FunctionHost host) {
        service = host.host(
                Service.RECONCILER,
                context -> new Reconciler(
                        context,
                        new SnowflakeSources(context.migration()),
                        new Couriers(Secrets::read, context.clock())));
    }

    @Funq
    public void handle(CloudEvent event) {
        service.accept(event);
    }
}
