package dev.snowmelt.sandbox.compile;

import dev.snowmelt.sandbox.store.Type;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Relation;
import dev.snowmelt.sql.tree.TypeName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What differs between the warehouses when a statement is compiled. One instance serves one statement. */
public interface Rules {
    Scope rootScope();

    Type type(TypeName name);

    /** The type of counts and lengths. */
    Type integer();

    Val number(String literal);

    Val cast(Val value, Type type);

    /** The conversion that needs no cast, as when a value is stored or meets another. */
    Val coerce(Val value, Type type);

    /** The type that both values are brought to when they meet. */
    Type common(Val left, Val right);

    /** SQL that orders and compares as the value does. */
    String key(Val value);

    Val compare(String operator, Val left, Val right);

    Val arithmetic(String operator, Val left, Val right);

    Val addInterval(Val value, Val amount, @Nullable String unit, boolean subtract);

    Val step(Val value, Val key);

    Val array(List<Val> elements);

    Val variable(String name);

    Optional<Val> call(Arguments call);

    boolean nullsAreLow();

    /** @param where that of a query that reads this table alone, for what the read is billed */
    Rel table(Relation.Table table, @Nullable Expr where, Compiler compiler);

    Rel generated(Relation.Generated source, Arguments call);

    /** The column's type for a value about to be stored. Only BigQuery's decimals grow. */
    default Type storing(Type column, Val value) {
        return column;
    }

    /** The value as a table keeps it. */
    default Val kept(Val value) {
        return value;
    }

    Dialect dialect();
}
