package dev.snowmelt.eventlog;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.ports.Bucket;
import dev.snowmelt.model.state.ArrivalEntry;
import dev.snowmelt.model.state.Arrivals;
import dev.snowmelt.model.state.Dispatch;
import dev.snowmelt.model.state.MigrationEntry;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.Spending;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A migration's whole log: one series for the migration and its cutovers, one for each table or check, and small ones beside them. */
public final class Journal {
    private static final Series.Kind<TableState, TableEntry> TABLE =
            Series.Kind.of(TableState.class, TableState.NEW, TableEntry.class);

    private static final Series.Kind<MigrationState, MigrationEntry> MIGRATION =
            Series.Kind.of(MigrationState.class, MigrationState.NEW, MigrationEntry.class);

    private final Bucket bucket;
    private final String name;
    private final String writer;
    private final Clock clock;
    private final Series<MigrationState, MigrationEntry> migration;
    private final Series<Dispatch, Dispatch.Step> reports;
    private final Map<TableName, Series<TableState, TableEntry>> tables = new ConcurrentHashMap<>();

    private final Map<String, Series<Arrivals, ArrivalEntry>> intakes = new ConcurrentHashMap<>();

    public Journal(Bucket bucket, String name, String writer, Clock clock) {
        this.bucket = bucket;
        this.name = name;
        this.writer = writer;
        this.clock = clock;
        migration = new Series<>(bucket, name + "/migration/", MIGRATION, writer, clock);
        reports = new Series<>(
                bucket,
                name + "/reports/",
                Series.Kind.of(Dispatch.class, Dispatch.NONE, Dispatch.Step.class),
                writer,
                clock);
    }

    /** For an object that the migration's series has folded. */
    public static MigrationEntry migrationEntry(Stored stored) {
        return Json.MAPPER.convertValue(
                stored.data(), requireNonNull(MIGRATION.types().get(stored.type())));
    }

    public Series<Dispatch, Dispatch.Step> reports() {
        return reports;
    }

    public Series<Arrivals, ArrivalEntry> intake(String intake) {
        return intakes.computeIfAbsent(
                intake,
                key -> new Series<>(
                        bucket,
                        name + "/intakes/" + key + "/",
                        Series.Kind.of(Arrivals.class, Arrivals.NEW, ArrivalEntry.class),
                        writer,
                        clock));
    }

    /** What the reconciliations of one request have set aside. */
    public Series<Spending, Spending.Item> spending(long request) {
        return new Series<>(
                bucket,
                name + "/runs/" + request + "/",
                Series.Kind.of(Spending.class, Spending.NONE, Spending.Item.class),
                writer,
                clock);
    }

    public Series<MigrationState, MigrationEntry> migration() {
        return migration;
    }

    /** The hash comes first, which spreads the tables over Cloud Storage's index. */
    public Series<TableState, TableEntry> table(TableName table) {
        return tables.computeIfAbsent(
                table,
                key -> new Series<>(
                        bucket,
                        name + "/tables/" + Hashes.brief(key) + "_" + Names.readable(key) + "/",
                        TABLE,
                        writer,
                        clock));
    }
}
