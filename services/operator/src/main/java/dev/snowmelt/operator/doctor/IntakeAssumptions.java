package dev.snowmelt.operator.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.intake.FileShape;
import dev.snowmelt.model.intake.IntakePlan;
import dev.snowmelt.model.ports.TargetIntakes;
import dev.snowmelt.runtime.Context;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** How a load reads text, where the manual is silent: files that arrive rely on it. */
record IntakeAssumptions(Context context) {
    private static final String HARD = "a,\"b\"\n\t\\N \u0007é";

    private record Sample(FileShape.Format format, int skippedRows, String text) {}

    void textArrivesUnchanged(Trial trial) {
        Names names = trial.names();
        TargetIntakes intakes = context.target().intakes();
        IntakePlan plan = intakes.plan(new Intake(
                "doctor",
                "",
                trial.target().toString(),
                ImmutableMap.of("ID", "INT64", "NOTE", "STRING"),
                Intake.Mode.APPEND,
                List.of(),
                null,
                List.of(),
                new Intake.Spelling(null, null, null),
                Duration.ZERO,
                Wave.DEFAULT));
        intakes.prepare(names, plan, 0);
        List<Sample> samples = List.of(
                new Sample(FileShape.Format.CSV, 1, "\uFEFFID,NOTE\r\n1,\"" + HARD.replace("\"", "\"\"") + "\"\r\n"),
                new Sample(FileShape.Format.JSON_LINES, 0, Json.text(Map.of("ID", 2, "NOTE", HARD)) + "\n\n"));
        for (int position = 0; position < samples.size(); position++) {
            Sample sample = samples.get(position);
            String file = names.batchPrefix(1) + position;
            context.staging().write(file, sample.text().getBytes(UTF_8), 0);
            FileShape shape =
                    new FileShape(sample.format(), false, ',', sample.skippedRows(), List.of("ID", "NOTE"), "");
            TargetIntakes.Group group = new TargetIntakes.Group(names, plan, shape, trial.stagingTable(), position);
            Trial.ended(intakes.load(
                    trial.job(),
                    group,
                    List.of("gs://" + context.migration().buckets().staging() + "/" + file),
                    Trial.LIMIT));
            Trial.ended(intakes.apply(trial.job(), group, Trial.LIMIT));
        }
        Finding.require(
                trial.query("SELECT ID, NOTE FROM $T ORDER BY ID")
                        .equals(List.of(List.of("1", HARD), List.of("2", HARD))),
                "Quotes, line breaks or control characters were changed on their way.");
    }
}
