package dev.snowmelt.operator.view;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.Json;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Results go to standard output, and progress to standard error. */
public record Terminal(PrintWriter out, PrintWriter err, boolean json, boolean interactive) {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n]]");

    /** Names and values are other people's text, and must not steer the terminal. */
    public static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(control -> String.format(
                        Locale.ROOT, "\\\\u%04x", (int) control.group().charAt(0)));
    }

    public static String seconds(long millis) {
        return String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }

    /** Prints the value under --json, and else lets {@code text} print. */
    public void result(Object value, Runnable text) {
        if (json) {
            out.println(Json.text(value));
        } else {
            text.run();
        }
        out.flush();
    }

    public void say(String line) {
        out.println(printable(line));
    }

    public void note(String line) {
        err.println(printable(line));
    }

    /** Aligned columns, with the first row as their header. */
    public void table(String indent, List<List<String>> rows) {
        List<List<String>> cells = rows.stream()
                .map(row -> row.stream()
                        .map(cell -> printable(cell).replace("\n", "\\n"))
                        .toList())
                .toList();
        int[] widths = new int[cells.get(0).size()];
        cells.forEach(row -> Arrays.setAll(
                widths, i -> Math.min(Math.max(widths[i], row.get(i).length()), 60)));
        for (List<String> row : cells) {
            out.println((indent
                            + IntStream.range(0, widths.length)
                                    .mapToObj(i -> row.get(i)
                                            + " "
                                                    .repeat(Math.max(
                                                            0,
                                                            widths[i]
                                                                    - row.get(i).length())))
                                    .collect(joining("  ")))
                    .stripTrailing());
        }
    }
}
