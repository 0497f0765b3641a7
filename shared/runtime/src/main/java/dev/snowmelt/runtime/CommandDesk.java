package dev.snowmelt.runtime;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.eventlog.Conflict;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.Service;
import dev.snowmelt.model.state.MigrationEntry;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.Order;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers each command once in the log, and as often as it comes with an event. */
public final class CommandDesk {
    /** The log remembers a command until it expires, so this bounds what it must remember. */
    private static final Duration LONGEST_LIFE = Duration.ofDays(1);

    private static final Duration CLOCK_SLACK = Duration.ofMinutes(10);

    private final Context context;

    /** A command cannot be carried out. The message gives the cause and the remedy. */
    public static final class Rejection extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final boolean fault;
        private final transient @Nullable Order order;

        public Rejection(String message) {
            this(message, false);
        }

        /** For a command that does nothing, and still overtakes those that were sent before it. */
        public Rejection(String message, Order order) {
            super(message);
            fault = false;
            this.order = order;
        }

        /** @param fault a warehouse failed, and the same command may succeed later */
        public Rejection(String message, boolean fault) {
            super(message);
            this.fault = fault;
            order = null;
        }
    }

    /** @param tables those that the command asks work of */
    public record Decision(List<TableName> tables, @Nullable Order order) {}

    public CommandDesk(Context context) {
        this.context = context;
    }

    /** The command in this event, if it is this service's to answer. */
    public static Optional<Payload.Command> commandFor(Service service, Event event) {
        return event.data() instanceof Payload.Command command && Service.answering(command.action()) == service
                ? Optional.of(command)
                : Optional.empty();
    }

    /**
     * @param decide accepts the command, or throws a {@link Rejection}. It is called
     *     again if the log moves meanwhile
     * @return whether the command is accepted
     */
    public boolean answer(String id, Payload.Command command, Function<MigrationState, Decision> decide) {
        Series<MigrationState, MigrationEntry> log = context.journal().migration();
        while (true) {
            Head<MigrationState> head = log.read();
            MigrationState.Answer answer = head.state().answers().get(id);
            if (answer != null) {
                String rejection = answer.rejection();
                context.publish(
                        rejection == null
                                ? new Payload.CommandAccepted(id, command.action())
                                : new Payload.CommandRejected(id, command.action(), rejection),
                        id);
                return rejection == null;
            }
            try {
                log.append(head, decision(id, command, () -> decide.apply(head.state())));
            } catch (Conflict e) {
                // Decided on a state that is no longer the latest.
            }
        }
    }

    private MigrationEntry decision(String id, Payload.Command command, Supplier<Decision> decide) {
        Instant now = context.clock().instant();
        Instant keepUntil = (command.expiresAt().isAfter(now) ? command.expiresAt() : now).plus(CLOCK_SLACK);
        try {
            if (!command.expiresAt().isAfter(now)) {
                throw new Rejection(
                        "The command expired at " + command.expiresAt() + ". Send a new one, with a new id.");
            }
            if (command.expiresAt().isAfter(now.plus(LONGEST_LIFE))) {
                throw new Rejection(
                        "The command's expires_at is more than a day ahead. Send a new one, with a new id.");
            }
            Decision decision = decide.get();
            return new MigrationEntry.CommandAccepted(
                    id,
                    command.action(),
                    keepUntil,
                    decision.tables(),
                    command.discardTargetWrites(),
                    command.full(),
                    command.maxBytesBilled(),
                    decision.order());
        } catch (Rejection | Refusal e) {
            return new MigrationEntry.CommandRejected(
                    id,
                    command.action(),
                    keepUntil,
                    requireNonNull(e.getMessage()),
                    e instanceof Rejection rejection && rejection.fault,
                    e instanceof Rejection rejection ? rejection.order : null);
        }
    }

    /** Leaves out the tables that a cutover keeps from this command. It is rejected if that leaves none. */
    public static Decision except(List<TableName> tables, MigrationState state, Predicate<Phase> kept) {
        List<TableName> free = tables.stream()
                .filter(table -> !kept.test(state.phaseOf(table)))
                .toList();
        if (free.isEmpty() && !tables.isEmpty()) {
            Phase phase = state.phaseOf(tables.get(0));
            throw new Rejection("The cutover is " + phase.label() + "."
                    + (phase == Phase.CLOSED
                            ? " Its tables are no longer followed."
                            : " Run `snowmelt cutover rollback --execute` first."));
        }
        return new Decision(free, null);
    }

    /** The tables that a command names, in a migration that has started. */
    public static List<TableName> tablesOf(Payload.Command command, MigrationState state) {
        return tablesOf(command, state, List.of());
    }

    public static List<TableName> tablesOf(Payload.Command command, MigrationState state, List<TableName> checks) {
        if (state.run() == null || (state.tables().isEmpty() && checks.isEmpty())) {
            throw new Rejection("The migration has no tables yet. Run `snowmelt start`.");
        }
        try {
            return state.select(command.tables(), checks);
        } catch (IllegalArgumentException e) {
            throw new Rejection(requireNonNull(e.getMessage()));
        }
    }
}
