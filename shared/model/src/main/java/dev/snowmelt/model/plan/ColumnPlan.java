package dev.snowmelt.model.plan;

import dev.snowmelt.model.types.Part;
import dev.snowmelt.model.types.Sql;
import dev.snowmelt.model.types.TargetType;
import dev.snowmelt.model.types.Trait;
import dev.snowmelt.model.types.TypeRule;
import dev.snowmelt.model.types.Waiver;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** One source column, and how it stands in BigQuery. */
public record ColumnPlan(
        SourceTable.Column source, String name, TargetType type, List<Trait> traits, List<Waiver> waivers, String why) {

    public List<Part> parts() {
        return TypeRule.partsOf(new TypeRule.Facts(source.type(), Set.copyOf(traits), Set.copyOf(waivers)), type);
    }

    /** What of a value its row's digest covers, in a few words. */
    String comparison() {
        if (type == TargetType.STRING) {
            return "text, byte for byte";
        }
        String precision = Waiver.NANOSECONDS.appliesTo(source.type()) && !waivers.contains(Waiver.NANOSECONDS)
                ? "to the nanosecond"
                : "to the microsecond";
        return switch (source.type().family()) {
            case NUMBER -> "decimal digits";
            case FLOAT, VECTOR -> "float bits";
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ -> precision;
            case TIMESTAMP_TZ -> precision + (waivers.contains(Waiver.OFFSETS) ? "" : ", with offset");
            case SEMI_STRUCTURED -> "canonical JSON";
            case GEOGRAPHY, GEOMETRY -> type == TargetType.BYTES ? "WKB, byte for byte" : "NULL or not";
            case BINARY -> "byte for byte";
            case TEXT, UUID, BOOLEAN, DATE, OTHER -> "exact value";
        };
    }

    boolean digestsLike(ColumnPlan other) {
        return source.name().equals(other.source.name()) && sourceTexts().equals(other.sourceTexts());
    }

    private List<Sql> sourceTexts() {
        return parts().stream().map(Part::sourceText).toList();
    }
}
