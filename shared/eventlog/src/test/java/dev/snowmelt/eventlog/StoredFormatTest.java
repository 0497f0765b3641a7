package dev.snowmelt.eventlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Manifest;
import dev.snowmelt.model.state.MigrationEntry;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What version 1 stored must open, whole, for good. The log holds an object's name and bytes on each line: a table is
 * copied, refused, mended and cut over, and the cutover is rolled back.
 */
class StoredFormatTest {
    private static final TableName ORDERS = new TableName("SANDBOX", "PUBLIC", "ORDERS");

    private final MemoryBucket bucket = new MemoryBucket();
    private final Journal journal = new Journal(bucket, "sandbox", "test", Clock.systemUTC());

    @BeforeEach
    void fillBucket() throws IOException {
        for (String line : Resources.readLines(Resources.getResource("log-version-1.tsv"), UTF_8)) {
            String[] object = line.split("\t", 2);
            bucket.objects.put(object[0], object[1].getBytes(UTF_8));
        }
    }

    @Test
    void theLogFoldsToTheStateThatItRecorded() {
        MigrationState migration = journal.migration().read().state();
        TableState orders = journal.table(ORDERS).read().state();

        assertThat(migration.tables()).containsOnlyKeys(ORDERS);
        assertThat(migration.wave(Wave.DEFAULT).phase()).isEqualTo(Phase.READY);
        assertThat(migration
                        .wave(Wave.DEFAULT)
                        .past()
                        .thawed()
                        .captured()
                        .get(ORDERS)
                        .writes())
                .extracting(grant -> grant.privilege() + " " + grant.grantee().name())
                .containsExactly("INSERT SHOP");
        assertThat(orders.refused()).isNull();
        assertThat(orders.delivery().position()).isEqualTo(4);
        assertThat(orders.delivery().applied().digest().rows()).isEqualTo(2);
    }

    @Test
    void noEntryLosesAField() {
        List<Stored> migration = journal.migration().history();
        List<Stored> table = journal.table(ORDERS).history();

        assertThat(migration.size() + table.size()).isEqualTo(bucket.objects.size());
        assertWhole(migration, Series.Kind.of(MigrationState.class, MigrationState.NEW, MigrationEntry.class));
        assertWhole(table, Series.Kind.of(TableState.class, TableState.NEW, TableEntry.class));
    }

    @Test
    void aManifestOpens() {
        String manifest = """
                {"version":1,"table":"SANDBOX.PUBLIC.ORDERS","batch":2,"snapshot":false,"rows_added":3,"rows_removed":1,
                 "digest":{"rows":2,"sum":"-17"},"files":[{"name":"2/data_0.parquet","bytes":900,"rows":4}]}""";

        assertThat(Json.read(manifest.getBytes(UTF_8), Manifest.class))
                .isEqualTo(new Manifest(
                        1,
                        ORDERS,
                        2,
                        false,
                        3,
                        1,
                        new Digest(2, "-17"),
                        List.of(new Manifest.DataFile("2/data_0.parquet", 900, 4)),
                        null));
    }

    private static void assertWhole(List<Stored> entries, Series.Kind<?, ?> kind) {
        for (Stored stored : entries) {
            Object entry = Json.MAPPER.convertValue(stored.data(), kind.types().get(stored.type()));
            assertThat(Json.read(Json.bytes(entry), JsonNode.class))
                    .as(stored.type())
                    .isEqualTo(stored.data());
        }
    }
}
