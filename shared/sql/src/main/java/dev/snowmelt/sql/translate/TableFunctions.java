package dev.snowmelt.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Relation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** FLATTEN, generators and the user's own table functions. */
record TableFunctions(Work work, Scope scope) {
    /** Marks a column that has no counterpart. */
    private static final Sql LACKING = Sql.atom("NULL", Type.of(Type.Kind.OTHER));

    private static final String ELEMENTS = "SELECT AS STRUCT CAST(NULL AS STRING) AS KEY, _i AS INDEX, _e AS VALUE\n"
            + "FROM UNNEST(JSON_QUERY_ARRAY(%1$s)) AS _e WITH OFFSET AS _i";
    private static final String MEMBERS =
            "SELECT AS STRUCT _key AS KEY, CAST(NULL AS INT64) AS INDEX, %2$s[_key] AS VALUE\n"
                    + "FROM UNNEST(JSON_KEYS(%1$s, 1)) AS _k, UNNEST([IF(STARTS_WITH(_k, '\"'), JSON_VALUE(_k), _k)]) AS _key";

    static boolean keepsEmpty(Expr.Call call) {
        return call.function().toString().equals("FLATTEN") && isTrue(argument(call, "OUTER", 2));
    }

    private static @Nullable Expr argument(Expr.Call call, String name, int place) {
        for (Expr argument : call.arguments()) {
            if (argument instanceof Expr.Named named && named.name().equals(name)) {
                return named.value();
            }
        }
        return place < call.arguments().size() && !(call.arguments().get(place) instanceof Expr.Named)
                ? call.arguments().get(place)
                : null;
    }

    private static boolean isTrue(@Nullable Expr flag) {
        return flag != null
                && !(flag instanceof Expr.Literal literal && literal.text().equalsIgnoreCase("FALSE"));
    }

    Sources.From translate(Relation.Generated generated) {
        Expr.Call call = generated.call();
        work.at = call.at();
        String alias = generated.alias().name();
        Expr first = argument(call, call.function().last().equals("GENERATOR") ? "ROWCOUNT" : "INPUT", 0);
        String name = first == null ? "" : call.function().toString();
        return switch (name) {
            case "FLATTEN" -> flatten(call, work.expressions.value(requireNonNull(first), scope), generated.alias());
            case "SPLIT_TO_TABLE", "STRTOK_SPLIT_TO_TABLE" -> split(call, generated.alias());
            case "GENERATOR" -> {
                scope.sequence = work.fresh("SEQ");
                Sql count = work.casts.coerce(work.expressions.value(requireNonNull(first), scope), Type.INT);
                Integer rows = count.whole();
                if (rows == null || rows > 1_000_000) {
                    work.assume("BigQuery generates about a million rows at most.", "Cross two smaller generators.");
                }
                yield new Sources.From(
                        "UNNEST(GENERATE_ARRAY(0, "
                                + (rows == null ? count.at(Sql.SUM) + " - 1" : Integer.toString(rows - 1)) + ")) AS "
                                + scope.sequence,
                        new Scope.Source(alias, new Shape(List.of(), false), Map.of("", LACKING), List.of()));
            }
            default -> own(call, alias);
        };
    }

    private Sources.From own(Expr.Call call, @Nullable String alias) {
        List<Catalog.Thing> known = work.catalog.routines(call.function());
        Set<String> before = Set.copyOf(scope.columns);
        String text = new Calls(work, call, scope).ofUser(known);
        if (!known.isEmpty() && !before.containsAll(scope.columns)) {
            work.review(
                    "A table function in BigQuery cannot take a column of the table before it.",
                    "Join the function's query instead.");
        }
        return Sources.aliased(
                text,
                alias,
                known.size() == 1 && known.get(0) instanceof Catalog.Routine routine ? routine.shape() : Shape.OPEN);
    }

