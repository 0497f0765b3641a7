package dev.snowmelt.runtime;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.storage.Storage;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.snowmelt.bigquery.BigQueryTarget;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.EventType;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.eventlog.GcsBucket;
import dev.snowmelt.eventlog.GcsFiles;
import dev.snowmelt.eventlog.Journal;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Manifest;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.ports.Bucket;
import dev.snowmelt.model.ports.FileStore;
import dev.snowmelt.model.ports.Publisher;
import dev.snowmelt.model.ports.Target;
import dev.snowmelt.model.ports.TargetLoads;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;

/** Everything that a service reaches, but Snowflake, which only three of them need. */
public record Context(
        Supplier<Migration> settings,
        Journal journal,
        Function<String, Bucket> buckets,
        FileStore files,
        Target target,
        Publisher publisher,
        Clock clock) {

    public static Context of(
            String writer,
            Supplier<Migration> settings,
            Storage storage,
            Supplier<BigQuery> bigQuery,
            Publisher publisher) {
        Migration migration = settings.get();
        Clock clock = Clock.systemUTC();
        return new Context(
                settings,
                new Journal(new GcsBucket(storage, migration.buckets().log()), migration.name(), writer, clock),
                name -> new GcsBucket(storage, name),
                new GcsFiles(storage),
                new BigQueryTarget(bigQuery, migration, writer),
                publisher,
                clock);
    }

    public Migration migration() {
        return settings.get();
    }

    public Bucket staging() {
        return buckets.apply(migration().buckets().staging());
    }

    /** Each load job's files. */
    public List<List<String>> loadsOf(List<Manifest.DataFile> files) {
        String bucket = "gs://" + migration().buckets().staging() + "/";
        return Lists.partition(files.stream().map(file -> bucket + file.name()).toList(), TargetLoads.MAX_FILES);
    }

    public void clearStaging(String prefix) {
        Bucket staging = staging();
        staging.list(prefix, Integer.MAX_VALUE).forEach(staging::delete);
    }

    public void publish(Payload data) {
        announce(UUID.randomUUID().toString(), data);
    }

    /** For an event that may be published again: equal keys give equal ids. */
    public void publish(Payload data, Object... key) {
        announce(Hashes.brief(EventType.of(data), key), data);
    }

    /** The figures come first: an alert must not depend on Pub/Sub. */
    private void announce(String id, Payload data) {
        Metric.recordAll(data);
        publisher.publish(new Event(id, migration().name(), data));
    }

    /** Asks a service to look at tables, in events small enough for Eventarc. */
    public void wake(Service service, Collection<TableName> tables) {
        Iterables.partition(tables, 400).forEach(some -> publish(new Payload.WorkPending(service.label(), some)));
    }
}
