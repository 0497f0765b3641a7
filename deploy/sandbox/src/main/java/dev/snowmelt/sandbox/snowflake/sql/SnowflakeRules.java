package dev.snowmelt.sandbox.snowflake.sql;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.sandbox.compile.Arguments;
import dev.snowmelt.sandbox.compile.Arithmetic;
import dev.snowmelt.sandbox.compile.CommonFunctions;
import dev.snowmelt.sandbox.compile.Compiler;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Rules;
import dev.snowmelt.sandbox.compile.Scope;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Type;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Relation;
import dev.snowmelt.sql.tree.TypeName;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How Snowflake types and evaluates a statement. */
public final class SnowflakeRules implements Rules {
    private static final Type WHOLE = SnowflakeTypes.number(38, 0);
    private static final List<Type.Kind> TIMES = List.of(Type.Kind.DATE, Type.Kind.NTZ, Type.Kind.LTZ, Type.Kind.TZ);

    /** What a statement sees of its session and of the account. */
    public interface Environment {
        String parameter(String name);

        long nowMicros();

        Rel table(Relation.Table table, Compiler compiler);

        /** Functions and table functions that read the session or the catalog. */
        Optional<Val> function(Arguments call);

        Rel tableFunction(Arguments call);
    }

    private final Environment session;
    private final Stamps stamps;
    private final SnowflakeCasts casts;
    private final TimeFunctions times;
    private final DocumentFunctions documents;

    public SnowflakeRules(Environment session) {
        this.session = session;
        stamps = new Stamps(ZoneId.of(session.parameter("TIMEZONE")));
        casts = new SnowflakeCasts(stamps, session);
        times = new TimeFunctions(stamps, casts, session);
        documents = new DocumentFunctions(casts, session);
    }

    @Override
    public Dialect dialect() {
        return Dialect.SNOWFLAKE;
    }

    @Override
    public Scope rootScope() {
        return Scope.root(false);
    }

    @Override
    public Type type(TypeName name) {
        return SnowflakeTypes.of(name);
    }

    @Override
    public Type integer() {
        return SnowflakeTypes.COUNT;
    }

    @Override
    public Val number(String literal) {
        BigDecimal value = new BigDecimal(literal).stripTrailingZeros();
        boolean exact =
                Math.max((long) value.precision() - Math.min(value.scale(), 0), value.scale() + 1L) <= Type.MAX_DIGITS;
        return exact
                ? Arithmetic.literal(Type.Kind.NUMBER, value)
                : new Val("'" + literal + "'::DOUBLE", Type.FLOAT, literal, null);
    }

    /** A list stays one for as long as it can, which spares printing and parsing it. */
    @Override
    public Val cast(Val value, Type type) {
        return value.type().element() != null && type.equals(SnowflakeTypes.ARRAY)
                ? value.typed(Type.listOf(value.type().element()))
                : casts.cast(value, type);
    }

    @Override
    public Val coerce(Val value, Type type) {
        if (type.is(Type.Kind.VARIANT) && value.is(Type.Kind.TEXT)) {
            throw Failure.invalid("Expression type does not match column data type, expecting " + type.detail()
                    + " but got VARCHAR. Use PARSE_JSON or TO_VARIANT.");
        }
        return casts.cast(value, type);
    }

