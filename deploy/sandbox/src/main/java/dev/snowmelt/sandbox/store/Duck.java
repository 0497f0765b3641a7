package dev.snowmelt.sandbox.store;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBFunctions;
import org.jspecify.annotations.Nullable;

/** The DuckDB database. It downloads no extension. */
public final class Duck implements AutoCloseable {
    private static final Pattern NOISE = Pattern.compile("^(.*?Error: )+(\\S+(Exception|Failure): )?");

    private final DuckDBConnection root;

    /** One connection's statements. */
    public static final class Work {
        private final Connection connection;

        private Work(Connection connection) {
            this.connection = connection;
        }

        /** The number of rows changed. */
        public long run(String sql) {
            try (Statement statement = connection.createStatement()) {
                return statement.executeLargeUpdate(sql);
            } catch (SQLException e) {
                throw failure(e, sql);
            }
        }

        public List<List<@Nullable String>> rows(String sql) {
            try (Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                List<List<@Nullable String>> rows = new ArrayList<>();
                int width = result.getMetaData().getColumnCount();
                while (result.next()) {
                    List<@Nullable String> row = new ArrayList<>(width);
                    for (int i = 1; i <= width; i++) {
                        row.add(result.getString(i));
                    }
                    rows.add(row);
                }
                return rows;
            } catch (SQLException e) {
                throw failure(e, sql);
            }
        }

        public long number(String sql) {
            return Long.parseLong(requireNonNullElse(rows(sql).get(0).get(0), "0"));
        }
    }

    public Duck(Path file) throws IOException {
        Properties settings = new Properties();
        settings.put("autoinstall_known_extensions", "false");
        settings.put("autoload_known_extensions", "false");
        settings.put("max_expression_depth", "20000");
        try {
            root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:" + file, settings);
        } catch (SQLException e) {
            throw new IOException("Cannot open " + file + ": " + e.getMessage(), e);
        }
        run("SET GLOBAL TimeZone = 'UTC'");
    }

    public static String text(String text) {
        return ("'" + text.replace("'", "''") + "'")
                .replace("\0", "' || chr(0) || '")
                .transform(sql -> text.indexOf(0) < 0 ? sql : "(" + sql + ")");
    }

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public void define(String name, Function<String, @Nullable String> function) {
        try (var builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(name)
                    .withParameter(String.class)
                    .withReturnType(String.class)
                    .withFunction((@Nullable String text) -> text == null ? null : function.apply(text))
                    .register(root);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public void define(String name, BiFunction<String, String, @Nullable String> function) {
        try (var builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(name)
                    .withParameters(String.class, String.class)
                    .withReturnType(String.class)
                    .withFunction((@Nullable String first, @Nullable String second) ->
                            first == null || second == null ? null : function.apply(first, second))
                    .register(root);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public void run(String sql) {
        var unused = with(work -> work.run(sql));
    }

    public List<List<@Nullable String>> rows(String sql) {
        return with(work -> work.rows(sql));
    }

    /** Creates a table of texts, c0, c1 and so on, from rows that are pushed to it. */
    public void fill(String table, int width, Consumer<Consumer<List<@Nullable String>>> rows) {
        run("CREATE TABLE " + table
                + IntStream.range(0, width).mapToObj(i -> "c" + i + " VARCHAR").collect(joining(", ", " (", ")")));
        try (DuckDBConnection connection = root.duplicate();
                DuckDBAppender appender = connection.createAppender(table)) {
            rows.accept(row -> {
                try {
                    appender.beginRow();
                    for (String text : row) {
                        appender.append(text);
                    }
                    appender.endRow();
                } catch (SQLException e) {
                    throw failure(e, table);
                }
            });
        } catch (SQLException e) {
            throw failure(e, table);
        }
    }

    /** All of the work, or none of it. */
    public <T> T transaction(Function<Work, T> body) {
        return with(work -> {
            work.run("BEGIN");
            T result = body.apply(work);
            work.run("COMMIT");
            return result;
        });
    }

    private <T> T with(Function<Work, T> body) {
        try (Connection connection = root.duplicate()) {
            return body.apply(new Work(connection));
        } catch (SQLException e) {
            throw failure(e, "");
        }
    }

    private static Failure failure(SQLException e, String sql) {
        Logger.getLogger(Duck.class.getName())
                .fine(() -> String.valueOf(e.getMessage()).lines().limit(2).collect(joining(" ")) + "\n" + sql);
        String first = String.valueOf(e.getMessage())
                .lines()
                .filter(line -> !line.contains("unsuccessful or closed pending"))
                .findFirst()
                .orElse("");
        boolean aboutData = Stream.of("Conversion Error", "Invalid Input Error", "Out of Range Error")
                .anyMatch(first::contains);
        String problem = NOISE.matcher(first).replaceFirst("");
        return new Failure(
                aboutData ? Failure.Kind.DATA : Failure.Kind.INVALID,
                problem.contains("DECIMAL(38") ? problem + " The sandbox holds 38 digits." : problem);
    }

    @Override
    public void close() throws IOException {
        try {
            root.close();
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
