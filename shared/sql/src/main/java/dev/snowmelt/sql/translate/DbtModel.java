package dev.snowmelt.sql.translate;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.SqlException;
import dev.snowmelt.sql.tree.Position;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Translates the SQL of a dbt model, and keeps its Jinja. An expression passes through as a name, and a setting as a
 * comment. Each branch of an {@code if} is translated as a whole model, and the lines that all share are written once.
 */
final class DbtModel {
    static final String MARK = "JINJA_";

    private static final int MOST_BRANCHES = 64;
    private static final Pattern SIGN = Pattern.compile("\\{\\{-?\\s*(ref|source|config)\\s*\\(");
    private static final Pattern JINJA = Pattern.compile(
            "\\{\\{(?:[^}'\"]++|'[^']*+'|\"[^\"]*+\"|['\"]|}(?!}))*+(?:}}|\\z)|\\{%.*?(?:%}|\\z)|\\{#.*?(?:#}|\\z)",
            Pattern.DOTALL);
    /** An argument of a macro or a setting that is more than a name. */
    private static final Pattern SQL_ARGUMENT = Pattern.compile("[\\w)\\]]::?\\w|\\w\\(");

    private static final Pattern QUOTED = Pattern.compile("'[^']*+'|\"[^\"]*+\"");
    private static final Pattern AS_ALIAS = Pattern.compile("(?:FROM|JOIN) \\S+ AS JINJA_(\\d{1,8})_");
    private static final Pattern TAG = Pattern.compile("\\{%[-+]?\\s*(\\w+)");
    private static final Pattern KEPT = Pattern.compile("(?i)/\\*JINJA_(\\d+)_\\*/|JINJA_(\\d+)_");
    private static final Pattern PORTABLE = Pattern.compile(
            "(?s)\\{\\{-?\\s*(?:(?:ref|source|var|env_var)\\s*\\(|this\\b|dbt(?:_utils)?\\.|[\\w.]+\\s*-?}}).*");
    private static final Pattern SNOWFLAKE_SETTING = Pattern.compile(
            "transient|snowflake_\\w+|query_tag|secure|copy_grants|automatic_clustering|target_lag|dynamic_table|delete\\+insert|(?:pre|post)[-_]hook|incremental_predicates|['\"]append['\"]");

    private static final String COMPILE = "Translate what `dbt compile` makes of it, and carry that back.";

    private final Function<String, Translation> plain;
    private final List<String> kept = new ArrayList<>();
    private final Set<Finding> findings = new LinkedHashSet<>();
    private int branches;

    /** A piece of SQL, or one of the tags of an {@code if}. */
    private record Piece(String tag, String text) {}

    DbtModel(Function<String, Translation> plain) {
        this.plain = plain;
    }

    static boolean isOne(String text) {
        return text.contains("{{") && SIGN.matcher(text).find();
    }

    Translation translate(String model) {
        List<Piece> pieces = new ArrayList<>();
        int done = 0;
        int line = 1;
        for (Matcher found = JINJA.matcher(model); found.find(); done = found.end()) {
            pieces.add(new Piece("", model.substring(done, found.start())));
            line += breaks(model.substring(done, found.start())).length();
            Piece piece = piece(found.group(), line, found.start() - model.lastIndexOf('\n', found.start()));
            if (piece == null) {
                return Translation.of(model, List.copyOf(findings));
            }
            pieces.add(piece);
            line += breaks(found.group()).length();
        }
        pieces.add(new Piece("", model.substring(done)));
        try {
            String sql = String.join("\n", lines(pieces));
            if (AS_ALIAS.matcher(sql)
                    .results()
                    .anyMatch(alias -> original(alias).contains("("))) {
                findings.add(new Finding(
                        Finding.Severity.REFUSED,
                        1,
                        1,
                        "A macro after a table writes SQL, so the model is left as it was.",
                        COMPILE));
            }

            return Translation.of(
                    Translation.Status.of(List.copyOf(findings)) == Translation.Status.REFUSED ? model : restored(sql),
                    findings.stream()
                            .map(finding -> new Finding(
                                    finding.severity(),
                                    finding.line(),
                                    finding.column(),
                                    KEPT.matcher(finding.message()).replaceAll("{{ ... }}"),
                                    finding.advice()))
                            .toList());
        } catch (SqlException e) {
            return Translation.of(model, List.of(Advice.of(e)));
        }
    }

