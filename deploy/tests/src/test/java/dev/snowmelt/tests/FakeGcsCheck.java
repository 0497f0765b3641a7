package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.NoCredentials;
import com.google.cloud.storage.BucketInfo;
import com.google.cloud.storage.Storage;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.GoogleSettings;
import dev.snowmelt.eventlog.Conflict;
import dev.snowmelt.eventlog.GcsBucket;
import dev.snowmelt.eventlog.Journal;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.ports.Bucket;
import dev.snowmelt.model.state.MigrationEntry;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.runtime.GoogleClients;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The log and the bucket code against fake-gcs-server. */
class FakeGcsCheck {
    private final Bucket bucket = newBucket();

    @Test
    void racingWritersMakeOneUnbrokenSeries() {
        List<Integer> writers = List.of(0, 1, 2, 3);
        Parallel.each(writers, writers.size(), writer -> {
            Series<MigrationState, MigrationEntry> series = open();
            for (int written = 0; written < 15; ) {
                try {
                    series.append(
                            series.read(),
                            new MigrationEntry.TablesFound(List.of(new TableName("D", "S" + writer, "T" + written))));
                    written++;
                } catch (Conflict e) {
                    // Another writer took the number.
                }
            }
        });

        assertThat(open().history()).hasSize(60);
        assertThat(open().read().state().tables()).hasSize(60);
        assertThat(bucket.list("m/migration/checkpoints", 10)).hasSize(2);
    }

    @Test
    void aWriteNeedsTheGenerationThatItNames() {
        assertThat(bucket.write("a b/pointer.json", Json.bytes(1), 0)).isTrue();
        long first = bucket.generation("a b/pointer.json");
        assertThat(bucket.write("a b/pointer.json", Json.bytes(2), first)).isTrue();

        assertThat(bucket.write("a b/pointer.json", Json.bytes(3), first)).isFalse();
        assertThat(bucket.read("a b/pointer.json").orElseThrow()).asString().isEqualTo("2");
        bucket.delete("a b/pointer.json");
        assertThat(bucket.read("a b/pointer.json")).isEmpty();
    }

    private Series<MigrationState, MigrationEntry> open() {
        return new Journal(bucket, "m", "check", Clock.systemUTC()).migration();
    }

    private static Bucket newBucket() {
        URI url = URI.create(System.getProperty("fake.gcs"));
        Storage storage = GoogleClients.storage(
                "checker",
                new GoogleSettings(
                        "check", "US", List.of("US"), "", new GoogleSettings.Endpoints(url, url, url, null, null)),
                NoCredentials.getInstance());
        return new GcsBucket(
                storage,
                storage.create(BucketInfo.of("log-" + UUID.randomUUID())).getName());
    }
}
