package dev.snowmelt.model;

import static java.util.stream.Collectors.joining;

import com.google.common.html.HtmlEscapers;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A document for people, as Markdown or as HTML. All of its text stays text in both. */
public record Page(String title, List<Section> sections) {
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*\\[\\]|~]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])");

    /** @param table with its header first; it is left out if that is all it has */
    public record Section(String heading, String text, List<List<String>> table) {}

    public String markdown() {
        StringBuilder page = new StringBuilder("# " + inMarkdown(title) + "\n");
        for (Section section : sections) {
            page.append("\n## " + inMarkdown(section.heading()) + "\n");
            if (!section.text().isEmpty()) {
                page.append("\n" + inMarkdown(section.text()) + "\n");
            }
            for (int i = 0; section.table().size() > 1 && i < section.table().size(); i++) {
                List<String> row = section.table().get(i);
                String line = row.stream().map(Page::inMarkdown).collect(joining(" | ", "| ", " |\n"));
                page.append(i > 0 ? line : "\n" + line + "|---".repeat(row.size()) + "|\n");
            }
        }
        return page.toString();
    }

    public String html() {
        return html(Map.of());
    }

    /** @param figures HTML to put below the sections of these headings */
    public String html(Map<String, String> figures) {
        return """
                <!doctype html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width">
                <title>%1$s</title>
                <style>
                body { font: 15px/1.4 system-ui, sans-serif; margin: 2em; max-width: 75em }
                table { border-collapse: collapse }
                th, td { text-align: left; vertical-align: top; padding: .3em 1.2em .3em 0; border-bottom: 1px solid #ccc }
                </style>
                <h1>%1$s</h1>
                %2$s</html>
                """.formatted(
                        inHtml(title),
                        sections.stream()
                                .map(section -> html(section) + figures.getOrDefault(section.heading(), ""))
                                .collect(joining()));
    }

    private static String html(Section section) {
        List<List<String>> table = section.table();
        return element("h2", section.heading()) + "\n"
                + (section.text().isEmpty() ? "" : element("p", section.text()) + "\n")
                + (table.size() < 2
                        ? ""
                        : IntStream.range(0, table.size())
                                .mapToObj(i -> table.get(i).stream()
                                        .map(cell -> element(i == 0 ? "th" : "td", cell))
                                        .collect(joining("", "<tr>", "</tr>\n")))
                                .collect(joining("", "<table>\n", "</table>\n")));
    }

    private static String element(String tag, String text) {
        return "<" + tag + ">" + inHtml(text) + "</" + tag + ">";
    }

    private static String inHtml(String text) {
        return HtmlEscapers.htmlEscaper().escape(text);
    }

    /** Entities, since chat rooms take a backslash before an angle bracket as two characters and still obey it. */
    private static String inMarkdown(String text) {
        return MARKUP.matcher(text.replaceAll("[\\p{Cc}\\u2028\\u2029]+", " "))
                .replaceAll("\\\\$0")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
