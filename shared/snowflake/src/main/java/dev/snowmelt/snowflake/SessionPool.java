package dev.snowmelt.snowflake;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Logger;

/** One role's idle sessions, kept between the runs of handlers. */
final class SessionPool {
    private static final long LONGEST_LIFE_NANOS = Duration.ofMinutes(10).toNanos();

    /** A step that needs one new session must not wait for dozens of old ones to log out. */
    private static final ExecutorService LOGOUTS = Executors.newFixedThreadPool(
            4,
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("logout-%d")
                    .build());

    private final Connector connector;
    private final String role;
    private final Queue<Session> idle = new ConcurrentLinkedQueue<>();

    /** A connection, used by one thread at a time, as Snowflake advises. */
    static final class Session {
        final Connection connection;
        final long openedNanos;

        /** The asynchronous statement that it started last. */
        String started = "";

        /** Whether the statement that it waited for last was its own, and committed. */
        boolean sawCommit;

        private Session(long openedNanos, Connection connection) {
            this.openedNanos = openedNanos;
            this.connection = connection;
        }

        /** The driver does not log out while a statement that it started is running. */
        void close() {
            try {
                connection.close();
            } catch (SQLException e) {
                Logger.getLogger(SessionPool.class.getName()).fine("A session is left to expire. " + Faults.of(e));
            }
        }
    }

    SessionPool(Connector connector, String role) {
        this.connector = connector;
        this.role = role;
    }

    /** A session that logged in after this moment. */
    Session take(long notBeforeNanos) {
        for (Session session = idle.poll(); session != null; session = idle.poll()) {
            if (session.openedNanos - notBeforeNanos >= 0
                    && System.nanoTime() - session.openedNanos < LONGEST_LIFE_NANOS) {
                return session;
            }
            LOGOUTS.execute(session::close);
        }
        return open();
    }

    Session open() {
        return new Session(System.nanoTime(), connector.forService(role));
    }

    void giveBack(Session session) {
        idle.add(session);
    }
}
