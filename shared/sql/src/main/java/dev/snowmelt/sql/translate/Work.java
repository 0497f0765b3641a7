package dev.snowmelt.sql.translate;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.sql.SqlException;
import dev.snowmelt.sql.tree.Comment;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the translation of one script has found so far, and the translators that share it. */
final class Work {
    /** BigQuery's own limit on a query. It also stops a text that doubles at each level of nesting. */
    private static final int LONGEST_SQL = 1_024_000;

    private static final int DEEPEST = 250;
    private static final Pattern ILLEGAL = Pattern.compile("[!\"$()*,./;?@\\[\\\\\\]^`{}~]");
    private static final Set<String> OWN_SCHEMAS = Set.of(
            "INFORMATION_SCHEMA", "ACCOUNT_USAGE", "ORGANIZATION_USAGE", "READER_ACCOUNT_USAGE", "DATA_SHARING_USAGE");

    final Catalog catalog;
    final Casts casts = new Casts(this);
    final Expressions expressions = new Expressions(this);
    final Queries queries = new Queries(this);
    final Variables variables = new Variables(this);
    final List<Comment> comments = new ArrayList<>();
    final List<Finding> findings = new ArrayList<>();
    final Set<Name> reads = new LinkedHashSet<>();
    final Set<Name> writes = new LinkedHashSet<>();

    /** Where a finding is placed. */
    Position at = Position.START;

    /** Rises with each aggregate or window function. */
    int aggregates;

    /** That of the last USE. */
    List<String> schema = List.of();

    /** Inside a view or a routine: its schema, in which BigQuery would not look by itself. */
    @Nullable
    List<String> home;

    private final UnaryOperator<List<String>> naming;
    private int depth;
    private int names;

    Work(Catalog catalog, UnaryOperator<List<String>> naming) {
        this.catalog = catalog;
        this.naming = naming;
    }

    void assume(String message, String advice) {
        if (findings.stream().noneMatch(finding -> finding.message().equals(message))) {
            findings.add(new Finding(Finding.Severity.ASSUMED, at.line(), at.column(), message, advice));
        }
    }

    void assumeZone() {
        assume(
                "It depends on the session's time zone, which is UTC in BigQuery unless set.",
                "Give the BigQuery project the default_time_zone that is the Snowflake account's TIMEZONE.");
    }

    /** Gives what stands in the place of an expression that is not translated: it fails when it runs. */
    Sql review(String message, String advice) {
        findings.add(new Finding(Finding.Severity.REVIEW, at.line(), at.column(), message, advice));
        return Sql.atom("ERROR('Review line " + at.line() + " of the Snowflake SQL')", Type.UNKNOWN);
    }

    void enter() {
        if (++depth > DEEPEST) {
            throw new SqlException(at, "this is nested too deeply; split it into several statements or views");
        }
    }

    void leave(String text) {
        depth--;
        checkLength(text);
    }

    void checkLength(String text) {
        if (text.length() > LONGEST_SQL) {
            throw new SqlException(
                    at, "its translation is longer than the million characters that BigQuery takes; split it");
        }
    }

    void beginStatement() {
        depth = 0;
        queries.beginStatement();
        home = null;
        findings.clear();
        reads.clear();
        writes.clear();
    }

    /** Starts a line, so that the comments near it can be put back. */
    String mark(Position place) {
        return comments.isEmpty() ? "" : Comments.mark(place.line());
    }

    String fresh(String stem) {
        return stem + "_" + ++names;
    }

    String column(String name) {
        if (name.equals("METADATA$ACTION")) {
            return "METADATA_ACTION";
        }
        if (!Spelling.isPlain(name) && (name.isEmpty() || ILLEGAL.matcher(name).find())) {
            review(
                    "BigQuery cannot have a column named " + Secrets.hide(name) + ".",
                    "Rename it, here and wherever it is read.");
        }
        return Spelling.name(name);
    }

    /** The name of a table, a view or a routine. */
    String object(Name name) {
        List<String> parts = name.parts();
        if (parts.size() > 1 && OWN_SCHEMAS.contains(parts.get(parts.size() - 2))) {
            at = name.at();
            review(
                    name + " describes the Snowflake account.",
                    "Read BigQuery's INFORMATION_SCHEMA, whose views and columns differ.");
        }
        if (catalog.table(name) instanceof Catalog.Table table && table.temporary()) {
            return Spelling.name(name.last());
        }
        List<String> around = home == null || home.isEmpty() ? schema : home;
        if (parts.size() == 1 && !around.isEmpty()) {
            parts = new ArrayList<>(around);
            parts.add(name.last());
        } else if (home != null && naming.apply(parts).size() == 1) {
            at = name.at();
            assume(
                    "A view or a routine in BigQuery must name each table's dataset.",
                    "Put a USE SCHEMA before it, or give its own name a schema.");
        }
        StringJoiner text = new StringJoiner(".");
        naming.apply(parts).forEach(part -> text.add(Spelling.name(part)));
        return text.toString();
    }

    String dataset(List<String> parts) {
        List<String> table =
                naming.apply(Stream.concat(parts.stream(), Stream.of("")).toList());
        return table.subList(0, table.size() - 1).stream().map(Spelling::name).collect(joining("."));
    }
}
