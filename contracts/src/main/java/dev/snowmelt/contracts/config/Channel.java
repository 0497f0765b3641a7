package dev.snowmelt.contracts.config;

import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where reports and notices are sent. */
public sealed interface Channel {
    default String kind() {
        return this instanceof Email ? "email" : "webhook";
    }

    record Email(
            URI server,
            String from,
            List<String> to,
            @Nullable String user,
            @Nullable SecretRef password) implements Channel {}

    /** The URL is kept as a secret, since that of a chat room is one. */
    record Webhook(SecretRef url, @Nullable SecretRef secret) implements Channel {}
}
