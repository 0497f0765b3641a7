package dev.snowmelt.model.state;

import java.util.Map;

/** The BigQuery bytes that one run's statements may be billed, each set aside before the statement is sent. */
public record Spending(Map<String, Long> reserved) {
    public static final Spending NONE = new Spending(Map.of());

    /** The entries of a run's series. Only a run with a cap has one. */
    public sealed interface Item extends Entry<Spending> {}

    public record BytesReserved(String statement, long bytes) implements Item {
        @Override
        public Spending applyTo(Spending state, Stamp stamp) {
            return new Spending(Immutable.with(state.reserved, statement, bytes));
        }
    }

    public long total() {
        return reserved.values().stream().mapToLong(Long::longValue).sum();
    }
}
