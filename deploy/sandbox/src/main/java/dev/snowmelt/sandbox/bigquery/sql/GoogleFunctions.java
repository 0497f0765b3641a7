package dev.snowmelt.sandbox.bigquery.sql;

import dev.snowmelt.sandbox.compile.Arguments;
import dev.snowmelt.sandbox.compile.Arithmetic;
import dev.snowmelt.sandbox.compile.CommonFunctions;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.store.Duck;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Type;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.TypeName;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** GoogleSQL's own functions. */
final class GoogleFunctions {
    private static final Pattern ON_TIMES = Pattern.compile("(DATE|TIME|DATETIME|TIMESTAMP)_(ADD|SUB|TRUNC|DIFF)");
    private static final Set<String> UNITS =
            Set.of("MICROSECOND", "MILLISECOND", "SECOND", "MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "QUARTER", "YEAR");

    private GoogleFunctions() {}

    static @Nullable Val scalar(Arguments call) {
        return switch (call.name()) {
            case "IF" -> CommonFunctions.choice(call);
            case "ERROR" -> Val.of(Type.NULL, "error(%s)", call.text(0));
            case "DIV" ->
                Val.of(Type.INT64, "%s // %s", call.get(0, Type.INT64), Arithmetic.nonZero(call.get(1, Type.INT64)));
            case "LOG" ->
                Val.of(
                        Type.FLOAT,
                        call.size() == 1 ? "ln(%s)" : "ln(%s) / ln(%s)",
                        call.real(0),
                        call.size() == 1 ? "" : call.real(1));
            case "IS_NAN" -> Val.of(Type.BOOL, "isnan(%s)", call.real(0));
            case "IS_INF" -> Val.of(Type.BOOL, "isinf(%s)", call.real(0));
            case "MD5" ->
                Val.of(Type.BYTES, "unhex(md5(%s))", call.get(0).is(Type.Kind.BYTES) ? call.get(0) : call.text(0));
            case "TO_HEX" ->
                call.inner(0, "MD5")
                        .map(md5 -> Val.of(Type.TEXT, "md5(%s)", md5.get(0)))
                        .orElseGet(() -> Val.of(Type.TEXT, "lower(hex(%s))", call.get(0, Type.BYTES)));
            case "FROM_HEX" -> Val.of(Type.BYTES, "unhex(%s)", call.text(0));
            case "TO_BASE64" -> Val.of(Type.TEXT, "to_base64(%s)", call.get(0, Type.BYTES));
            case "FROM_BASE64" -> Val.of(Type.BYTES, "from_base64(%s)", call.text(0));
            case "STRPOS" -> Val.of(Type.INT64, "strpos(%s, %s)", call.text(0), call.text(1));
            case "STARTS_WITH" -> Val.of(Type.BOOL, "starts_with(%s, %s)", call.text(0), call.text(1));
            case "SPLIT" ->
                Val.of(
                        Type.listOf(Type.TEXT),
                        "string_split(%s, %s)",
                        call.text(0),
                        call.size() > 1 ? call.text(1) : "','");
            case "REGEXP_CONTAINS" -> Val.of(Type.BOOL, "regexp_matches(%s, %s)", call.text(0), call.text(1));
            case "REGEXP_REPLACE" ->
                Val.of(Type.TEXT, "regexp_replace(%s, %s, %s, 'g')", call.text(0), call.text(1), call.text(2));
            case "REGEXP_EXTRACT_ALL" ->
                Val.of(
                        Type.listOf(Type.TEXT),
                        "regexp_extract_all(%s, %s, %s)",
                        call.text(0),
                        call.text(1),
                        Pattern.compile(call.constant(1)).matcher("").groupCount());
            case "GENERATE_ARRAY" ->
                Val.of(
                        Type.listOf(Type.INT64),
                        "generate_series(%s, %s, %s)",
                        call.whole(0),
                        call.whole(1),
                        call.size() > 2 ? call.whole(2) : "1");
            case "ARRAY_LENGTH" -> Val.of(Type.INT64, "len(%s)", call.get(0));
            case "PARSE_JSON" ->
                Val.of(
                        GoogleTypes.JSON,
                        "bq_json(%s, %s)",
                        call.text(0),
                        call.named("WIDE_NUMBER_MODE").orElse(Val.text("exact")));
            case "TO_JSON_STRING" ->
                Val.of(
                        Type.TEXT,
                        call.atMost(1).get(0).is(Type.Kind.JSON)
                                ? "coalesce(%s, 'null')"
                                : "coalesce(to_json(%s)::VARCHAR, 'null')",
                        call.get(0));
            case "STRING" -> Val.of(Type.TEXT, "json_extract_string(%s, '$')", call.get(0, GoogleTypes.JSON));
            case "JSON_QUERY" ->
                Val.of(Type.TEXT, "bq_member(%s, %s)", call.text(0), JsonMembers.key(call.constant(1)));
            case "JSON_REMOVE" ->
                new Val(
                        IntStream.range(1, call.size())
                                .mapToObj(i -> JsonMembers.key(call.constant(i)))
                                .reduce(
                                        call.get(0, GoogleTypes.JSON).sql(),
                                        (json, key) -> "bq_without(" + json + ", " + key + ")"),
                        GoogleTypes.JSON);
            case "JSON_VALUE" ->
                call.get(0).is(Type.Kind.TEXT) && call.size() > 1
                        ? Val.of(
                                Type.TEXT,
                                "CASE left(%1$s, 1) WHEN '\"' THEN json_extract_string(%1$s, '$') WHEN '{' THEN NULL WHEN '[' THEN NULL ELSE %1$s END",
                                Val.sql("bq_member(%s, %s)", call.text(0), JsonMembers.key(call.constant(1))))
                        : Val.of(
                                Type.TEXT,
                                "json_value(%s, %s) ->> '$'",
                                call.get(0),
                                call.size() > 1 ? call.text(1) : "'$'");
            case "ST_GEOGFROMWKB" ->
                Val.of(GoogleTypes.GEOGRAPHY, "unhex(shape_parse(hex(%s)))", call.get(0, Type.BYTES));
            case "ST_ASTEXT" -> Val.of(Type.TEXT, "shape_text(hex(%s))", call.get(0, GoogleTypes.GEOGRAPHY));
            default -> null;
        };
    }

    static @Nullable Val time(Arguments call, long nowMicros) {
        String name = call.name();
        Matcher operation = ON_TIMES.matcher(name);
        if (operation.matches()) {
            return operation(call, operation.group(2), call.get(0, typeNamed(operation.group(1))));
        }
        return switch (name) {
            case "CURRENT_TIMESTAMP", "CURRENT_DATETIME", "CURRENT_DATE" ->
                Val.as(typeNamed(name.substring("CURRENT_".length())), "make_timestamp(%s)", nowMicros);
            case "TIMESTAMP_MICROS" ->
                GoogleCasts.fromWallClock(
                        "make_timestamp(" + call.get(0, Type.INT64).sql() + ")", GoogleTypes.TIMESTAMP);
            case "UNIX_MICROS" -> Val.of(Type.INT64, "epoch_us(%s)", call.get(0, GoogleTypes.TIMESTAMP));
            case "UNIX_DATE" -> Val.of(Type.INT64, "%s - DATE '1970-01-01'", call.get(0, Type.DATE));
            case "DATE", "TIME", "DATETIME", "TIMESTAMP" ->
                GoogleCasts.cast(inUtc(call, 1).get(0), typeNamed(name));
            case "FORMAT_DATE", "FORMAT_TIME", "FORMAT_DATETIME", "FORMAT_TIMESTAMP" ->
                Val.of(
                        Type.TEXT,
                        "strftime(%s, %s)",
                        GoogleCasts.wallClock(inUtc(call, 2).get(1, typeNamed(name.substring("FORMAT_".length())))),
                        Duck.text(strftime(call.constant(0))));
            case "DATE_PART" ->
                Val.of(
                        Type.INT64,
                        "date_part('%s', %s)%s",
                        unit(call.word(0)),
                        GoogleCasts.wallClock(call.get(1)),
                        call.word(0).equals("MICROSECOND") ? " % 1000000" : "");
            default -> null;
        };
    }

    static Val add(Val value, Val amount, String unit, boolean subtract) {
        return GoogleCasts.fromWallClock(
                Val.sql(
                        "(%s %s INTERVAL (%s) %s)",
                        GoogleCasts.wallClock(value), subtract ? "-" : "+", amount, unit(unit)),
                value.type());
    }

    private static Val operation(Arguments call, String verb, Val value) {
        if (verb.equals("TRUNC")) {
            return GoogleCasts.fromWallClock(
                    Val.sql("date_trunc('%s', %s)", unit(call.atMost(2).word(1)), GoogleCasts.wallClock(value)),
                    value.type());
        }
        if (verb.equals("DIFF")) {
            return Val.of(
                    Type.INT64,
                    "%s('%s', %s, %s)",
                    value.is(Type.Kind.TIMESTAMP) ? "date_sub" : "date_diff",
                    unit(call.word(2)),
                    GoogleCasts.wallClock(call.get(1, value.type())),
                    GoogleCasts.wallClock(value));
        }
        if (!(call.expression(1) instanceof Expr.Interval interval)) {
            throw Failure.invalid(call.name() + " takes an INTERVAL.");
        }
        return add(
                value,
                call.compiler().value(interval.amount(), call.scope()),
                String.valueOf(interval.unit()),
                verb.equals("SUB"));
    }

    private static Arguments inUtc(Arguments call, int zoneIndex) {
        if (call.size() > zoneIndex
                && !(call.size() == zoneIndex + 1 && call.constant(zoneIndex).equals("UTC"))) {
            throw Failure.unsupported(call.name() + " with parts or a zone other than UTC");
        }
        return call;
    }

    private static String strftime(String format) {
        return Pattern.compile("%(E4Y|E6S|E3S|F|T|.)").matcher(format).replaceAll(element -> switch (element.group(1)) {
            case "E4Y" -> "%Y";
            case "E6S" -> "%S.%f";
            case "E3S" -> "%S.%g";
            case "F" -> "%Y-%m-%d";
            case "T" -> "%H:%M:%S";
            case "Y", "m", "d", "H", "M", "S", "%" -> element.group();
            default -> throw Failure.unsupported("the format element " + element.group());
        });
    }

    private static Type typeNamed(String name) {
        return GoogleTypes.of(new TypeName(name, List.of(), List.of(), name));
    }

    private static String unit(String unit) {
        if (!UNITS.contains(unit)) {
            throw Failure.unsupported("the date part " + unit);
        }
        return unit;
    }
}
