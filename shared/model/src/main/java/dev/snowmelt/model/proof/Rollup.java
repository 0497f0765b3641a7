package dev.snowmelt.model.proof;

import dev.snowmelt.contracts.config.Check;
import dev.snowmelt.contracts.config.Tolerance;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.types.SourceType;
import java.util.List;
import java.util.Locale;

/** What a check computes on each side: the number of rows, and some measures, for each group. */
public record Rollup(List<Column> groups, Tolerance rows, List<Measure> measures) {
    /** A column that both sides have. */
    public record Column(SourceTable.Column source, String target, String targetType) {
        public ValueKind kind() {
            return ValueKind.ofSource(source.type());
        }

        public boolean isFloat() {
            return source.type().family() == SourceType.Family.FLOAT || targetType.equals("FLOAT64");
        }
    }

    /** @param tolerance for a time, in seconds */
    public record Measure(Column column, Check.Aggregate aggregate, Tolerance tolerance) {
        /** Each engine adds floats in an order of its own, so their sums get this share of the sum of magnitudes. */
        public static final String FLOAT_SLACK = "1e-9";

        /** Its column in the results table. */
        public String label() {
            return column.target() + "#" + aggregate.name().toLowerCase(Locale.ROOT);
        }

        public boolean isExtreme() {
            return aggregate == Check.Aggregate.MIN || aggregate == Check.Aggregate.MAX;
        }

        public boolean addsFloats() {
            return aggregate == Check.Aggregate.SUM && column.isFloat();
        }
    }
}
