package dev.snowmelt.contracts.config;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Five cron fields, read in a zone. */
public record Schedule(String cron, ZoneId zone) {
    /** After a longer outage a run is left to its next time, and does not start in the middle of the day. */
    public static final Duration GRACE = Duration.ofHours(6);

    private static final Pattern TIME_OF_DAY = Pattern.compile("(\\d{1,2}):(\\d\\d)");

    /** Also takes a time of day. Throws {@link IllegalArgumentException} for anything else. */
    static Schedule parse(String text, ZoneId zone) {
        Matcher daily = TIME_OF_DAY.matcher(text.strip());
        Schedule schedule =
                new Schedule(daily.matches() ? daily.group(2) + " " + daily.group(1) + " * * *" : text.strip(), zone);
        if (schedule.times().nextExecution(Instant.EPOCH.atZone(zone)).isEmpty()) {
            throw new IllegalArgumentException("it names no day that exists");
        }
        return schedule;
    }

    /** The last of its times, unless that is too long ago. */
    public Optional<Instant> due(Instant now) {
        return times().lastExecution(now.atZone(zone).plusSeconds(1))
                .map(time -> time.toInstant().truncatedTo(ChronoUnit.MINUTES))
                .filter(time -> !time.isAfter(now) && time.plus(GRACE).isAfter(now));
    }

    private ExecutionTime times() {
        return ExecutionTime.forCron(
                new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX)).parse(cron));
    }
}
