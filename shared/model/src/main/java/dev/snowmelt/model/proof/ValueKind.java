package dev.snowmelt.model.proof;

import dev.snowmelt.contracts.config.Check;
import dev.snowmelt.model.types.SourceType;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** What a check can compare across the warehouses, whatever the exact types. */
public enum ValueKind {
    NUMBER(Check.Aggregate.SUM, Check.Aggregate.MIN, Check.Aggregate.MAX),
    TEXT(Check.Aggregate.LENGTH),
    BYTES(Check.Aggregate.LENGTH),
    BOOLEAN(Check.Aggregate.SUM),
    DATE(Check.Aggregate.MIN, Check.Aggregate.MAX),
    TIME(Check.Aggregate.MIN, Check.Aggregate.MAX),
    /** A wall clock is taken to be in UTC. */
    TIMESTAMP(Check.Aggregate.MIN, Check.Aggregate.MAX),
    /** Documents, shapes and arrays, whose values are only counted. */
    OTHER;

    @SuppressWarnings("ImmutableEnumChecker") // Stream.toList is unmodifiable.
    private final List<Check.Aggregate> usual;

    ValueKind(Check.Aggregate... beyondCount) {
        usual = Stream.concat(Stream.of(Check.Aggregate.COUNT), Stream.of(beyondCount))
                .toList();
    }

    static ValueKind ofSource(SourceType type) {
        return switch (type.family()) {
            case NUMBER, FLOAT -> NUMBER;
            case TEXT, UUID -> TEXT;
            case BINARY -> BYTES;
            case BOOLEAN -> BOOLEAN;
            case DATE -> DATE;
            case TIME -> TIME;
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> TIMESTAMP;
            case SEMI_STRUCTURED, VECTOR, GEOGRAPHY, GEOMETRY, OTHER -> OTHER;
        };
    }

    static ValueKind ofTarget(String type) {
        return switch (type) {
            case "INT64", "NUMERIC", "BIGNUMERIC", "FLOAT64" -> NUMBER;
            case "STRING" -> TEXT;
            case "BYTES" -> BYTES;
            case "BOOL" -> BOOLEAN;
            case "DATE" -> DATE;
            case "TIME" -> TIME;
            case "DATETIME", "TIMESTAMP" -> TIMESTAMP;
            default -> OTHER;
        };
    }

    /** A document or a shape may also be kept as its text or its bytes. */
    boolean fits(ValueKind target) {
        return this == target || (this == OTHER && (target == TEXT || target == BYTES));
    }

    List<Check.Aggregate> usual() {
        return usual;
    }

    boolean allows(Check.Aggregate aggregate) {
        return usual.contains(aggregate)
                || (aggregate == Check.Aggregate.COUNT_DISTINCT && this != OTHER)
                || (this == TEXT && (aggregate == Check.Aggregate.MIN || aggregate == Check.Aggregate.MAX));
    }
}