    /** Without a type or a mode, the input may be an array in one row and an object in the next. */
    private Sources.From flatten(Expr.Call call, Sql given, Relation.Alias alias) {
        Expr path = argument(call, "PATH", 1);
        Sql stem = path == null ? Sql.text("") : work.expressions.value(path, scope);
        Sql input = "".equals(stem.literal()) ? given : new Documents(work).path(given, stem);
        String mode = argument(call, "MODE", 4) instanceof Expr.Literal text
                ? text.text().toUpperCase(Locale.ROOT)
                : "BOTH";
        if (isTrue(argument(call, "RECURSIVE", 3))) {
            work.review(
                    "A recursive FLATTEN is not translated.",
                    "Flatten each level by itself, or list the paths with JSON_KEYS.");
        }
        String name = Spelling.name(requireNonNullElse(alias.name(), "FLATTENED"));
        name = alias.name() == null ? work.fresh(name) : name;
        boolean array = mode.equals("ARRAY") || input.is(Type.Kind.ARRAY);
        String offset = array ? work.fresh("INDEX") : "";
        Sql key = Sql.atom(array ? "CAST(NULL AS STRING)" : name + ".KEY", Type.TEXT);
        Sql index = Sql.atom(array ? offset : name + ".INDEX", Type.INT);
        String before = requireNonNullElse(stem.literal(), "");
        String indexed = "CONCAT(" + Spelling.text(before + "[") + ", CAST(" + index + " AS STRING), ']')";
        Map<String, Sql> columns = new LinkedHashMap<>();
        columns.put("SEQ", LACKING);
        columns.put("KEY", key);
        columns.put(
                "PATH",
                Sql.atom(
                        array
                                ? indexed
                                : "IFNULL(" + (before.isEmpty() ? key : Spelling.text(before + ".") + " || " + key)
                                        + ", " + indexed + ")",
                        Type.TEXT));
        columns.put("INDEX", index);
        columns.put("VALUE", Sql.atom(array ? name : name + ".VALUE", Type.JSON));
        columns.put("THIS", input.as(Type.JSON));
        String rows =
                mode.equals("OBJECT") || input.is(Type.Kind.OBJECT) ? MEMBERS : ELEMENTS + "\nUNION ALL\n" + MEMBERS;
        return from(
                array
                        ? "UNNEST(JSON_QUERY_ARRAY(" + input + ")) AS " + name + " WITH OFFSET AS " + offset
                        : "UNNEST(ARRAY(" + Spelling.below(rows.formatted(input, input.at(Sql.ATOM))) + "\n)) AS "
                                + name,
                alias,
                columns);
    }

    private Sources.From split(Expr.Call call, Relation.Alias alias) {
        List<Sql> arguments = work.expressions.values(call.arguments(), scope).stream()
                .map(value -> work.casts.coerce(value, Type.TEXT))
                .toList();
        String name = alias.name() == null ? work.fresh("PART") : Spelling.name(alias.name());
        String offset = work.fresh("INDEX");
        Map<String, Sql> columns = new LinkedHashMap<>();
        columns.put("SEQ", LACKING);
        columns.put("INDEX", Sql.of(offset + " + 1", Type.INT, Sql.SUM));
        columns.put("VALUE", Sql.atom(name, Type.TEXT));
        String parts = call.function().last().startsWith("SPLIT")
                ? "SPLIT(" + Expressions.list(arguments) + ")"
                : "JSON_VALUE_ARRAY(" + FunctionTable.apply(work, "STRTOK_TO_ARRAY", arguments) + ")";
        return from("UNNEST(" + parts + ") AS " + name + " WITH OFFSET AS " + offset, alias, columns);
    }

    private static Sources.From from(String text, Relation.Alias alias, Map<String, Sql> given) {
        Map<String, Sql> columns = new LinkedHashMap<>();
        given.forEach((name, value) -> columns.put(
                columns.size() < alias.columns().size() ? alias.columns().get(columns.size()) : name, value));
        Shape shape = new Shape(
                columns.entrySet().stream()
                        .map(column -> new Shape.Column(
                                column.getKey(), column.getValue().type()))
                        .toList(),
                false);
        return new Sources.From(text, new Scope.Source(alias.name(), shape, columns, List.of()));
    }
}
