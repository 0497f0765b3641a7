package dev.snowmelt.sql.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Variables and parameters. They get a prefix, since BigQuery prefers a column of the same name. */
final class Variables {
    private final Work work;
    private final Set<String> taken = new HashSet<>();
    private Map<String, Sql> visible = new HashMap<>();
    private Map<String, Sql> parameters = Map.of();
    private List<String> declarations = new ArrayList<>();

    Variables(Work work) {
        this.work = work;
    }

    /** A function's parameter, which Snowflake prefers to a column. */
    @Nullable
    Sql parameter(String name) {
        return parameters.get(name);
    }

    @Nullable
    Sql find(String name) {
        Sql variable = visible.get(name);
        return variable != null
                ? variable
                : switch (name) {
                    case "SQLROWCOUNT" -> Sql.atom("@@row_count", Type.INT);
                    case "SQLERRM" -> Sql.atom("@@error.message", Type.TEXT);
                    case "SQLCODE", "SQLSTATE", "SQLID", "SQLFOUND", "SQLNOTFOUND" ->
                        work.review(name + " has no counterpart.", "Use @@error.message or @@row_count.");
                    default -> null;
                };
    }

    /** One that the script does not set becomes a query parameter. */
    Sql bound(String written) {
        Sql known = written.equals("?") ? null : find(written.startsWith(":") ? written.substring(1) : written);
        if (known != null) {
            return known;
        }
        if (work.home != null) {
            return work.review(
                    written + " is set outside, which a view or a routine in BigQuery cannot see.",
                    "Make it a parameter of a table function, or write its value.");
        }
        work.assume(written + " has become a query parameter.", "Give its value when the statement is run.");
        return Sql.atom(written.equals("?") ? "?" : "@" + Spelling.name(written.substring(1)), Type.UNKNOWN);
    }

    /** BigQuery lets no name hide another, so each gets one of its own. */
    Sql introduce(String name, Type type) {
        String stem = "var_" + name.replaceFirst("^\\$", "").replaceAll("\\W", "_");
        Sql variable = Sql.atom(taken.add(stem.toUpperCase(Locale.ROOT)) ? stem : work.fresh(stem), type);
        visible.put(name, variable);
        return variable;
    }

    /** BigQuery takes declarations only at the start of a block, and its handlers see only those outside theirs. */
    Sql declare(String name, Type type) {
        Sql variable = introduce(name, type);
        declarations.add("DECLARE " + variable + " " + type.sql() + ";\n");
        return variable;
    }

    /** What the statements introduce is not seen after them. */
    String within(Supplier<String> statements) {
        Map<String, Sql> before = visible;
        visible = new HashMap<>(before);
        try {
            return statements.get();
        } finally {
            visible = before;
        }
    }

    /** The statements, after all that they declare. */
    String declaring(Supplier<String> statements) {
        List<String> before = declarations;
        declarations = new ArrayList<>();
        try {
            String body = statements.get();
            return declarations.isEmpty() ? body : String.join("", declarations) + "\n" + body;
        } finally {
            declarations = before;
        }
    }

    /** A routine sees nothing of the script around it. */
    String inRoutine(Map<String, Sql> given, boolean function, Supplier<String> body) {
        return within(() -> {
            visible.clear();
            visible.putAll(given);
            parameters = function ? given : Map.of();
            try {
                return body.get();
            } finally {
                parameters = Map.of();
            }
        });
    }
}
