package dev.snowmelt.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.contracts.TableName;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SlotsTest {
    private static final TableName SLOW = TableName.parse("D.S.SLOW");
    private static final TableName OTHER = TableName.parse("D.S.OTHER");

    private final Slots slots = new Slots(1, Clock.systemUTC());

    @Test
    void aTableWhoseJobGoesOnKeepsItsSlotAndComesFirst() {
        assertThat(slots.take(SLOW, Instant.MAX)).isTrue();
        slots.release(SLOW, Duration.ofHours(1));

        assertThat(slots.take(OTHER, Instant.now().plusMillis(50))).isFalse();
        assertThat(slots.inOrder(List.of(OTHER, SLOW))).containsExactly(SLOW, OTHER);
        assertThat(slots.take(SLOW, Instant.MAX)).isTrue();
    }

    @Test
    void aSlotThatNobodyComesBackForIsFreed() {
        assertThat(slots.take(SLOW, Instant.MAX)).isTrue();
        slots.release(SLOW, Duration.ofNanos(1));

        assertThat(slots.take(OTHER, Instant.now().plusSeconds(60))).isTrue();
    }
}
