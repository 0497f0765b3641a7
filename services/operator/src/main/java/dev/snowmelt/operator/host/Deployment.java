package dev.snowmelt.operator.host;

import static java.util.Objects.requireNonNullElse;

import com.google.auth.Credentials;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.storage.Storage;
import com.google.common.base.Suppliers;
import dev.snowmelt.bigquery.BigQueryConsole;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.TablePattern;
import dev.snowmelt.contracts.config.GoogleSettings;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.eventlog.PubSubPublisher;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.model.ports.Courier;
import dev.snowmelt.model.ports.SecretVersions;
import dev.snowmelt.model.ports.Sources;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.Couriers;
import dev.snowmelt.runtime.GoogleClients;
import dev.snowmelt.runtime.MigrationWatch;
import dev.snowmelt.runtime.SecretManagerVersions;
import dev.snowmelt.runtime.Trace;
import dev.snowmelt.snowflake.Secrets;
import dev.snowmelt.snowflake.SnowflakeConsole;
import dev.snowmelt.snowflake.SnowflakeSources;
import java.nio.file.Path;
import java.time.Clock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The accounts that a migration file names. Each client is made when it is first needed. */
public final class Deployment implements AutoCloseable {
    /** How many of the log's series the command line reads at once. */
    public static final int READ_WIDTH = 16;

    private final MigrationWatch settings;
    private final Supplier<Credentials> credentials;
    private @Nullable PubSub pubSub;

    public Deployment(Path file) {
        settings = new MigrationWatch(file);
        GoogleSettings google = settings.get().target();
        credentials = Suppliers.memoize(() -> GoogleClients.credentials(google));
    }

    public Migration migration() {
        return settings.get();
    }

    /** @param writer who the log says made an entry */
    public Context context(String writer) {
        return Context.of(
                writer,
                settings,
                storage(writer),
                Suppliers.memoize(() -> bigQuery(writer)),
                new PubSubPublisher(writer, Trace::parent, topic -> pubSub().publisher(topic), Clock.systemUTC()));
    }

    private BigQuery bigQuery(String caller) {
        return GoogleClients.bigQuery(
                caller, BigQueryOptions.newBuilder(), migration().target(), credentials.get());
    }

    public Sources sources() {
        return new SnowflakeSources(migration());
    }

    public SecretVersions secrets() {
        return new SecretManagerVersions(migration().target());
    }

    public MigrationService migrationService() {
        return new MigrationService(migration(), storage("operator"), credentials.get());
    }

    public Courier courier() {
        return new Couriers(Secrets::read, Clock.systemUTC());
    }

    /** In the migration's first schema. */
    public Console sourceConsole(@Nullable String role) {
        return new SnowflakeConsole(
                migration().source(),
                requireNonNullElse(role, migration().source().role()),
                firstTable().schema());
    }

    /** In the migration's first dataset. */
    public Console targetConsole() {
        return new BigQueryConsole(
                bigQuery("operator"),
                migration(),
                TargetName.of(firstTable(), migration().options(firstTable())).dataset());
    }

    /** Only its database and its schema mean anything. */
    public TableName firstTable() {
        TablePattern first = migration().tables().get(0);
        return new TableName(
                first.database().resolved(),
                first.schema().isWildcard() ? "PUBLIC" : first.schema().resolved(),
                "");
    }

    Storage storage(String caller) {
        return GoogleClients.storage(caller, migration().target(), credentials.get());
    }

    synchronized PubSub pubSub() {
        if (pubSub == null) {
            pubSub = new PubSub(migration(), credentials.get());
        }
        return pubSub;
    }

    @Override
    public synchronized void close() {
        if (pubSub != null) {
            pubSub.close();
        }
    }
}
