package dev.snowmelt.model.ports;

import java.util.Optional;

/** A secret in Secret Manager, as a pointer. Adding a version takes no precondition. */
public interface SecretVersions {
    /** Empty if it has no version yet. */
    Optional<byte[]> latest(String secret);

    void add(String secret, byte[] contents);
}