    @Override
    public Type common(Val left, Val right) {
        Type a = left.type();
        Type b = right.type();
        if (a.kind() == b.kind()) {
            return switch (a.kind()) {
                case NUMBER -> a.covering(b);
                case TEXT -> Type.named(Type.Kind.TEXT, a.detail().isEmpty() ? b.detail() : a.detail());
                case VARIANT -> SnowflakeTypes.VARIANT;
                default -> a.scale() >= b.scale() ? a : b;
            };
        }
        if (a.isNumber() && b.isNumber()) {
            return Type.FLOAT;
        }
        if (TIMES.contains(a.kind()) && TIMES.contains(b.kind())) {
            return Type.time(TIMES.get(Math.max(TIMES.indexOf(a.kind()), TIMES.indexOf(b.kind()))), 9);
        }
        if (a.is(Type.Kind.LIST, Type.Kind.VARIANT) && b.is(Type.Kind.LIST, Type.Kind.VARIANT)) {
            return SnowflakeTypes.VARIANT;
        }
        // A document takes the type of what it meets, and so does a text.
        Type other = a.is(Type.Kind.VARIANT)
                ? b
                : b.is(Type.Kind.VARIANT) ? a : a.is(Type.Kind.TEXT) ? b : b.is(Type.Kind.TEXT) ? a : null;
        if (other == null) {
            throw Failure.invalid(
                    "Cannot compare " + SnowflakeTypes.shown(a) + " with " + SnowflakeTypes.shown(b) + ".");
        }
        return other.is(Type.Kind.NUMBER)
                ? SnowflakeTypes.number(38, Math.max(other.scale(), 9))
                : other.is(Type.Kind.TEXT) ? Type.TEXT : other.scale() > 0 ? Type.time(other.kind(), 9) : other;
    }

    @Override
    public String key(Val value) {
        if (value.is(Type.Kind.TZ)) {
            return Val.stamp(Stamps.LTZ, value.parts().micros(), value.parts().nanos(), "0")
                    .sql();
        }
        return value.is(Type.Kind.TEXT) && value.type().detail().matches(".*\\b(ci|upper|lower)\\b.*")
                ? "lower(" + value.sql() + ")"
                : value.sql();
    }

    @Override
    public Val compare(String operator, Val left, Val right) {
        return Val.of(Type.BOOL, "%s %s %s", key(left), operator, key(right));
    }

    @Override
    public Val arithmetic(String operator, Val left, Val right) {
        if (left.is(Type.Kind.DATE) && (operator.equals("+") || operator.equals("-"))) {
            return right.is(Type.Kind.DATE)
                    ? Val.as(integer(), "%s - %s", left, right)
                    : Val.of(Type.DATE, "%s %s %s::INTEGER", left, operator, casts.cast(right, WHOLE));
        }
        Val a = left.is(Type.Kind.NULL) ? casts.cast(left, integer()) : left;
        Val b = right.is(Type.Kind.NULL) ? casts.cast(right, integer()) : right;
        if (!a.is(Type.Kind.NUMBER) || !b.is(Type.Kind.NUMBER)) {
            return Arithmetic.onFloats(operator, casts.cast(a, Type.FLOAT), casts.cast(b, Type.FLOAT));
        }
        int scale = a.type().scale();
        return operator.equals("/")
                ? Arithmetic.divide(a, b, Type.Kind.NUMBER, Math.max(scale, Math.min(scale + 6, 12)))
                : Arithmetic.onDecimals(operator, a, b, Type.Kind.NUMBER);
    }

    @Override
    public Val addInterval(Val value, Val amount, @Nullable String unit, boolean subtract) {
        Val result = times.time(value);
        for (String part : String.valueOf(amount.literal()).split(",", -1)) {
            Matcher term = Pattern.compile("\\s*(-?\\d{1,18})\\s+(\\w+)\\s*").matcher(part);
            if (!term.matches()) {
                throw Failure.unsupported("the interval '" + amount.literal() + "'");
            }
            result = times.add(
                    result, term.group(2), "(" + (subtract ? -1 : 1) * Long.parseLong(term.group(1)) + ")::BIGINT");
        }
        return result;
    }

    @Override
    public Val step(Val value, Val key) {
        return documents.step(value, key);
    }

    @Override
    public Val array(List<Val> elements) {
        return documents.array(elements);
    }

    @Override
    public Val variable(String name) {
        throw Failure.unsupported("variables");
    }

    @Override
    public boolean nullsAreLow() {
        return false;
    }

    @Override
    public Rel table(Relation.Table table, @Nullable Expr where, Compiler compiler) {
        return session.table(table, compiler);
    }

