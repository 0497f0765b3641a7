package dev.snowmelt.operator.inventory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.html.HtmlEscapers;
import dev.snowmelt.contracts.Words;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The report's figures, as SVG that needs no script and no other file. */
final class Drawings {
    private static final int MOST_DRAWN = 1_000;
    private static final int BOX = 230;
    private static final int COLUMN = 290;
    private static final int ROW = 30;
    private static final Map<Found.Route, String> COLOURS = Map.of(
            Found.Route.AUTOMATIC,
            "#d5efd9",
            Found.Route.MANUAL_SQL,
            "#fdebc0",
            Found.Route.CLOUD_RUN_REWRITE,
            "#f8cfcb");

    private record Place(int column, int row) {}

    private Drawings() {}

    static String burnDown(List<Inventory.Item> items, LocalDate today) {
        TreeMap<LocalDate, Long> finished = items.stream()
                .flatMap(item -> Stream.ofNullable(item.done()))
                .collect(Collectors.groupingBy(day -> day, TreeMap::new, Collectors.counting()));
        finished.putIfAbsent(today, 0L);
        LocalDate first = finished.firstKey().minusDays(1);
        long span = ChronoUnit.DAYS.between(first, finished.lastKey());
        StringBuilder line = new StringBuilder("M60 10");
        long done = 0;
        for (Map.Entry<LocalDate, Long> day : finished.entrySet()) {
            done += day.getValue();
            line.append(" H" + (60 + 600 * ChronoUnit.DAYS.between(first, day.getKey()) / span) + " V"
                    + (10 + 150 * done / Math.max(1, items.size())));
        }
        return """
                <svg role="img" aria-label="Objects left, by day" width="680" height="190" font-size="12">
                <path d="M60 10 V160 H660" fill="none" stroke="#999"/><path d="%s" fill="none" stroke="#1a5fb4" stroke-width="2"/>
                <text x="54" y="14" text-anchor="end">%s</text><text x="54" y="164" text-anchor="end">0</text>
                <text x="60" y="180">%s</text><text x="660" y="180" text-anchor="end">%s</text></svg>
                """.formatted(line, Words.count(items.size()), first, finished.lastKey());
    }

    static String dependencies(List<Inventory.Item> items) {
        TreeMap<Integer, List<Inventory.Item>> waves = items.stream()
                .filter(item -> !item.kind().equals("role"))
                .collect(Collectors.groupingBy(
                        item -> requireNonNullElse(item.wave(), Integer.MAX_VALUE), TreeMap::new, Collectors.toList()));
        return waves.entrySet().stream()
                .map(wave -> "<details" + (waves.size() <= 3 ? " open" : "") + "><summary>"
                        + (wave.getKey() == Integer.MAX_VALUE
                                ? "Unused, or shared by all waves"
                                : "Wave " + wave.getKey())
                        + ": "
                        + Words.count(wave.getValue().size(), "object")
                        + (wave.getValue().size() > MOST_DRAWN ? ", of which the first thousand are drawn" : "")
                        + "</summary><div style=\"overflow-x: auto\">"
                        + graph(wave.getValue().stream().limit(MOST_DRAWN).toList()) + "</div></details>\n")
                .collect(joining());
    }

    private static String graph(List<Inventory.Item> items) {
        Map<String, Set<String>> before = new LinkedHashMap<>();
        items.forEach(item -> before.put(item.name(), new LinkedHashSet<>(item.reads())));
        items.forEach(item -> item.writes()
                .forEach(
                        written -> before.getOrDefault(written, new HashSet<>()).add(item.name())));
        before.values().forEach(names -> names.retainAll(before.keySet()));
        Map<String, Place> places = new HashMap<>();
        Map<Integer, Integer> filled = new HashMap<>();
        Set<String> begun = new HashSet<>();
        before.keySet().forEach(name -> place(name, before, places, filled, begun));
        StringBuilder svg = new StringBuilder("<svg role=\"img\" aria-label=\"Dependencies\" font-size=\"12\" width=\""
                + filled.size() * COLUMN + "\" height=\"" + Collections.max(filled.values()) * ROW + "\">\n");
        before.forEach((name, sources) -> sources.forEach(
                source -> svg.append(arrow(requireNonNull(places.get(source)), requireNonNull(places.get(name))))));
        for (Inventory.Item item : items) {
            Place place = requireNonNull(places.get(item.name()));
            svg.append(
                    "<g transform=\"translate(%s %s)\"><title>%s</title><rect width=\"%s\" height=\"24\" rx=\"4\" fill=\"%s\"/><text x=\"6\" y=\"16\">%s</text></g>\n"
                            .formatted(
                                    place.column() * COLUMN,
                                    place.row() * ROW,
                                    text(item.name() + ": " + item.reason()),
                                    BOX,
                                    COLOURS.get(item.route()),
                                    text(Ascii.truncate(
                                            item.kind() + " " + item.name().replaceFirst("^\\w+\\.\\w+\\.", ""),
                                            31,
                                            "..."))));
        }
        return svg + "</svg>";
    }

    /** One column to the right of all that feeds it. A cycle is cut where it closes. */
    private static int place(
            String name,
            Map<String, Set<String>> before,
            Map<String, Place> places,
            Map<Integer, Integer> filled,
            Set<String> begun) {
        if (begun.add(name)) {
            int column = 0;
            for (String source : requireNonNull(before.get(name))) {
                column = Math.max(column, place(source, before, places, filled, begun) + 1);
            }
            places.put(name, new Place(column, filled.merge(column, 1, Integer::sum) - 1));
        }
        return places.getOrDefault(name, new Place(-1, 0)).column();
    }

    private static String arrow(Place from, Place to) {
        int start = from.column() * COLUMN + BOX;
        int end = to.column() * COLUMN;
        return "<path d=\"M%1$s %2$s C%5$s %2$s %6$s %4$s %3$s %4$s\" fill=\"none\" stroke=\"#888\"/>\n"
                .formatted(start, from.row() * ROW + 12, end, to.row() * ROW + 12, start + 30, end - 30);
    }

    private static String text(String text) {
        return HtmlEscapers.htmlEscaper().escape(text);
    }
}
