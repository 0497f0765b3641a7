package dev.snowmelt.loader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.io.ByteStreams;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.intake.FileShape;
import dev.snowmelt.model.intake.IntakePlan;
import dev.snowmelt.model.ports.FileStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Tells a file's shape from its first bytes, or from a Parquet footer. What cannot be loaded exactly is a {@link Refusal}. */
record FileHead(FileStore files, FileStore.File file, IntakePlan plan) {
    private static final int HEAD_BYTES = 256 << 10;
    private static final int LARGEST_FOOTER = 32 << 20;
    private static final int MOST_TITLE_ROWS = 20;
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
    private static final Map<String, String> ARCHIVES =
            Map.of("504b03", "ZIP", "425a68", "bzip2", "28b52f", "Zstandard", "fd377a", "xz", "4f626a", "Avro");

    /** Empty if it holds no row. */
    Optional<FileShape> shape() {
        byte[] stored = file.size() == 0 ? new byte[0] : files.read(file, 0, (int) Math.min(file.size(), HEAD_BYTES));
        String magic = HexFormat.of().formatHex(stored, 0, Math.min(stored.length, 4));
        ARCHIVES.forEach((start, kind) -> require(
                !magic.startsWith(start),
                "It is a " + kind + " file. Give Parquet, CSV or JSON Lines, plain or with gzip."));
        if (magic.equals("50415231")) {
            return Optional.of(checked(parquet()));
        }
        boolean gzipped = magic.startsWith("1f8b");
        byte[] head = gzipped ? inflate(stored) : stored;
        String text = new String(head, UTF_8).replaceFirst("^\uFEFF", "");
        require(!text.startsWith("PAR1"), "It is Parquet inside gzip. Give the Parquet file itself.");
        require(text.indexOf(0) < 0, "It is not text in UTF-8. Save it as UTF-8.");
        if (text.isBlank() && head.length < HEAD_BYTES) {
            return Optional.empty();
        }
        require(!text.strip().matches("(?s)\\[\\s*[{\\]].*"), "It is one JSON array. Write one object on each line.");
        return Optional.of(checked(text.strip().startsWith("{") ? jsonLines(text, gzipped) : csv(text, gzipped)));
    }

    private FileShape checked(FileShape shape) {
        plan.places(shape);
        return shape;
    }

    /** The header is the row, under any of the usual delimiters, that names most of the table's columns. */
    private FileShape csv(String text, boolean gzipped) {
        FileShape best = null;
        long mostKnown = 0;
        for (char delimiter : DELIMITERS) {
            List<List<String>> rows =
                    CsvReader.builder().fieldSeparator(delimiter).skipEmptyLines(false).ofCsvRecord(text).stream()
                            .limit(MOST_TITLE_ROWS + 1)
                            .map(CsvRecord::getFields)
                            .toList();
            for (int row = 0; row < rows.size(); row++) {
                long known = rows.get(row).stream()
                        .filter(cell -> plan.column(cell).isPresent())
                        .count();
                if (known > mostKnown) {
                    mostKnown = known;
                    best = new FileShape(
                            FileShape.Format.CSV, gzipped, delimiter, skipped(rows.subList(0, row)), rows.get(row), "");
                }
            }
        }
        require(
                best != null,
                "None of its first rows names a column of " + plan.target()
                        + ". Add a header, with commas, semicolons, tabs or bars between.");
        require(
                requireNonNull(best).skippedRows() >= 0,
                "An empty line comes before a title above its header. Remove it.");
        return best;
    }

    /**
     * Whether a load counts empty lines among those that it skips is not documented. Below one, the header is loaded
     * and left out in SQL. A title cannot be, and gives -1.
     */
    private static int skipped(List<List<String>> above) {
        Predicate<List<String>> empty = row -> row.equals(List.of(""));
        int titles = (int) above.stream().takeWhile(empty.negate()).count();
        return titles == above.size()
                ? titles + 1
                : above.stream()
                                .skip(titles)
                                .allMatch(row -> String.join("", row).isBlank())
                        ? titles
                        : -1;
    }

    /** Keys that the first lines lack are taken to be spelled as the table has them. */
    private FileShape jsonLines(String text, boolean gzipped) {
        Set<String> keys = new TreeSet<>();
        try (JsonParser parser = Json.MAPPER.createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.FIELD_NAME && parser.getParsingContext().getNestingDepth() == 1) {
                    keys.add(parser.currentName());
                }
            }
        } catch (IOException cutOff) {
            // The head ends anywhere, and BigQuery parses every line.
        }
        Set<String> seen =
                keys.stream().flatMap(key -> plan.column(key).stream()).collect(Collectors.toSet());
        plan.columns().keySet().stream()
                .filter(column -> !seen.contains(column))
                .forEach(keys::add);
        return new FileShape(FileShape.Format.JSON_LINES, gzipped, ',', 0, List.copyOf(keys), "");
    }

    /** A load takes its schema from one of its files, so only files with the very same may share one. */
    private FileShape parquet() {
        String damaged = "Its Parquet footer is cut off, encrypted or larger than 32 MiB. Write the file again.";
        require(file.size() >= 12, damaged);
        ByteBuffer tail = ByteBuffer.wrap(files.read(file, file.size() - 8, 8)).order(ByteOrder.LITTLE_ENDIAN);
        int length = tail.getInt();
        require(
                UTF_8.decode(tail).toString().equals("PAR1")
                        && length > 0
                        && length <= Math.min(LARGEST_FOOTER, file.size() - 12),
                damaged);
        List<SchemaElement> schema;
        try {
            schema = Util.readFileMetaData(
                            new ByteArrayInputStream(files.read(file, file.size() - 8 - length, length)), true)
                    .getSchema();
        } catch (IOException e) {
            throw new Refusal(damaged);
        }
        List<SchemaElement> columns = schema.stream().skip(1).toList();
        for (SchemaElement column : columns) {
            LogicalType type = column.getLogicalType();
            String name = "Its column " + column.getName();
            require(
                    column.getNum_children() == 0
                            && !String.valueOf(column.getRepetition_type()).equals("REPEATED"),
                    name + " is a list, a map or a group. Write it as JSON text.");
            require(
                    type == null
                            || !(type.isSetTIMESTAMP()
                                    ? type.getTIMESTAMP().getUnit().isSetNANOS()
                                    : type.isSetTIME()
                                            && type.getTIME().getUnit().isSetNANOS()),
                    name + " is in nanoseconds, which BigQuery would load as a number. Write it in microseconds.");
            require(
                    !column.getName().contains("."),
                    name + " has a dot in its name, which BigQuery cannot load. Rename it.");
        }
        return new FileShape(
                FileShape.Format.PARQUET,
                false,
                ',',
                0,
                columns.stream().map(SchemaElement::getName).toList(),
                Hashes.brief(columns.toString()));
    }

    /** The stored head may end before the stream does. */
    private static byte[] inflate(byte[] stored) {
        ByteArrayOutputStream head = new ByteArrayOutputStream();
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(stored))) {
            ByteStreams.limit(in, HEAD_BYTES).transferTo(head);
        } catch (IOException e) {
            require(
                    stored.length == HEAD_BYTES && head.size() > 0,
                    "Its gzip stream is damaged or cut off. Write the file again.");
        }
        return head.toByteArray();
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Refusal(otherwise);
        }
    }
}