    @Override
    public Rel generated(Relation.Generated source, Arguments call) {
        return switch (call.name()) {
            case "GENERATOR" ->
                Rel.select(
                        List.of(new Rel.Output(" sequence", Val.as(integer(), "range"), true)),
                        "FROM range("
                                + call.named("ROWCOUNT")
                                        .orElseThrow(() -> Failure.unsupported("GENERATOR without ROWCOUNT"))
                                        .sql()
                                + "::BIGINT)");
            case "FLATTEN" -> documents.flatten(call);
            default -> session.tableFunction(call);
        };
    }

    @Override
    public Optional<Val> call(Arguments call) {
        return Optional.ofNullable(scalar(call))
                .or(() -> Optional.ofNullable(times.call(call)))
                .or(() -> Optional.ofNullable(documents.call(call)))
                .or(() -> session.function(call));
    }

    private @Nullable Val scalar(Arguments call) {
        return switch (call.name()) {
            case "IFF" -> CommonFunctions.choice(call);
            case "NVL" -> CommonFunctions.ofUnified(call, "coalesce(%s)");
            case "EQUAL_NULL" ->
                Val.of(Type.BOOL, "NOT %s", call.compiler().compare("IS DISTINCT FROM", call.get(0), call.get(1)));
            case "TO_VARCHAR", "TO_CHAR" ->
                call.size() == 1 || call.get(0).is(Type.Kind.BYTES)
                        ? casts.text(call.get(0))
                        : stamps.format(call.get(0), call.constant(1));
            case "TO_NUMBER", "TO_DECIMAL", "TO_NUMERIC" -> toNumber(call);
            case "TO_DOUBLE" -> call.atMost(1).get(0, Type.FLOAT);
            case "TO_BOOLEAN" -> call.get(0, Type.BOOL);
            case "TO_BINARY", "HEX_DECODE_BINARY" ->
                Val.of(
                        Type.BYTES,
                        switch (call.size() > 1 ? call.word(1) : "HEX") {
                            case "HEX" -> "unhex(%s)";
                            case "BASE64" -> "from_base64(%s)";
                            default -> "encode(%s)";
                        },
                        call.text(0));
            case "HEX_ENCODE" ->
                Val.of(
                        Type.TEXT,
                        call.size() > 1 && call.constant(1).equals("0") ? "lower(hex(%s))" : "hex(%s)",
                        call.get(0));
            case "MD5", "MD5_HEX" ->
                Val.of(Type.TEXT, "md5(%s)", call.get(0).is(Type.Kind.BYTES) ? call.get(0) : call.text(0));
            case "HASH" ->
                Val.as(
                        SnowflakeTypes.number(19, 0),
                        "hash(%s)::HUGEINT - 9223372036854775808",
                        call.all().stream().map(this::key).collect(joining(", ")));
            case "RTRIM" ->
                call.inner(0, "RTRIM")
                        .filter(zeros -> call.endsWith(1, ".") && zeros.endsWith(1, "0"))
                        .flatMap(zeros -> zeros.inner(0, "TO_VARCHAR"))
                        .filter(text -> text.size() == 1)
                        .map(text -> text.get(0))
                        .filter(number ->
                                number.is(Type.Kind.NUMBER) && number.type().scale() > 0)
                        .map(Arithmetic::trimmedText)
                        .orElse(null);
            case "COLLATE" -> call.text(0).typed(Type.named(Type.Kind.TEXT, call.constant(1)));
            case "CHAR" -> Val.of(Type.TEXT, "chr(%s::INTEGER)", call.whole(0));
            case "CONTAINS" -> Val.of(Type.BOOL, "contains(%s, %s)", call.text(0), call.text(1));
            case "STARTSWITH" -> Val.of(Type.BOOL, "starts_with(%s, %s)", call.text(0), call.text(1));
            case "SPLIT_PART" -> Val.of(Type.TEXT, "split_part(%s, %s, %s)", call.text(0), call.text(1), call.whole(2));
            case "REGEXP_INSTR" ->
                Val.as(
                        integer(),
                        "CASE WHEN NOT regexp_matches(%1$s, %2$s) THEN 0 ELSE length(regexp_split_to_array(%1$s, %2$s)[1]) + 1 END",
                        call.atMost(2).text(0),
                        call.text(1));
            case "REGEXP_SUBSTR_ALL" ->
                Val.of(
                        Type.listOf(Type.TEXT),
                        "regexp_extract_all(%s, %s)",
                        call.atMost(2).text(0),
                        call.text(1));
            case "REGEXP_REPLACE" ->
                Val.of(
                        Type.TEXT,
                        "regexp_replace(%s, %s, %s, 'g')",
                        call.atMost(3).text(0),
                        call.text(1),
                        call.size() > 2 ? call.text(2) : "''");
            // A quotient of logarithms, which is off near the powers of the base.
            case "LOG" -> Val.of(Type.FLOAT, "ln(%s) / ln(%s)", call.real(1), call.real(0));
            case "SEQ1", "SEQ2", "SEQ4", "SEQ8" ->
                call.compiler()
                        .value(
                                new Expr.Column(new Name(
                                        List.of(" sequence"), call.call().at())),
                                call.scope());
            case "RANDOM" -> Val.as(SnowflakeTypes.number(19, 0), "(random() - 0.5) * 1.8e19");
            case "UNIFORM" ->
                call.get(0).type().scale() == 0
                                && call.get(0).is(Type.Kind.NUMBER)
                                && call.get(1).type().scale() == 0
                                && call.get(1).is(Type.Kind.NUMBER)
                        ? Val.as(
                                common(call.get(0), call.get(1)),
                                "%1$s + hash(%3$s) %% (%2$s - %1$s + 1)",
                                call.whole(0),
                                call.whole(1),
                                call.get(2))
                        : Val.of(
                                Type.FLOAT,
                                "%1$s + hash(%3$s) / 18446744073709551616 * (%2$s - %1$s)",
                                call.real(0),
                                call.real(1),
                                call.get(2));
            case "UUID_STRING" -> Val.as(Type.TEXT, "uuid()");
            default -> null;
        };
    }

