package dev.snowmelt.runtime;

import com.google.api.gax.rpc.FixedHeaderProvider;
import com.google.api.gax.rpc.HeaderProvider;
import com.google.auth.Credentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.cloud.NoCredentials;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageOptions;
import dev.snowmelt.contracts.config.GoogleSettings;
import dev.snowmelt.model.Fault;
import java.io.IOException;

/** Points Google's clients at the migration's project and endpoints. */
public final class GoogleClients {
    private GoogleClients() {}

    private static HeaderProvider agent(String caller) {
        return FixedHeaderProvider.create("user-agent", "snowmelt/" + caller);
    }

    public static Credentials credentials(GoogleSettings settings) {
        try {
            return settings.isAnonymous()
                    ? NoCredentials.getInstance()
                    : GoogleCredentials.getApplicationDefault()
                            .createScoped("https://www.googleapis.com/auth/cloud-platform");
        } catch (IOException e) {
            throw new Fault(
                    Fault.Kind.DENIED,
                    "No Google credentials were found. Run `gcloud auth application-default login`, or attach a service account.");
        }
    }

    /** @param caller is named in the user agent, which the audit logs keep */
    public static Storage storage(String caller, GoogleSettings settings, Credentials credentials) {
        var options = StorageOptions.http()
                .setHeaderProvider(agent(caller))
                .setProjectId(settings.project())
                .setCredentials(credentials);
        if (settings.endpoints() != null) {
            options.setHost(settings.endpoints().storage().toString());
        }
        return options.build().getService();
    }

    public static BigQuery bigQuery(
            String caller, BigQueryOptions.Builder options, GoogleSettings settings, Credentials credentials) {
        options.setHeaderProvider(agent(caller))
                .setProjectId(settings.project())
                .setLocation(settings.location())
                .setCredentials(credentials);
        if (settings.endpoints() != null) {
            options.setHost(settings.endpoints().bigquery().toString());
        }
        return options.build().getService();
    }
}
