package dev.snowmelt.operator.translate;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.snowmelt.operator.Exit;
import dev.snowmelt.operator.host.MigrationService;
import dev.snowmelt.sql.translate.Finding;
import dev.snowmelt.sql.translate.Secrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Has the BigQuery Migration Service translate, and reads its report as findings. An input with a secret stays here. */
public record GoogleEngine(MigrationService service) {
    public List<Outcome> translate(List<SqlFile> files) {
        List<Optional<Finding>> withheld =
                files.stream().map(GoogleEngine::reasonToWithhold).toList();
        Map<String, String> sent = IntStream.range(0, files.size())
                .filter(place -> withheld.get(place).isEmpty())
                .boxed()
                .collect(Collectors.toMap(
                        GoogleEngine::nameOf, place -> files.get(place).text()));
        Map<String, String> written = sent.isEmpty() ? Map.of() : service.translate(sent);
        Map<String, List<Finding>> reported = sent.isEmpty() ? Map.of() : report(written);
        return IntStream.range(0, files.size())
                .mapToObj(place -> {
                    String sql = written.get(nameOf(place));
                    List<Finding> findings = new ArrayList<>(reported.getOrDefault(nameOf(place), List.of()));
                    if (sql == null) {
                        findings.add(withheld.get(place)
                                .orElseGet(() -> refusal("Google's translator wrote nothing for it.")));
                    }
                    return Outcome.of(files.get(place), requireNonNullElse(sql, ""), findings);
                })
                .toList();
    }

    private static String nameOf(int place) {
        return place + ".sql";
    }

    private static Optional<Finding> reasonToWithhold(SqlFile file) {
        if (file.fault() != null) {
            return Optional.of(refusal(file.fault()));
        }
        return file.kind() == SqlFile.Kind.SCRIPT || file.kind() == SqlFile.Kind.RECORD
                ? Secrets.find(file.text())
                : Optional.of(refusal("The files of a dbt project are not sent."));
    }

    private static Finding refusal(String message) {
        return new Finding(Finding.Severity.REFUSED, 1, 1, message, "Try it without --engine google.");
    }

    /** Without a report, nothing shows that a file needs no review. */
    private static Map<String, List<Finding>> report(Map<String, String> written) {
        String report = written.entrySet().stream()
                .filter(file -> file.getKey().endsWith("translation_report.csv"))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(
                        () -> new Exit.Stop(
                                Exit.SERVICE_FAILED,
                                "Google's translator wrote no report. See the run under SQL translation in the BigQuery console."));
        try (CsvReader<NamedCsvRecord> rows = CsvReader.builder().ofNamedCsvRecord(report)) {
            return rows.stream()
                    .collect(Collectors.groupingBy(
                            row -> row.getField("FileName"),
                            Collectors.mapping(GoogleEngine::finding, Collectors.toList())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Finding finding(NamedCsvRecord row) {
        return new Finding(
                row.getField("Severity").equalsIgnoreCase("INFO") ? Finding.Severity.ASSUMED : Finding.Severity.REVIEW,
                requireNonNullElse(Ints.tryParse(row.getField("ScriptLine")), 1),
                requireNonNullElse(Ints.tryParse(row.getField("ScriptColumn")), 1),
                Secrets.hide(row.getField("Message")),
                "Google's translator calls this " + row.getField("Category") + ".");
    }
}