    /** The macro for a GROUP BY writes its own keywords. */
    private String restored(String sql) {
        return KEPT.matcher(sql)
                .replaceAll(mark -> Matcher.quoteReplacement(original(mark)))
                .replaceAll("GROUP BY (?=\\{\\{-?\\s*dbt_utils\\.group_by)", "");
    }

    private String original(MatchResult mark) {
        String number = mark.group(mark.group(1) != null ? 1 : 2);
        return number.length() < 9 && Integer.parseInt(number) < kept.size()
                ? kept.get(Integer.parseInt(number))
                : mark.group();
    }

    /** Null for Jinja that writes SQL of its own, so that the model cannot be read without running it. */
    private @Nullable Piece piece(String jinja, int line, int column) {
        Matcher tag = TAG.matcher(jinja);
        String word = tag.lookingAt() ? tag.group(1) : "";
        if (word.matches("if|elif|else|endif")) {
            return new Piece(word, jinja);
        }
        boolean setting = jinja.matches("(?s)\\{\\{-?\\s*config\\s*\\(.*");
        if (!word.isEmpty() && !word.matches("do|(end)?snapshot") && !(word.equals("set") && jinja.contains("="))) {
            findings.add(new Finding(
                    Finding.Severity.REFUSED,
                    line,
                    column,
                    "Its {% " + word + " %} writes SQL, so it is left as it was.",
                    COMPILE));
            return null;
        }
        Matcher own = SNOWFLAKE_SETTING.matcher(jinja);
        if (setting && own.find()) {
            findings.add(new Finding(
                    Finding.Severity.REVIEW,
                    line,
                    column,
                    "Its config has " + own.group() + ", which is Snowflake's or holds its SQL.",
                    "See dbt-bigquery's configs."));
        }
        boolean silent = setting || !jinja.startsWith("{{");
        if (!silent && !PORTABLE.matcher(jinja).matches()) {
            findings.add(new Finding(
                    Finding.Severity.REVIEW,
                    line,
                    column,
                    "This macro may write Snowflake's SQL.",
                    "Translate the macro, or give it a bigquery__ form."));
        }
        if (jinja.startsWith("{{")
                && QUOTED.matcher(jinja)
                        .results()
                        .anyMatch(text -> SQL_ARGUMENT.matcher(text.group()).find())) {
            findings.add(new Finding(
                    Finding.Severity.REVIEW,
                    line,
                    column,
                    "An argument here seems to be SQL, and is left as it was.",
                    "Translate it by hand."));
        }
        kept.add(jinja);
        if (jinja.matches("(?s)\\{\\{-?\\s*dbt_utils\\.group_by\\s*\\(.*")) {
            return new Piece("", "GROUP BY " + MARK + (kept.size() - 1) + "_" + breaks(jinja));
        }
        String name = MARK + (kept.size() - 1) + "_";
        return new Piece("", (silent ? "/*" + name + "*/" : name) + breaks(jinja));
    }

    /** What takes a text's place has its line breaks, so that findings keep their lines. */
    private static String breaks(String text) {
        return "\n".repeat((int) text.chars().filter(next -> next == '\n').count());
    }

