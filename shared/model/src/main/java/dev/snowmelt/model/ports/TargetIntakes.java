package dev.snowmelt.model.ports;

import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.intake.FileShape;
import dev.snowmelt.model.intake.IntakePlan;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Loads other people's files, and applies them to their table behind a position. */
public interface TargetIntakes {
    /** One group of files, on its way from {@code position} to the next. */
    record Group(Names names, IntakePlan plan, FileShape shape, String stagingTable, long position) {}

    /** Creates whichever of datasets and table is missing. Throws a {@code Refusal} if the table cannot be had. */
    IntakePlan plan(Intake intake);

    /** Creates the tables that hold the position and the deleted keys, if they are missing. */
    void prepare(Names names, IntakePlan plan, long position);

    /** The number of rows loaded. */
    Optional<Long> load(String job, Group group, List<String> uris, Duration limit);

    /** The number of rows that were not empty. Throws a {@code Refusal} for what cannot be read exactly, and has then changed nothing. */
    Optional<Long> apply(String job, Group group, Duration limit);
}
