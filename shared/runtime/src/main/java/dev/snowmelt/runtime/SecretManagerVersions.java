package dev.snowmelt.runtime;

import static java.util.Objects.requireNonNull;

import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.rpc.ApiException;
import com.google.api.gax.rpc.NotFoundException;
import com.google.cloud.secretmanager.v1.SecretManagerServiceClient;
import com.google.cloud.secretmanager.v1.SecretManagerServiceSettings;
import com.google.cloud.secretmanager.v1.SecretPayload;
import com.google.protobuf.ByteString;
import dev.snowmelt.contracts.config.GoogleSettings;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.ports.SecretVersions;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;

/** Secret Manager, through Google's client. */
public record SecretManagerVersions(GoogleSettings google) implements SecretVersions {
    @Override
    public Optional<byte[]> latest(String secret) {
        return call(secret, client -> {
            try {
                return Optional.of(client.accessSecretVersion(secret + "/versions/latest")
                        .getPayload()
                        .getData()
                        .toByteArray());
            } catch (NotFoundException e) {
                return Optional.empty();
            }
        });
    }

    @Override
    public void add(String secret, byte[] contents) {
        var unused = call(
                secret,
                client -> client.addSecretVersion(
                        secret,
                        SecretPayload.newBuilder()
                                .setData(ByteString.copyFrom(contents))
                                .build()));
    }

    private <T> T call(String secret, Function<SecretManagerServiceClient, T> call) {
        SecretManagerServiceSettings.Builder settings = SecretManagerServiceSettings.newHttpJsonBuilder()
                .setCredentialsProvider(
                        google.isAnonymous()
                                ? NoCredentialsProvider.create()
                                : FixedCredentialsProvider.create(GoogleClients.credentials(google)));
        if (google.endpoints() != null) {
            settings.setEndpoint(
                    requireNonNull(google.endpoints().secretmanager()).toString());
        }
        try (SecretManagerServiceClient client = SecretManagerServiceClient.create(settings.build())) {
            return call.apply(client);
        } catch (IOException | ApiException e) {
            throw new Fault(
                    Fault.Kind.UNKNOWN_OUTCOME,
                    "Secret Manager failed on " + secret + " (" + e.getClass().getSimpleName()
                            + "). Create the secret, and let this account read it and add versions.");
        }
    }
}