    private List<String> lines(List<Piece> pieces) {
        int start = IntStream.range(0, pieces.size())
                .filter(place -> !pieces.get(place).tag().isEmpty())
                .findFirst()
                .orElse(-1);
        if (++branches > MOST_BRANCHES) {
            throw new SqlException(
                    Position.START,
                    "its {% if %} blocks make more than " + MOST_BRANCHES
                            + " different models; translate what `dbt compile` makes of it");
        }
        if (start < 0) {
            Translation translation =
                    plain.apply(pieces.stream().map(Piece::text).collect(joining()));
            findings.addAll(translation.findings());
            return translation
                    .sql()
                    .lines()
                    .filter(line -> !line.startsWith("-- REVIEW"))
                    .toList();
        }
        List<Integer> tags = tagsOfBlock(pieces, start);
        List<List<String>> versions = new ArrayList<>();
        for (int branch = 0; branch < tags.size() - 1; branch++) {
            versions.add(lines(only(pieces, tags, branch)));
        }
        boolean hasElse = pieces.get(tags.get(tags.size() - 2)).tag().equals("else");
        if (!hasElse) {
            versions.add(lines(only(pieces, tags, tags.size() - 1)));
        }
        return merged(
                versions,
                tags.stream()
                        .map(place ->
                                pieces.get(place).text().replace("{%-", "{%").replace("-%}", "%}"))
                        .toList(),
                hasElse);
    }

    private static List<Integer> tagsOfBlock(List<Piece> pieces, int start) {
        List<Integer> tags = new ArrayList<>();
        int depth = 0;
        for (int place = start; place < pieces.size() && pieces.get(start).tag().equals("if"); place++) {
            String tag = pieces.get(place).tag();
            depth += tag.equals("if") ? 1 : 0;
            if (depth == 1 && !tag.isEmpty()) {
                tags.add(place);
            }
            depth -= tag.equals("endif") ? 1 : 0;
            if (depth == 0) {
                return tags;
            }
        }
        throw new SqlException(Position.START, "its {% if %} and {% endif %} do not pair up");
    }

    private static List<Piece> only(List<Piece> pieces, List<Integer> tags, int branch) {
        return IntStream.range(0, pieces.size())
                .mapToObj(place -> place < tags.get(0)
                                || place > tags.get(tags.size() - 1)
                                || (branch + 1 < tags.size()
                                        && place > tags.get(branch)
                                        && place < tags.get(branch + 1))
                        ? pieces.get(place)
                        : new Piece("", breaks(pieces.get(place).text())))
                .toList();
    }

    private static List<String> merged(List<List<String>> versions, List<String> tags, boolean hasElse) {
        int before = shared(versions, false, Integer.MAX_VALUE);
        int after = shared(
                versions, true, versions.stream().mapToInt(List::size).min().orElseThrow() - before);
        List<String> first = versions.get(0);
        List<String> lines = new ArrayList<>(first.subList(0, before));
        for (int branch = 0; branch < versions.size(); branch++) {
            List<String> own =
                    versions.get(branch).subList(before, versions.get(branch).size() - after);
            if (hasElse || branch < versions.size() - 1) {
                lines.add(tags.get(branch));
            } else if (!own.isEmpty()) {
                lines.add("{% else %}");
            }
            lines.addAll(own);
        }
        lines.add(tags.get(tags.size() - 1));
        lines.addAll(first.subList(first.size() - after, first.size()));
        return lines;
    }

    /** How many lines all start, or end, with. It never ends inside a block that was put back before. */
    private static int shared(List<List<String>> versions, boolean fromEnd, int most) {
        int whole = 0;
        int open = 0;
        for (int count = 0; count < most; count++) {
            int place = count;
            Set<String> lines = versions.stream()
                    .map(version ->
                            place < version.size() ? version.get(fromEnd ? version.size() - 1 - place : place) : "\n")
                    .collect(Collectors.toSet());
            if (lines.size() > 1 || lines.contains("\n")) {
                break;
            }
            Matcher tag = TAG.matcher(lines.iterator().next());
            open += !tag.lookingAt()
                    ? 0
                    : tag.group(1).equals("if") ? 1 : tag.group(1).equals("endif") ? -1 : 0;
            whole = open == 0 ? count + 1 : whole;
        }
        return whole;
    }
}
