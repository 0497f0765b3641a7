package dev.snowmelt.empty;

import io.cloudevents.CloudEvent;
import io.quarkus.funqy.Funq;

/** Takes an event, and does nothing. */
public class EmptyFunction {
    @Funq
    public void handle(CloudEvent event) {}
}
