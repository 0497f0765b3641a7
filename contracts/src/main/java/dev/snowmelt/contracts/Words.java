package dev.snowmelt.contracts;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Collection;
import java.util.Locale;

/** Numbers and lists as messages spell them. */
public final class Words {
    private static final int MOST_LISTED = 10;

    private Words() {}

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Such as {@code 1 row} or {@code 1,200 rows}. */
    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String list(Collection<?> items) {
        String first = items.stream().limit(MOST_LISTED).map(Object::toString).collect(joining(", "));
        return items.size() > MOST_LISTED ? first + " and " + (items.size() - MOST_LISTED) + " more" : first;
    }

    /** In the largest unit of which there are at least two. */
    public static String duration(Duration time) {
        return time.toDays() >= 2
                ? time.toDays() + " days"
                : time.toHours() >= 2
                        ? time.toHours() + " hours"
                        : time.toMinutes() >= 2 ? time.toMinutes() + " minutes" : count(time.toSeconds(), "second");
    }
}
