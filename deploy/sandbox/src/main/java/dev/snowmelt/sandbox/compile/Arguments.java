package dev.snowmelt.sandbox.compile;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Type;
import dev.snowmelt.sql.tree.Expr;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A function call, whose arguments are compiled as the function asks for them. */
public record Arguments(Expr.Call call, Scope scope, Compiler compiler) {
    public String name() {
        return call.function().last().toUpperCase(Locale.ROOT);
    }

    public Rules rules() {
        return compiler.rules();
    }

    public int size() {
        return positional().size();
    }

    public Val get(int index) {
        return compiler.value(expression(index), scope);
    }

    public Val get(int index, Type type) {
        return rules().coerce(get(index), type);
    }

    public Val text(int index) {
        Val value = get(index);
        return value.is(Type.Kind.TEXT) ? value : rules().coerce(value, Type.TEXT);
    }

    public String whole(int index) {
        Val value = get(index);
        return (value.type().isExact() ? value : rules().coerce(value, rules().integer())).sql() + "::BIGINT";
    }

    public String real(int index) {
        return get(index, Type.FLOAT).sql();
    }

    public List<Val> all() {
        return IntStream.range(0, size()).mapToObj(this::get).toList();
    }

    public String constant(int index) {
        return constantOf(get(index));
    }

    public String constantOf(Val value) {
        if (value.literal() == null) {
            throw Failure.unsupported(name() + " with an argument that is not a literal");
        }
        return value.literal();
    }

    /** A date part, written bare or in quotes. */
    public String word(int index) {
        return (expression(index) instanceof Expr.Column bare ? bare.name().last() : constant(index))
                .toUpperCase(Locale.ROOT);
    }

    public Optional<Val> named(String name) {
        return call.arguments().stream()
                .flatMap(argument ->
                        argument instanceof Expr.Named named && named.name().equals(name)
                                ? Stream.of(named.value())
                                : Stream.empty())
                .map(value -> compiler.value(value, scope))
                .findFirst();
    }

    public Expr expression(int index) {
        if (index >= size()) {
            throw Failure.invalid("Not enough arguments for function " + name() + ".");
        }
        return positional().get(index);
    }

    /** An argument that is itself a call of this function, for compiling the two as one. */
    public Optional<Arguments> inner(int index, String function) {
        return expression(index) instanceof Expr.Call inner
                        && inner.function().last().equalsIgnoreCase(function)
                ? Optional.of(new Arguments(inner, scope, compiler))
                : Optional.empty();
    }

    /** Whether its last argument is this literal, after so many others. */
    public boolean endsWith(int others, String literal) {
        return size() == others + 1
                && expression(others) instanceof Expr.Literal last
                && last.text().equals(literal);
    }

    /** Refuses arguments that would otherwise be ignored. */
    public Arguments atMost(int count) {
        if (size() > count) {
            throw Failure.unsupported(name() + " with " + size() + " arguments");
        }
        return this;
    }

    /** A DuckDB aggregate or window function, with this call's DISTINCT, order and window. */
    public String aggregate(String function, String... operands) {
        String sql = function + "(" + (call.distinct() ? "DISTINCT " : "") + String.join(", ", operands)
                + compiler.orderBy(call.orderBy(), scope) + ")";
        Expr.Window over = call.over();
        if (over == null) {
            return sql;
        }
        String partition = over.partitionBy().stream()
                .map(key -> rules().key(compiler.value(key, scope)))
                .collect(joining(", "));
        return sql + " OVER (" + (partition.isEmpty() ? "" : "PARTITION BY " + partition)
                + compiler.orderBy(over.orderBy(), scope) + " " + over.frame() + ")";
    }

    private List<Expr> positional() {
        List<Expr> all = call.arguments();
        return !all.isEmpty() && all.get(all.size() - 1) instanceof Expr.Named
                ? all.stream()
                        .filter(argument -> !(argument instanceof Expr.Named))
                        .toList()
                : all;
    }
}
