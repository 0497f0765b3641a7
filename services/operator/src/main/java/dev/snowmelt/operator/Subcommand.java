package dev.snowmelt.operator;

import dev.snowmelt.contracts.Words;
import dev.snowmelt.operator.setup.OwnFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command, with the options that all of them share. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    /** @param report the file to open first */
    final void writeOwn(Path folder, Map<String, String> files, String report) throws IOException {
        List<String> kept = OwnFiles.write(folder, files);
        main().terminal().note("Written to " + folder + ". Start with " + report + ".");
        if (!kept.isEmpty()) {
            main().terminal()
                    .note("Left as they are, because someone else wrote or edited them: " + Words.list(kept) + ".");
        }
    }

    final Main main() {
        return (Main) spec.root().userObject();
    }
}
