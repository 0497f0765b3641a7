package dev.snowmelt.bigquery;

import com.google.common.base.Enums;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Refusal;
import java.util.List;

/** Why a file's cell is not loaded. BigQuery names it in an error of our own, so no value leaves the job. */
enum Flaw {
    NUMBER("a value that is not a number. Mend it, or name the text for NULL in `null_text`"),
    DECIMAL_MARK("a number that could be read in two ways. Set `decimal: point` or `decimal: comma`"),
    DIGITS(
            "more digits than its type holds, or an exponent, which may hide lost ones. Write the number out, or give the column a wider type"),
    BOOLEAN("a value that is neither true nor false. Mend it, or name the text for NULL in `null_text`"),
    DATE_ORDER("a date that could be read in two ways. Set `dates: dmy` or `dates: mdy`"),
    TIME(
            "a value that its type cannot hold. Write it as in 2027-03-06 22:00:00.123456, with an offset only for a TIMESTAMP"),
    ENCODING("text that is not UTF-8. Save the file as UTF-8"),
    NO_KEY("no value in a row, and the mode needs one. Mend the row"),
    ACTION("a value other than INSERT and DELETE. Mend the row"),
    UNNAMED(
            "a value with no column: under no name in the header, or under a key that the first lines lack. Name it, or remove it");

    private final String text;

    Flaw(String text) {
        this.text = text;
    }

    String error(int column) {
        return "ERROR('" + Jobs.token(Fault.Kind.UNREADABLE) + " " + column + " " + name() + "')";
    }

    /** @param columns by the numbers that the errors were given */
    static Refusal explain(Fault fault, List<String> columns) {
        String[] parts = fault.getMessage().split(" ", 2);
        int column = Integer.parseInt(parts[0]);
        return new Refusal((column < columns.size() ? "Column " + columns.get(column) : "It") + " has "
                + Enums.getIfPresent(Flaw.class, parts[1]).or(TIME).text + ".");
    }
}
