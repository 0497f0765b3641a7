package dev.snowmelt.snowflake;

import dev.snowmelt.contracts.config.SnowflakeSettings;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.ports.Console;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One Snowflake session for a person's statements. */
public final class SnowflakeConsole implements Console {
    private final Connection connection;

    public SnowflakeConsole(SnowflakeSettings settings, String role, String schema) {
        connection = new Connector(settings).forPerson(role, schema);
    }

    @Override
    public void run(String sql, Output output) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<String> names = new ArrayList<>();
            List<String> types = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                names.add(result.getMetaData().getColumnLabel(i));
                types.add(result.getMetaData().getColumnTypeName(i));
            }
            output.columns(names);
            output.types(types);
            while (result.next()) {
                List<@Nullable String> values = new ArrayList<>();
                for (int i = 1; i <= names.size(); i++) {
                    values.add(result.getString(i));
                }
                output.row(values);
            }
        } catch (SQLException e) {
            Fault fault = Faults.of(e);
            throw fault.hasEnded()
                    ? new Rejected(String.format(Locale.ROOT, "%06d: %s", e.getErrorCode(), e.getMessage()))
                    : fault;
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw Faults.of(e);
        }
    }
}
