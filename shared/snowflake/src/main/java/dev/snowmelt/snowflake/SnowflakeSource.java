package dev.snowmelt.snowflake;

import com.google.common.base.Suppliers;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.SourceAccess;
import dev.snowmelt.model.ports.SourceBatches;
import dev.snowmelt.model.ports.SourceCatalog;
import dev.snowmelt.model.ports.SourceEstate;
import dev.snowmelt.model.ports.SourceProofs;
import dev.snowmelt.model.ports.SourceScratch;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The ports, over one run's sessions. */
final class SnowflakeSource implements Source {
    private final Migration migration;
    private final Function<String, Sessions> open;
    private final Map<String, Sessions> byRole = new ConcurrentHashMap<>();
    private final Supplier<SourceAccess> access;

    SnowflakeSource(Migration migration, Function<String, Sessions> open) {
        this.migration = migration;
        this.open = open;
        access = Suppliers.memoize(() -> new Grants(
                sessions(),
                sessionsAs(migration.source().transactionsRole()),
                migration.source().role()));
    }

    @Override
    public SourceCatalog catalog() {
        return new Catalog(sessions());
    }

    @Override
    public SourceBatches batches() {
        return new Batches(sessions(), stage());
    }

    @Override
    public SourceScratch scratch() {
        return new Scratch(sessions(), stage());
    }

    @Override
    public SourceProofs proofs() {
        return new Digests(sessions(), this::sessionsAs);
    }

    @Override
    public SourceAccess access() {
        return access.get();
    }

    @Override
    public SourceEstate estate() {
        return new Estate(sessions(), sessionsAs(migration.source().transactionsRole()), stage());
    }

    private Stage stage() {
        return new Stage(
                sessions(), migration.buckets().staging(), migration.source().storageIntegration());
    }

    private Sessions sessions() {
        return sessionsAs(migration.source().role());
    }

    private Sessions sessionsAs(String role) {
        return byRole.computeIfAbsent(role, open);
    }

    @Override
    public void close() {
        byRole.values().forEach(Sessions::close);
    }
}
