package dev.snowmelt.sandbox.bigquery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.store.Failure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A CSV load's rows, as text. An empty cell is NULL, bytes that are not UTF-8 are replaced, and a byte order mark stays. */
record CsvLoad(JsonNode load, List<Path> files) {
    void rows(Consumer<List<@Nullable String>> sink) {
        int width = load.at("/schema/fields").size();
        String quote = load.path("quote").asText("\"");
        Set<Boolean> compressions = new HashSet<>();
        for (Path file : files) {
            try (InputStream stored = new BufferedInputStream(Files.newInputStream(file))) {
                stored.mark(2);
                boolean gzipped = stored.read() == 0x1f && stored.read() == 0x8b;
                stored.reset();
                if (compressions.add(gzipped) && compressions.size() > 1) {
                    throw Failure.invalid("A load cannot have both compressed and uncompressed files.");
                }
                // Empty lines are not counted among those to skip, the less convenient reading.
                CsvReader.builder()
                        .fieldSeparator(load.path("fieldDelimiter").asText(",").charAt(0))
                        .quoteCharacter(quote.isEmpty() ? '\u0002' : quote.charAt(0))
                        .ofCsvRecord(new InputStreamReader(gzipped ? new GZIPInputStream(stored) : stored, UTF_8))
                        .stream()
                        .skip(load.path("skipLeadingRows").asLong())
                        .forEach(row -> {
                            if (row.getFieldCount() != width) {
                                throw Failure.invalid("Error while reading data: line " + row.getStartingLineNumber()
                                        + " has " + row.getFieldCount() + " columns: " + row.getFields());
                            }
                            sink.accept(Result.row(row.getFields().stream()
                                    .map(Strings::emptyToNull)
                                    .toArray()));
                        });
            } catch (IOException | UncheckedIOException e) {
                throw Failure.invalid("Error while reading data: " + e.getMessage());
            }
        }
    }
}
