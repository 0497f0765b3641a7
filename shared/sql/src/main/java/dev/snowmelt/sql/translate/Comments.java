package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.tree.Comment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Puts a script's comments back. Each line of the output that starts a part of it is marked with its source line. */
final class Comments {
    private static final char OPEN = '\u0001';
    private static final char CLOSE = '\u0002';

    private Comments() {}

    static String mark(int line) {
        return OPEN + Integer.toString(line) + CLOSE;
    }

    static String place(String marked, List<Comment> comments) {
        if (comments.isEmpty()) {
            return marked;
        }
        List<String> lines = new ArrayList<>();
        TreeMap<Integer, Integer> first = new TreeMap<>();
        TreeMap<Integer, Integer> last = new TreeMap<>();
        for (String line : marked.split("\n", -1)) {
            StringBuilder clean = new StringBuilder();
            int done = 0;
            for (int open = line.indexOf(OPEN); open >= 0; open = line.indexOf(OPEN, done)) {
                clean.append(line, done, open);
                done = line.indexOf(CLOSE, open) + 1;
                int source = Integer.parseInt(line, open + 1, done - 1, 10);
                first.putIfAbsent(source, lines.size());
                last.put(source, lines.size());
            }
            lines.add(done == 0 ? line : clean.append(line, done, line.length()).toString());
        }
        Map<Integer, List<String>> before = new HashMap<>();
        Map<Integer, String> after = new HashMap<>();
        for (Comment comment : comments) {
            Map.Entry<Integer, Integer> own = comment.trailing() ? last.floorEntry(comment.line()) : null;
            if (own == null || after.putIfAbsent(own.getValue(), comment.text()) != null) {
                Map.Entry<Integer, Integer> next = first.ceilingEntry(comment.line());
                before.computeIfAbsent(next == null ? lines.size() : next.getValue(), key -> new ArrayList<>())
                        .add(comment.text());
            }
        }
        StringJoiner text = new StringJoiner("\n");
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            for (String comment : before.getOrDefault(i, List.of())) {
                text.add(line.substring(0, line.length() - line.stripLeading().length()) + comment);
            }
            text.add(after.containsKey(i) ? line + "  " + after.get(i) : line);
        }
        before.getOrDefault(lines.size(), List.of()).forEach(text::add);
        return text.toString();
    }
}
