package dev.snowmelt.reconciler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Basis;
import dev.snowmelt.contracts.Differences;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.contracts.config.Units;
import dev.snowmelt.model.Page;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.ports.Courier;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.model.state.Watch;
import dev.snowmelt.runtime.Context;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a migration lead reads each morning. It comes from the log alone, so it has counts and names and no value. */
public record DailyReport(
        String migration,
        Instant at,
        String summary,
        List<String> cutovers,
        List<Entry> tables,
        List<Failure> failures) {
    private static final Duration PERIOD = Duration.ofDays(1);

    /** A longer list is cut, and says so. */
    private static final int MOST_ROWS = 200;

    /** @param behind its lag is more than its setting explains */
    public record Entry(
            TableName table,
            @Nullable Verdict verdict,
            @Nullable Instant verdictAt,
            @Nullable String message,
            @Nullable Differences differences,
            List<String> waivers,
            long bytesBilled,
            long lagSeconds,
            boolean behind,
            @Nullable String refusal) {}

    public record Failure(Instant at, String what, String message) {}

    public static DailyReport read(Context context) {
        Migration settings = context.migration();
        MigrationState migration = context.journal().migration().read().state();
        Instant now = context.clock().instant().truncatedTo(ChronoUnit.SECONDS);
        List<Entry> tables = new ArrayList<>();
        List<Failure> failures = new ArrayList<>();
        Parallel.toMap(
                        migration.select(null, settings.checkNames()).stream()
                                .filter(table -> !migration.phaseOf(table).isHandedOver())
                                .toList(),
                        settings.concurrency(),
                        table -> context.journal().table(table).read().state())
                .forEach((table, state) -> {
                    tables.add(entry(table, state, settings.options(table), now));
                    state.watch()
                            .faults()
                            .forEach(fault -> failures.add(new Failure(
                                    fault.at(),
                                    table + ", " + fault.service().label()
                                            + (state.troubles().containsKey(fault.service())
                                                    ? ", still failing"
                                                    : ", recovered"),
                                    fault.message())));
                });
        Watch.Setback unsent = context.journal().reports().read().state().failure();
        if (unsent != null) {
            failures.add(new Failure(unsent.at(), "sending the report", unsent.message()));
        }
        failures.removeIf(failure -> failure.at().isBefore(now.minus(PERIOD)));
        failures.sort(Comparator.comparing(Failure::at).reversed());
        List<String> cutovers = new ArrayList<>();
        migration
                .waves()
                .forEach((wave, cutover) -> cutovers.add("Wave " + wave + " is " + cutover.label() + "."
                        + (cutover.aim().reason() == null
                                ? ""
                                : " It turned round: " + cutover.aim().reason())));
        return new DailyReport(settings.name(), now, summary(tables, now), cutovers, tables, failures);
    }

    private static Entry entry(TableName table, TableState state, TableOptions options, Instant now) {
        Optional<Payload.ReconcileCompleted> last =
                Optional.ofNullable(state.proof().last());
        Duration lag = state.lag(now);
        return new Entry(
                table,
                last.map(Payload.ReconcileCompleted::verdict).orElse(null),
                state.proof().lastAt(),
                last.map(Payload.ReconcileCompleted::message).orElse(null),
                last.map(Payload.ReconcileCompleted::differences).orElse(null),
                last.map(Payload.ReconcileCompleted::waivers).orElse(List.of()),
                last.map(Payload.ReconcileCompleted::basis)
                        .map(Basis::bytesBilled)
                        .orElse(0L),
                lag.toSeconds(),
                lag.compareTo(requireNonNullElse(
                                options.proof().thresholds().lag(),
                                options.lag().multipliedBy(2)))
                        > 0,
                state.refused() == null ? null : state.refused().message());
    }

    private static String summary(List<Entry> tables, Instant now) {
        Map<String, Predicate<Entry>> kinds = new LinkedHashMap<>();
        kinds.put("differing", entry -> entry.verdict() == Verdict.DIFFERS);
        kinds.put("refused", entry -> entry.refusal() != null);
        kinds.put("behind", Entry::behind);
        kinds.put("unproved", entry -> isUnproved(entry, now));
        kinds.put("passing", entry -> entry.verdict() != Verdict.DIFFERS && !isUnproved(entry, now));
        StringJoiner counts = new StringJoiner(", ").setEmptyValue("no tables");
        kinds.forEach((name, test) -> Optional.of(tables.stream().filter(test).count())
                .filter(count -> count > 0)
                .ifPresent(count -> counts.add(Words.count(count) + " " + name)));
        return counts.toString();
    }

    /** An old match says nothing about today. */
    private static boolean isUnproved(Entry entry, Instant now) {
        return entry.verdictAt() == null
                || entry.verdict() == Verdict.NOT_CHECKED
                || (entry.verdict() != Verdict.DIFFERS && entry.verdictAt().isBefore(now.minus(PERIOD)));
    }

    public Courier.Message message(String id) {
        Page page = page();
        return new Courier.Message(id, "report", page.title(), page.markdown(), page.html(), this);
    }

    public Page page() {
        return new Page(
                "Snowmelt " + migration + ": " + summary,
                List.of(
                        new Page.Section(
                                "Overview",
                                Words.count(tables.size()) + " tables and checks, as of " + at
                                        + ". Their last verdicts billed "
                                        + Units.size(tables.stream()
                                                .mapToLong(Entry::bytesBilled)
                                                .sum())
                                        + " in BigQuery. " + String.join(" ", cutovers),
                                List.of()),
                        section(
                                "Differences",
                                List.of("Table", "Found at", "What differs", "Keys and values are in"),
                                entry -> entry.verdict() == Verdict.DIFFERS,
                                entry -> List.of(
                                        time(entry.verdictAt()),
                                        requireNonNullElse(entry.message(), ""),
                                        entry.differences() == null
                                                ? ""
                                                : String.join(
                                                        ", ",
                                                        entry.differences().results()))),
                        section(
                                "Not proved in the last day",
                                List.of("Table", "Last verdict", "Why"),
                                entry -> isUnproved(entry, at) && entry.refusal() == null,
                                entry -> List.of(
                                        entry.verdict() == null
                                                ? "none"
                                                : entry.verdict().label() + " at " + time(entry.verdictAt()),
                                        requireNonNullElse(entry.message(), "No reconciliation has run."))),
                        section(
                                "Lag",
                                List.of("Table", "Behind by"),
                                Entry::behind,
                                entry -> List.of(Words.duration(Duration.ofSeconds(entry.lagSeconds())))),
                        section(
                                "Refusals",
                                List.of("Table", "Cause and remedy"),
                                entry -> entry.refusal() != null,
                                entry -> List.of(requireNonNull(entry.refusal()))),
                        section(
                                "Failures in the last day",
                                List.of("At", "What", "Message"),
                                failures.stream()
                                        .map(failure -> List.of(time(failure.at()), failure.what(), failure.message()))
                                        .toList()),
                        section(
                                "Waivers",
                                List.of("Table", "Left out of the proof"),
                                entry -> !entry.waivers().isEmpty(),
                                entry -> List.of(String.join("; ", entry.waivers())))));
    }

    private Page.Section section(
            String heading, List<String> header, Predicate<Entry> which, Function<Entry, List<String>> cells) {
        return section(
                heading,
                header,
                tables.stream()
                        .filter(which)
                        .map(entry -> Stream.concat(Stream.of(entry.table().toString()), cells.apply(entry).stream())
                                .toList())
                        .toList());
    }

    private static Page.Section section(String heading, List<String> header, List<List<String>> rows) {
        return new Page.Section(
                heading,
                rows.isEmpty()
                        ? "None."
                        : rows.size() <= MOST_ROWS
                                ? ""
                                : "The first " + MOST_ROWS + " of " + Words.count(rows.size())
                                        + ". `snowmelt --json report` has all.",
                Stream.concat(Stream.of(header), rows.stream().limit(MOST_ROWS)).toList());
    }

    private static String time(@Nullable Instant time) {
        return time == null ? "" : time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
