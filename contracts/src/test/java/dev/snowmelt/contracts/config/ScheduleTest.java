package dev.snowmelt.contracts.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    @ParameterizedTest
    @CsvSource({
        "03:00, 2027-01-04T02:00:00Z, 2027-01-04T02:00:00Z",
        "3:00, 2027-07-05T06:59:59Z, 2027-07-05T01:00:00Z",
        "03:00, 2027-01-04T01:59:59.5Z, ",
        "03:00, 2027-01-04T08:00:00Z, ",
        "0 3 * * mon-fri, 2027-01-03T02:30:00Z, ",
        "*/15 * * * *, 2027-01-03T02:44:00Z, 2027-01-03T02:30:00Z"
    })
    void isDueFromItsTimeUntilTheGraceEnds(String text, Instant now, Instant due) {
        assertThat(Schedule.parse(text, ZoneId.of("Europe/Berlin")).due(now)).isEqualTo(Optional.ofNullable(due));
    }
}
