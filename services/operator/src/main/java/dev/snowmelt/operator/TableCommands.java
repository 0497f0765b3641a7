package dev.snowmelt.operator;

import dev.snowmelt.contracts.Action;
import dev.snowmelt.operator.doctor.Doctor;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Progress;
import dev.snowmelt.operator.view.StatusReport;
import dev.snowmelt.operator.view.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that start, hurry and show the copying of tables. */
final class TableCommands {

    private TableCommands() {}

    @Command(name = "start", description = "Snapshot every table, and follow its changes from then on.")
    static final class Start extends Steered {
        @Option(names = "--skip-doctor", description = "Start even though `doctor` has not passed on these accounts.")
        private boolean skipDoctor;

        @Override
        public Integer call() {
            if (!skipDoctor) {
                seeDoctor();
            }
            return steer(Action.START, List.of());
        }

        private void seeDoctor() {
            Terminal terminal = main().terminal();
            Doctor.Report report;
            try (Deployment deployment = main().connect();
                    Progress progress = new Progress(terminal)) {
                Doctor doctor = new Doctor(deployment);
                if (doctor.hasPassed()) {
                    return;
                }
                report = doctor.examine(progress);
            }
            report.lines().stream().filter(line -> !line.startsWith("ok")).forEach(terminal::note);
            if (!report.passed()) {
                throw new Exit.Stop(
                        Exit.DIFFERS_OR_REFUSED,
                        "The migration was not started, because `doctor` failed. Mend the above, and start again.");
            }
            terminal.note("doctor passed.");
        }
    }

    @Command(name = "sync", description = "Bring tables up to now, and try refused ones again.")
    static final class Sync extends Steered {
        @Parameters(paramLabel = "TABLE", description = Steered.TABLES)
        private List<String> tables = List.of();

        @Override
        public Integer call() {
            return steer(Action.SYNC, tables);
        }
    }

    @Command(
            name = "pause",
            description = "Stop following tables. A batch under way is finished, and `sync` still works.")
    static final class Pause extends Steered {
        @Parameters(paramLabel = "TABLE", description = Steered.TABLES)
        private List<String> tables = List.of();

        @Override
        public Integer call() {
            return steer(Action.PAUSE, tables);
        }
    }

    @Command(name = "resume", description = "Bring paused tables up to now, and follow them again.")
    static final class Resume extends Steered {
        @Parameters(paramLabel = "TABLE", description = Steered.TABLES)
        private List<String> tables = List.of();

        @Override
        public Integer call() {
            return steer(Action.RESUME, tables);
        }
    }

    @Command(name = "status", description = "Show where each table and the cutover stand.")
    static final class Status extends Subcommand {
        @Parameters(paramLabel = "TABLE", description = Steered.TABLES)
        private List<String> tables = List.of();

        @Override
        public Integer call() {
            try (Deployment deployment = main().connect()) {
                StatusReport.read(
                                deployment.context("operator"),
                                state -> Steered.select(
                                        state, tables, deployment.migration().checkNames(tables)))
                        .print(main().terminal());
                return Exit.DONE;
            }
        }
    }
}
