package dev.snowmelt.eventlog;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CaseFormat;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.ports.Bucket;
import dev.snowmelt.model.state.Entry;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbered, immutable, hash-chained entries, each written only if its number is free. Reading goes on from the last
 * head seen, or from the latest checkpoint, so it does not slow down as the series grows.
 */
public final class Series<S, E extends Entry<S>> {
    private static final int CHECKPOINT_EVERY = 25;
    private static final long COUNT_DOWN_FROM = 999_999_999_999L;

    /** Checkpoints are only a cache: raise this when the states' records change, and the old ones are ignored. */
    private static final String CHECKPOINTS = "checkpoints-4/";

    private final Bucket bucket;
    private final String prefix;
    private final Kind<S, E> kind;
    private final String writer;
    private final Clock clock;
    private final AtomicReference<@Nullable Head<S>> latest = new AtomicReference<>();

    /** What a kind of series holds. An entry's type is its record's name, as in {@code batch-applied}. */
    record Kind<S, E>(Class<S> state, S initial, Map<String, Class<? extends E>> types) {
        static <S, E> Kind<S, E> of(Class<S> state, S initial, Class<E> entries) {
            Map<String, Class<? extends E>> types = new HashMap<>();
            recordsOf(entries).forEach(type -> types.put(nameOf(type), type.asSubclass(entries)));
            return new Kind<>(state, initial, types);
        }

        private static Stream<Class<?>> recordsOf(Class<?> type) {
            return type.isRecord()
                    ? Stream.of(type)
                    : Stream.of(type.getPermittedSubclasses()).flatMap(Kind::recordsOf);
        }

