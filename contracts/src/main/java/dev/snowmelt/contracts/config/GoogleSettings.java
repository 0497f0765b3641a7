package dev.snowmelt.contracts.config;

import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to reach Google Cloud. Without endpoints of its own, a client uses Google's. */
public record GoogleSettings(
        String project,
        String location,
        List<String> allowedLocations,
        String topicPrefix,
        @Nullable Endpoints endpoints) {
    public record Endpoints(
            URI bigquery,
            URI storage,
            URI pubsub,
            @Nullable URI secretmanager,
            @Nullable URI bigquerymigration) {}

    public boolean allows(String other) {
        return allowedLocations.stream().anyMatch(other::equalsIgnoreCase);
    }

    /** Credentials are neither looked up for, nor sent to, endpoints without TLS. */
    public boolean isAnonymous() {
        return endpoints != null && "http".equals(endpoints.bigquery().getScheme());
    }
}
