package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.SqlException;
import dev.snowmelt.sql.SqlParser;
import dev.snowmelt.sql.tree.Position;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Translates scripts. It keeps nothing from one to the next, so threads can share it.
 *
 * @param naming gives the parts of an object's name in BigQuery, for those in Snowflake
 */
public record Translator(Catalog catalog, UnaryOperator<List<String>> naming) {
    public static final int LONGEST_SCRIPT = 50_000_000;

    /** The finding that every task has. */
    public static final String TASK_NEEDS_CALLER = "The task has become a procedure, which nothing calls yet.";

    public Translator() {
        this(new Catalog(), UnaryOperator.identity());
    }

    public Translation translate(String sql) {
        return DbtModel.isOne(sql) ? translateModel(sql) : translate(sql, false);
    }

    /** A dbt model, test or snapshot, whose Jinja is kept. */
    public Translation translateModel(String text) {
        return new DbtModel(sql -> translate(sql, true)).translate(text);
    }

    private Translation translate(String sql, boolean model) {
        try {
            if (sql.length() > LONGEST_SCRIPT) {
                throw new SqlException(
                        Position.START, "this has more than 50 million characters; split it into several files");
            }
            return new Scripts(new Work(new Catalog(catalog), naming))
                    .whole(SqlParser.lenient(sql, Position.START), model);
        } catch (SqlException e) {
            return Translation.of("", List.of(Advice.of(e)));
        }
    }
}