        static String nameOf(Class<?> type) {
            return CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_HYPHEN, type.getSimpleName());
        }
    }

    private record Checkpoint(long number, String hash, JsonNode state) {}

    Series(Bucket bucket, String prefix, Kind<S, E> kind, String writer, Clock clock) {
        this.bucket = bucket;
        this.prefix = prefix;
        this.kind = kind;
        this.writer = writer;
        this.clock = clock;
    }

    public Head<S> read() {
        Head<S> head = latest.get();
        if (head == null) {
            head = checkpoint().orElseGet(() -> new Head<>(0, "", kind.initial()));
        }
        for (Optional<byte[]> next = fetch(head.number() + 1); next.isPresent(); next = fetch(head.number() + 1)) {
            head = fold(head, next.get());
        }
        return remember(head);
    }

    /** The state as this instance last saw it, without a call. */
    public Optional<S> lastSeen() {
        return Optional.ofNullable(latest.get()).map(Head::state);
    }

    /** One entry that has been folded before. */
    public Stored entry(long number) {
        return Json.read(fetch(number).orElseThrow(() -> damaged(number, "is missing")), Stored.class);
    }

    /** For a condition that stays true once it is: the bucket is read only if the last head seen does not meet it. */
    public boolean hasReached(Predicate<S> condition) {
        Head<S> known = latest.get();
        return (known != null && condition.test(known.state())) || condition.test(read().state());
    }

    /** Appends directly after {@code head}, or throws {@link Conflict}. */
    public Head<S> append(Head<S> head, E entry) {
        long number = head.number() + 1;
        byte[] bytes = Json.bytes(new Stored(
                Stored.VERSION,
                number,
                head.hash(),
                clock.instant(),
                writer,
                UUID.randomUUID().toString(),
                Kind.nameOf(entry.getClass()),
                Json.MAPPER.valueToTree(entry)));
        // Folded first, so that an entry that cannot be read back is never stored.
        Head<S> next = fold(head, bytes);
        if (!bucket.write(name(number), bytes, 0)
                && !Arrays.equals(fetch(number).orElse(null), bytes)) {
            throw new Conflict();
        }
        remember(next);
        if (number % CHECKPOINT_EVERY == 0) {
            saveCheckpoint(next);
        }
        return next;
    }

    /** Appends what the latest state calls for, if anything, and decides again if another writer comes first. */
    public Head<S> update(Function<S, Optional<? extends E>> decide) {
        while (true) {
            Head<S> head = read();
            try {
                return decide.apply(head.state())
                        .map(entry -> append(head, entry))
                        .orElse(head);
            } catch (Conflict e) {
                // Look again.
            }
        }
    }

    /** Every entry from the first, with the whole chain checked. */
    public List<Stored> history() {
        List<Stored> entries = new ArrayList<>();
        replay((name, bytes, head) -> entries.add(Json.read(bytes, Stored.class)));
        return entries;
    }

    /** Is shown each entry's object, and the series as of it. */
    public interface Visitor<S> {
        void visit(String name, byte[] bytes, Head<S> head);
    }

    /** Folds the series from its first entry, and trusts no cache. A checkpoint shows if the last entries are gone. */
    public Head<S> replay(Visitor<S> visitor) {
        Head<S> witness = checkpoint().orElse(null);
        Head<S> head = new Head<>(0, "", kind.initial());
        for (String name : bucket.list(prefix + "entries/", Integer.MAX_VALUE)) {
            long number = head.number() + 1;
            byte[] bytes = (name.equals(name(number)) ? bucket.read(name) : Optional.<byte[]>empty())
                    .orElseThrow(() -> damaged(number, "is missing"));
            head = fold(head, bytes);
            if (witness != null && witness.number() == number && !witness.hash().equals(head.hash())) {
                throw damaged(number, "was changed");
            }
            visitor.visit(name, bytes, head);
        }
        if (witness != null && witness.number() > head.number()) {
            throw damaged(head.number() + 1, "is missing");
        }
        return head;
    }

    private Head<S> fold(Head<S> head, byte[] bytes) {
        Stored stored = parse(head.number() + 1, head.hash(), bytes);
        Class<? extends E> type = kind.types().get(stored.type());
        if (type == null) {
            throw tooNew(stored.number());
        }
        try {
            E entry = Json.MAPPER.convertValue(stored.data(), type);
            return new Head<>(
                    stored.number(),
                    Hashes.sha256(bytes),
                    entry.applyTo(head.state(), new Entry.Stamp(stored.number(), stored.at())));
        } catch (RuntimeException e) {
            DamagedLog damaged = damaged(stored.number(), "does not fit the entries before it");
            damaged.initCause(e);
            throw damaged;
        }
    }

    private Stored parse(long number, String previous, byte[] bytes) {
        Stored stored;
        try {
            stored = Json.read(bytes, Stored.class);
        } catch (UncheckedIOException e) {
            throw damaged(number, "is not a log entry");
        }
        if (stored.version() > Stored.VERSION) {
            throw tooNew(number);
        }
        if (stored.number() != number || !previous.equals(stored.previous())) {
            throw damaged(number, "does not follow from the entry before it, so one of the two was changed");
        }
        return stored;
    }

    private Optional<Head<S>> checkpoint() {
        return bucket.list(prefix + CHECKPOINTS, 1).stream()
                .flatMap(name -> bucket.read(name).stream())
                .map(bytes -> Json.read(bytes, Checkpoint.class))
                .map(saved ->
                        new Head<>(saved.number(), saved.hash(), Json.MAPPER.convertValue(saved.state(), kind.state())))
                .findFirst();
    }

    /** Numbered downwards, so that a listing gives the latest first. */
    private void saveCheckpoint(Head<S> head) {
        try {
            bucket.write(
                    prefix + CHECKPOINTS + padded(COUNT_DOWN_FROM - head.number()),
                    Json.bytes(new Checkpoint(head.number(), head.hash(), Json.MAPPER.valueToTree(head.state()))),
                    0);
        } catch (Fault fault) {
            Logger.getLogger(Series.class.getName()).warning("No checkpoint was written. " + fault.getMessage());
        }
    }

    private Head<S> remember(Head<S> head) {
        return requireNonNull(
                latest.updateAndGet(known -> known != null && known.number() > head.number() ? known : head));
    }

    private Optional<byte[]> fetch(long number) {
        return bucket.read(name(number));
    }

    private String name(long number) {
        return prefix + "entries/" + padded(number);
    }

    private static String padded(long number) {
        return String.format(Locale.ROOT, "%012d.json", number);
    }

    private DamagedLog damaged(long number, String what) {
        return new DamagedLog("Log entry " + name(number) + " " + what
                + ". Restore the log's bucket, or start again under a new migration name.");
    }

    private DamagedLog tooNew(long number) {
        return new DamagedLog("Log entry " + name(number) + " was written by a later release. Upgrade Snowmelt.");
    }
}
