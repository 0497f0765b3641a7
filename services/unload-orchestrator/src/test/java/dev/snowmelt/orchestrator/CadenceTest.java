package dev.snowmelt.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.plan.Inspection;
import dev.snowmelt.model.plan.Planner;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.state.Batch;
import dev.snowmelt.model.state.Cut;
import dev.snowmelt.model.state.Entry;
import dev.snowmelt.model.state.Outlay;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.model.state.Wants;
import dev.snowmelt.model.types.SourceType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CadenceTest {
    private static final Instant NOON = Instant.parse("2027-01-01T12:00:00Z");
    private static final long GB = 1_000_000_000;
    private static final TableOptions DEFAULTS = TableOptions.merge(List.of());

    @Test
    void aRepeatedSnapshotWaitsForItsScheduleAndItsBudget() {
        TableState copied = afterSnapshot(600 * GB);

        assertThat(cadence(copied, Wants.NONE, 59).allowsSnapshot(GB)).isFalse();
        assertThat(cadence(copied, Wants.NONE, 60).allowsSnapshot(400 * GB)).isTrue();
        assertThat(cadence(copied, Wants.NONE, 60).allowsSnapshot(401 * GB)).isFalse();
        assertThat(cadence(copied, Wants.NONE, 24 * 60).allowsSnapshot(5000 * GB))
                .isTrue();
        assertThat(cadence(copied, Wants.NONE.withSync(9), 1).allowsSnapshot(5000 * GB))
                .isTrue();
    }

    @Test
    void aTableIsLookedAtOnceInItsLag() {
        assertThat(cadence(afterSnapshot(GB), Wants.NONE, 4).isLookDue(Instant.EPOCH, 1e6))
                .isFalse();
        assertThat(cadence(afterSnapshot(GB), Wants.NONE, 5).isLookDue(Instant.EPOCH, 1e6))
                .isTrue();
    }

    /** A table that changes all the time, with a tick each minute, for a day. */
    @ParameterizedTest
    @CsvSource({"0, 1000000, 288, 288", "0, 48, 40, 50", "1000, 1000000, 5, 6", "20, 1000000, 230, 252"})
    void followingStaysWithinItsBudgets(long gigabytesBilled, double loadJobs, int fewest, int most) {
        Outlay outlay = new Outlay(Instant.EPOCH, 0, 0);
        int batches = 0;
        for (int minute = 0; minute < 24 * 60; minute += 5) {
            Instant now = NOON.plus(Duration.ofMinutes(minute));
            if (!now.isBefore(outlay.paidAt(loadJobs, DEFAULTS.billedBytesPerDay()))) {
                outlay = outlay.plus(1, gigabytesBilled * GB, now);
                batches++;
            }
        }
        assertThat(batches).isBetween(fewest, most);
    }

    @Test
    void aSyncIsNeverHeldBackByABudget() {
        TableState dear = new TableEntry.BatchApplied(1, "job", null, 2_500 * GB)
                .applyTo(afterSnapshot(GB), new Entry.Stamp(9, NOON));

        assertThat(cadence(dear, Wants.NONE, 11 * 60).isLookDue(Instant.EPOCH, 1e6))
                .isFalse();
        assertThat(cadence(dear, Wants.NONE, 12 * 60).isLookDue(Instant.EPOCH, 1e6))
                .isTrue();
        assertThat(cadence(dear, Wants.NONE.withSync(9), 1).isLookDue(Instant.EPOCH, 1e6))
                .isTrue();
    }

    @Test
    void aProofHoldsTheTableUntilItHasRestedForAWhile() {
        TableState waiting = new TableEntry.ProofBegun(5).applyTo(afterSnapshot(GB), new Entry.Stamp(9, NOON));
        TableState landed = new TableEntry.BatchApplied(1, "job", null, null)
                .applyTo(waiting, new Entry.Stamp(10, NOON.plusSeconds(3600)));

        assertThat(cadence(waiting, Wants.NONE, 59).isHeld()).isTrue();
        assertThat(cadence(landed, Wants.NONE, 69).isHeld()).isTrue();
        assertThat(cadence(landed, Wants.NONE, 70).isHeld()).isFalse();
    }

    private static Cadence cadence(TableState state, Wants wants, int minutesPastNoon) {
        return new Cadence(state, wants, DEFAULTS, NOON.plus(Duration.ofMinutes(minutesPastNoon)));
    }

    private static TableState afterSnapshot(long bytes) {
        SourceTable table = new SourceTable(
                new TableName("D", "S", "T"),
                SourceTable.Kind.TABLE,
                "",
                List.of(new SourceTable.Column("C", SourceType.parse("DATE"), true, false)),
                List.of(),
                true,
                true,
                1,
                bytes);
        TableState state = TableState.NEW;
        for (TableEntry entry : List.of(
                new TableEntry.CutBegun(
                        new Cut.Intent(1, Cut.Method.CLONE, "", "", null, table, new Inspection("", List.of()), "", 1),
                        Wants.NONE),
                new TableEntry.BatchProfiled(new Batch(
                        1, true, NOON, new Planner(table, DEFAULTS, null).draft(), 1, 0, Digest.EMPTY, false)),
                new TableEntry.BatchUnloaded(1),
                new TableEntry.ManifestWritten(1))) {
            state = entry.applyTo(state, new Entry.Stamp(1, NOON));
        }
        return state;
    }
}