    private Val toNumber(Arguments call) {
        if (call.size() > 1 && call.get(1).is(Type.Kind.TEXT)) {
            if (!call.constant(1).matches("X{1,16}")) {
                throw Failure.unsupported("the number format " + call.constant(1));
            }
            return Val.as(
                    WHOLE,
                    "('0x' || %s)::UBIGINT",
                    call.inner(0, "UPPER").orElse(call).text(0));
        }
        return casts.cast(
                call.get(0),
                SnowflakeTypes.number(
                        call.size() > 1 ? Integer.parseInt(call.constant(1)) : 38,
                        call.size() > 2 ? Integer.parseInt(call.constant(2)) : 0));
    }

    /** A value's text in the JSON result format. */
    public String wire(Val value) {
        return switch (value.type().kind()) {
            case BOOL -> value.sql() + "::INTEGER::VARCHAR";
            case FLOAT -> "regexp_replace(" + value.sql() + "::VARCHAR, '-?nan', 'NaN')";
            case DATE -> "(" + value.sql() + " - DATE '1970-01-01')::VARCHAR";
            case TIME -> seconds(value.sql() + "::HUGEINT");
            case NTZ, LTZ, TZ ->
                seconds("(epoch_us(" + value.parts().micros() + ")::HUGEINT * 1000 + "
                                + value.parts().nanos() + ")")
                        + (value.is(Type.Kind.TZ)
                                ? " || ' ' || (" + value.parts().offset() + " + 1440)"
                                : "");
            case VARIANT, LIST ->
                documents.printed(casts.cast(value, SnowflakeTypes.VARIANT)).sql();
            default -> casts.text(value).sql();
        };
    }

    private static String seconds(String nanos) {
        return "(" + nanos + "::DECIMAL(38,0) * 0.000000001)::VARCHAR";
    }
}
