package dev.snowmelt.snowflake;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.ports.Console;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What an inventory asks of an account. Only the usage views need a warehouse. */
public record Survey(Console console) {

    /** A row, by its columns' names in lower case. NULL is the empty text. */
    public record Fact(Map<String, String> values) {
        public String text(String column) {
            return values.getOrDefault(column, "");
        }

        public double number(String column) {
            return text(column).isEmpty() ? 0 : Double.parseDouble(text(column));
        }
    }

    public List<String> schemas(String database) {
        return paged("SHOW SCHEMAS IN DATABASE " + Quote.name(database)).stream()
                .map(row -> row.text("name"))
                .filter(name -> !name.equals("INFORMATION_SCHEMA"))
                .toList();
    }

    /** The CREATE statement of everything in a schema but its stages. */
    public String definitions(String database, String schema) {
        return facts("SELECT GET_DDL('SCHEMA', " + Quote.text(Quote.name(database, schema)) + ", TRUE) AS text")
                .get(0)
                .text("text");
    }

    /** @param objects such as DYNAMIC TABLES */
    public List<Fact> listing(String objects, String database, String schema) {
        String command = "SHOW " + objects + " IN SCHEMA " + Quote.name(database, schema);
        if (!objects.equals("STAGES")) {
            return paged(command);
        }
        List<Fact> all = facts(command);
        if (all.size() >= Sessions.PAGE_ROWS) {
            throw new Console.Rejected(command + " has more than the 10,000 rows that Snowflake lists.");
        }
        return all;
    }

    /** Each column's type, in order. Empty if the role sees no such table or view. */
    public Map<String, String> columns(TableName table) {
        Map<String, String> columns = new LinkedHashMap<>();
        try {
            facts("DESCRIBE TABLE " + Quote.table(table))
                    .forEach(row -> columns.put(row.text("name"), row.text("type")));
        } catch (Console.Rejected unknown) {
            // The translation says what it assumes without them.
        }
        return columns;
    }

    public List<Fact> grants() {
        return facts("""
                SELECT GRANTEE_NAME, PRIVILEGE, GRANTED_ON, TABLE_CATALOG, TABLE_SCHEMA, NAME
                FROM SNOWFLAKE.ACCOUNT_USAGE.GRANTS_TO_ROLES
                WHERE DELETED_ON IS NULL""");
    }

    /** @param column one of ACCESS_HISTORY's arrays of objects */
    public List<Fact> access(String column, int days) {
        return facts("""
                SELECT REPLACE(o.VALUE:objectName::VARCHAR, '"', '') AS name, a.USER_NAME, TO_VARCHAR(MAX(a.QUERY_START_TIME), 'YYYY-MM-DD') AS last_on
                FROM SNOWFLAKE.ACCOUNT_USAGE.QUERY_HISTORY AS q
                JOIN SNOWFLAKE.ACCOUNT_USAGE.ACCESS_HISTORY AS a ON a.QUERY_ID = q.QUERY_ID,
                  LATERAL FLATTEN(INPUT => a.%1$s) AS o
                WHERE q.START_TIME > %2$s AND a.QUERY_START_TIME > %2$s AND COALESCE(q.QUERY_TAG, '') <> 'snowmelt'
                GROUP BY 1, 2""".formatted(column, since(days)));
    }

    /** One row for each hour in which a warehouse ran. */
    public List<Fact> hourlyCredits(int days) {
        return facts("""
                SELECT SUM(CREDITS_USED_COMPUTE) AS credits, DATEDIFF(HOUR, START_TIME, CURRENT_TIMESTAMP()) AS hours_ago
                FROM SNOWFLAKE.ACCOUNT_USAGE.WAREHOUSE_METERING_HISTORY
                WHERE START_TIME > %s
                GROUP BY 2""".formatted(since(days)));
    }

    public Fact scans(int days) {
        return facts("""
                SELECT COUNT(*) AS queries, SUM(BYTES_SCANNED) AS bytes
                FROM SNOWFLAKE.ACCOUNT_USAGE.QUERY_HISTORY
                WHERE START_TIME > %s AND BYTES_SCANNED > 0 AND COALESCE(QUERY_TAG, '') <> 'snowmelt'""".formatted(since(days))).get(0);
    }

    /** A clone is in the group of the table that it was cloned from. */
    public List<Fact> storage() {
        return facts("""
                SELECT TABLE_CATALOG, TABLE_SCHEMA, TABLE_NAME, ID, CLONE_GROUP_ID, ACTIVE_BYTES,
                  TIME_TRAVEL_BYTES + FAILSAFE_BYTES + RETAINED_FOR_CLONE_BYTES AS retained_bytes
                FROM SNOWFLAKE.ACCOUNT_USAGE.TABLE_STORAGE_METRICS
                WHERE NOT DELETED""");
    }

    private static String since(int days) {
        return "DATEADD(DAY, -" + days + ", CURRENT_TIMESTAMP())";
    }

    private List<Fact> paged(String command) {
        return Sessions.paged(command, this::facts, row -> row.text("name"));
    }

    private List<Fact> facts(String sql) {
        List<String> names = new ArrayList<>();
        List<Fact> facts = new ArrayList<>();
        console.run(sql, new Console.Output() {
            @Override
            public void columns(List<String> given) {
                given.forEach(name -> names.add(name.toLowerCase(Locale.ROOT)));
            }

            @Override
            public void row(List<@Nullable String> values) {
                facts.add(new Fact(IntStream.range(0, names.size())
                        .boxed()
                        .collect(Collectors.toMap(names::get, place -> requireNonNullElse(values.get(place), "")))));
            }
        });
        return facts;
    }
}
