package dev.snowmelt.operator.view;

import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/** CSV in which no cell is a formula. */
public final class Spreadsheet {
    /** Where a cell starts with a sign. Some locales also start a cell at a semicolon. */
    private static final Pattern FORMULA = Pattern.compile("(?:^|(?<=[;\\t\\n]))(?=\\s{0,99}+[=+@-])");

    private static final CharMatcher SIGNS = CharMatcher.anyOf("=+@-").precomputed();

    private Spreadsheet() {}

    /** The byte order mark tells Excel that it is UTF-8. */
    public static String csv(List<List<String>> rows) {
        StringWriter text = new StringWriter().append('\uFEFF');
        try (CsvWriter csv =
                CsvWriter.builder().quoteStrategy(QuoteStrategies.ALWAYS).build(text)) {
            rows.forEach(row -> csv.writeRecord(row.stream()
                    .map(cell ->
                            SIGNS.matchesAnyOf(cell) ? FORMULA.matcher(cell).replaceAll("'") : cell)
                    .toList()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
