package dev.snowmelt.model.ports;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a person's own statements. Unlike the services' calls, it shows rows and the engine's error texts. */
public interface Console extends AutoCloseable {
    /** Receives one statement's result as it is read. */
    interface Output {
        void columns(List<String> names);

        /** Snowflake's names for the columns' types. BigQuery's are not told. */
        default void types(List<String> names) {}

        void row(List<@Nullable String> values);
    }

    /** The warehouse rejected the statement. */
    final class Rejected extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Rejected(String message) {
            super(message);
        }
    }

    void run(String sql, Output output);

    @Override
    void close();
}
