package dev.snowmelt.operator.view;

import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.DeadLetters;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A dead letter without its message, which may hold anything. */
public record LetterReport(String id, Instant at, String service, String reason) {
    public static List<LetterReport> read(Context context) {
        return new DeadLetters(context)
                .list().stream()
                        .map(letter -> new LetterReport(letter.id(), letter.at(), letter.service(), letter.reason()))
                        .toList();
    }

    public String sentence() {
        return "Dead letter " + id + ", from " + at.truncatedTo(ChronoUnit.SECONDS) + ", for `snowmelt replay`: "
                + reason;
    }
}
