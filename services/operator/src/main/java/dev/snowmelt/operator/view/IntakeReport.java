package dev.snowmelt.operator.view;

import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.state.Arrivals;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.runtime.Context;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One intake in a status report. */
public record IntakeReport(
        String intake,
        String target,
        long files,
        long rows,
        @Nullable String trouble,
        List<Arrivals.Rejected> setAside) {
    private static final int MOST_NOTES = 20;

    public static List<IntakeReport> read(Context context) {
        return Parallel.map(context.migration().intakes(), Deployment.READ_WIDTH, intake -> {
            Arrivals state = context.journal().intake(intake.name()).read().state();
            return new IntakeReport(
                    intake.name(),
                    intake.target(),
                    state.totals().files(),
                    state.totals().rows(),
                    state.trouble() == null ? null : state.trouble().message(),
                    List.copyOf(state.aside().values()));
        });
    }

    public Stream<String> sentences() {
        return Stream.concat(
                Stream.of("Intake " + intake + ": " + Words.count(files, "file") + " with " + Words.count(rows, "row")
                        + " loaded into " + target
                        + (setAside.isEmpty()
                                ? "."
                                : ", and " + Words.count(setAside.size()) + " set aside for `snowmelt replay`.")
                        + (trouble == null ? "" : " It is failing, and will try again. " + trouble)),
                setAside.stream().limit(MOST_NOTES).map(file -> "  " + file.name() + ": " + file.cause()));
    }
}
