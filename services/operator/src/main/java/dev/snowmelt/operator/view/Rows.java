package dev.snowmelt.operator.view;

import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.ports.Console;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement's result, as text. */
public record Rows(List<String> columns, List<List<@Nullable String>> rows) {
    private static final int MAX_ROWS = 1_000_000;

    public static Rows of(Console console, String sql) {
        Rows result = new Rows(new ArrayList<>(), new ArrayList<>());
        console.run(sql, new Console.Output() {
            @Override
            public void columns(List<String> names) {
                result.columns.addAll(names);
            }

            @Override
            public void row(List<@Nullable String> values) {
                if (result.rows.size() == MAX_ROWS) {
                    throw new Console.Rejected(
                            "The result has more than " + Words.count(MAX_ROWS) + " rows. Add a LIMIT.");
                }
                result.rows.add(values);
            }
        });
        return result;
    }
}
