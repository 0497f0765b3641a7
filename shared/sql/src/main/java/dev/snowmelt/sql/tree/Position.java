package dev.snowmelt.sql.tree;

import org.jspecify.annotations.Nullable;

/** Where a node starts, counted from 1. All positions are equal, so that trees compare by their content. */
public record Position(int line, int column) {
    public static final Position START = new Position(1, 1);

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Position;
    }

    @Override
    public int hashCode() {
        return 0;
    }

    @Override
    public String toString() {
        return "line " + line + ", column " + column;
    }
}
