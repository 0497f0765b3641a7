package dev.snowmelt.sandbox.bigquery.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sandbox.compile.Arguments;
import dev.snowmelt.sandbox.compile.Arithmetic;
import dev.snowmelt.sandbox.compile.Compiler;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Rules;
import dev.snowmelt.sandbox.compile.Scope;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Type;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Relation;
import dev.snowmelt.sql.tree.TypeName;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How BigQuery types and evaluates a statement. */
public final class GoogleRules implements Rules {
    /** What a statement sees of its script and of the project. */
    public interface Environment {
        /** Declared variables, and {@code @@row_count} under that name. */
        Map<String, Val> variables();

        long nowMicros();

        Rel table(Relation.Table table, @Nullable Expr where, Compiler compiler);
    }

    private final Environment script;

    public GoogleRules(Environment script) {
        this.script = script;
    }

    @Override
    public Dialect dialect() {
        return Dialect.GOOGLE_SQL;
    }

    @Override
    public Scope rootScope() {
        return Scope.root(true)
                .inner(List.of(new Scope.Source(
                        null,
                        script.variables().entrySet().stream()
                                .map(variable -> new Rel.Output(variable.getKey(), variable.getValue()))
                                .toList())));
    }

    @Override
    public Type type(TypeName name) {
        return GoogleTypes.of(name);
    }

    @Override
    public Type integer() {
        return Type.INT64;
    }

    @Override
    public Val number(String literal) {
        boolean whole = literal.matches("-?\\d+");
        if (whole && new BigInteger(literal).bitLength() >= Long.SIZE) {
            throw Failure.invalid("Invalid integer literal: " + literal);
        }
        return new Val(
                "'" + literal + (whole ? "'::BIGINT" : "'::DOUBLE"), whole ? Type.INT64 : Type.FLOAT, literal, null);
    }

    @Override
    public Val cast(Val value, Type type) {
        return GoogleCasts.cast(value, type);
    }

    @Override
    public Val coerce(Val value, Type type) {
        if (!GoogleCasts.coerces(value, type)) {
            throw Failure.invalid("A value of type " + GoogleTypes.shown(value.type()) + " cannot be used as "
                    + GoogleTypes.shown(type) + ".");
        }
        Val converted = GoogleCasts.cast(value, type);
        return converted.type().equals(type)
                        || (type.isExact() && converted.type().scale() > type.scale())
                ? converted
                : Val.as(type, "%s", converted);
    }

    @Override
    public Type common(Val left, Val right) {
        // A float literal beside a decimal is read as that decimal.
        boolean leftWins = GoogleCasts.coerces(right, left.type())
                && !(left.literal() != null && right.literal() == null && GoogleCasts.coerces(left, right.type()));
        if (left.literal() != null
                && right.literal() != null
                && left.type().isNumber()
                && right.type().isNumber()) {
            return left.is(Type.Kind.FLOAT) ? left.type() : right.type();
        }
        if (!leftWins && !GoogleCasts.coerces(left, right.type())) {
            throw Failure.invalid("No matching signature for argument types " + GoogleTypes.shown(left.type()) + " and "
                    + GoogleTypes.shown(right.type()) + ".");
        }
        return leftWins ? storing(left.type(), right) : storing(right.type(), left);
    }

    @Override
    public Type storing(Type column, Val value) {
        return column.is(Type.Kind.NUMERIC, Type.Kind.BIGNUMERIC)
                        && value.type().isNumber()
                        && GoogleCasts.coerces(value, column)
                ? column.covering(GoogleCasts.cast(value, column).type())
                : column;
    }

    /** There is no minus zero and no NULL array in a table. */
    @Override
    public Val kept(Val value) {
        return value.is(Type.Kind.FLOAT)
                ? Val.of(Type.FLOAT, "%s + 0.0::DOUBLE", value)
                : value.is(Type.Kind.LIST) ? Val.of(value.type(), "coalesce(%s, [])", value) : value;
    }

    @Override
    public String key(Val value) {
        if (value.is(Type.Kind.JSON, Type.Kind.SHAPE, Type.Kind.LIST)) {
            throw Failure.invalid(
                    "Values of type " + GoogleTypes.shown(value.type()) + " cannot be compared, grouped or ordered.");
        }
        return value.sql();
    }

    /** NaN equals nothing, not even itself. */
    @Override
    public Val compare(String operator, Val left, Val right) {
        String plain = key(left) + " " + operator + " " + key(right);
        if (!left.is(Type.Kind.FLOAT) || operator.startsWith("IS")) {
            return Val.of(Type.BOOL, "%s", plain);
        }
        return Val.of(
                Type.BOOL,
                operator.equals("<>") ? "%s OR isnan(%s)" : "%s AND NOT isnan(%s)",
                plain,
                right.literal() != null ? left : Val.of(Type.FLOAT, "greatest(%s, %s)", left, right));
    }

