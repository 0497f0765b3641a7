package dev.snowmelt.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of Snowflake Scripting, or of a file that is read to its end whatever it holds. */
public sealed interface Script extends Command {
    record Step(Position at, String text, Command command) {}

    record Parsed(List<Step> steps, List<Comment> comments) {}

    /** @param head its first keywords, such as CREATE SEQUENCE, and {@code name} the name after them */
    record Unparsed(String head, @Nullable Name name, Position at, String problem) implements Script {}

    record Handler(List<String> exceptions, List<Step> body) {}

    /** Its declarations are its first steps. */
    record Compound(List<Step> declarations, List<Step> body, List<Handler> handlers) implements Script {}

    record Let(
            String name, @Nullable TypeName type, @Nullable Expr initial) implements Script {}

    /** Declares a cursor or a result set, or gives a result set its statement. A cursor can read {@code other}. */
    record Rows(
            String name,
            boolean cursor,
            @Nullable Command statement,
            @Nullable String other) implements Script {}

    record Fault(String name, String message) implements Script {}

    /** A session's variable has its dollar sign. */
    record Store(List<String> names, Expr value) implements Script {}

    record Branch(Expr condition, List<Step> body) {}

    /** Also CASE. */
    record If(List<Branch> branches, List<Step> otherwise) implements Script {}

    /** @param kind LOOP, WHILE or REPEAT */
    record Loop(
            String kind,
            @Nullable Expr condition,
            List<Step> body,
            @Nullable String label) implements Script {}

    record ForRange(
            String counter,
            boolean reverse,
            Expr low,
            Expr high,
            List<Step> body,
            @Nullable String label) implements Script {}

    /** @param rows a cursor's or a result set's name, or a subquery */
    record ForEach(
            String row,
            Expr rows,
            List<Step> body,
            @Nullable String label) implements Script {}

    record Jump(boolean leaves, @Nullable String label) implements Script {}

    /** @param table the value names a result set */
    record Return(@Nullable Expr value, boolean table) implements Script {}

    record Raise(@Nullable String name) implements Script {}

    record Execute(Expr text, boolean bound) implements Script {}

    record Invoke(Expr.Call call) implements Script {}

    /** NULL, or the OPEN or CLOSE of a cursor. */
    record Pass() implements Script {}
}