    @Override
    public Val arithmetic(String operator, Val left, Val right) {
        if (left.is(Type.Kind.DATE) && right.is(Type.Kind.INT64) && (operator.equals("+") || operator.equals("-"))) {
            return GoogleFunctions.add(left, right, "DAY", operator.equals("-"));
        }
        Type type = left.is(Type.Kind.NULL) && right.is(Type.Kind.NULL) ? Type.INT64 : common(left, right);
        if (!type.isNumber()) {
            throw Failure.invalid(
                    "No matching signature for operator " + operator + " on " + GoogleTypes.shown(type) + ".");
        }
        Val a = GoogleCasts.cast(left, type);
        Val b = GoogleCasts.cast(right, type);
        if (type.is(Type.Kind.FLOAT) || (type.is(Type.Kind.INT64) && operator.equals("/"))) {
            return Arithmetic.onFloats(operator, GoogleCasts.cast(a, Type.FLOAT), GoogleCasts.cast(b, Type.FLOAT));
        }
        if (type.is(Type.Kind.INT64)) {
            return Val.of(type, "%s %s %s", a, operator, operator.equals("%") ? Arithmetic.nonZero(b) : b);
        }
        if (operator.equals("/") && type.is(Type.Kind.BIGNUMERIC)) {
            throw Failure.unsupported("dividing BIGNUMERIC, which needs more than 38 digits");
        }
        Val exact = operator.equals("/")
                ? Arithmetic.divide(a, b, type.kind(), GoogleTypes.NUMERIC_SCALE)
                : Arithmetic.onDecimals(operator, a, b, Type.Kind.BIGNUMERIC);
        return GoogleCasts.cast(exact, type);
    }

    @Override
    public Val addInterval(Val value, Val amount, @Nullable String unit, boolean subtract) {
        return GoogleFunctions.add(
                value.is(Type.Kind.DATE) ? cast(value, GoogleTypes.DATETIME) : value,
                amount,
                String.valueOf(unit),
                subtract);
    }

    @Override
    public Val step(Val value, Val key) {
        throw Failure.unsupported("subscripts in GoogleSQL");
    }

    @Override
    public Val array(List<Val> elements) {
        List<Val> unified = elements.isEmpty() ? List.of() : new Compiler(this).unify(elements);
        return Val.as(
                Type.listOf(unified.isEmpty() ? Type.INT64 : unified.get(0).type()),
                "[%s]",
                unified.stream().map(Val::sql).collect(joining(", ")));
    }

    @Override
    public Val variable(String name) {
        return Optional.ofNullable(script.variables().get("@@" + name))
                .orElseThrow(() -> Failure.unsupported("the system variable @@" + name));
    }

    @Override
    public Optional<Val> call(Arguments call) {
        return Optional.ofNullable(GoogleFunctions.scalar(call))
                .or(() -> Optional.ofNullable(GoogleFunctions.time(call, script.nowMicros())));
    }

    @Override
    public boolean nullsAreLow() {
        return true;
    }

    @Override
    public Rel table(Relation.Table table, @Nullable Expr where, Compiler compiler) {
        return script.table(table, where, compiler);
    }

    @Override
    public Rel generated(Relation.Generated source, Arguments call) {
        Val list = call.get(0);
        if (!call.name().equals("UNNEST") || list.type().element() == null) {
            throw Failure.unsupported("the table function " + call.name() + " on " + GoogleTypes.shown(list.type()));
        }
        List<Rel.Output> columns = new ArrayList<>(List.of(new Rel.Output(
                requireNonNullElse(source.alias().name(), "f0_"),
                Val.of(list.type().element(), "unnest(%s)", list))));
        if (source.offset() != null) {
            columns.add(new Rel.Output(source.offset(), Val.of(Type.INT64, "generate_subscripts(%s, 1) - 1", list)));
        }
        return Rel.select(columns, "");
    }

    /** A value's text in the REST API. A timestamp is in microseconds, and an array is a JSON list of texts. */
    public static String wire(Val value) {
        return switch (value.type().kind()) {
            case FLOAT -> Val.sql("regexp_replace(replace(%s::VARCHAR, 'inf', 'Infinity'), '-?nan', 'NaN')", value);
            case BYTES -> Val.sql("to_base64(%s)", value);
            case TIMESTAMP -> Val.sql("epoch_us(%s)::VARCHAR", value);
            case TIME, DATETIME ->
                Val.sql(
                        "replace(strftime(%s, '%s%%H:%%M:%%S.%%f'), '.000000', '')",
                        GoogleCasts.wallClock(value), value.is(Type.Kind.TIME) ? "" : "%Y-%m-%dT");
            case JSON -> value.sql();
            case SHAPE -> Val.sql("shape_text(hex(%s))", value);
            case LIST ->
                Val.sql(
                        "coalesce(to_json(list_transform(%s, lambda item: %s))::VARCHAR, '[]')",
                        value, wire(new Val("item", requireNonNull(value.type().element()))));
            default -> requireNonNull(GoogleCasts.text(value)).sql();
        };
    }
}
