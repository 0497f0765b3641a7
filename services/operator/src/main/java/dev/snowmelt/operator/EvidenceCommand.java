package dev.snowmelt.operator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.coordinator.Briefing;
import dev.snowmelt.eventlog.DamagedLog;
import dev.snowmelt.operator.evidence.Bundle;
import dev.snowmelt.operator.evidence.Summary;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.runtime.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "evidence",
        description = "Check the whole log, and write it with a summary to a signed bundle for an auditor.",
        subcommands = EvidenceCommand.Verify.class)
final class EvidenceCommand extends Subcommand {
    @Option(names = "--key", paramLabel = "FILE", description = "The private key to sign with.")
    private @Nullable Path key;

    @Option(names = "--out", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}.")
    private Path bundle = Path.of("evidence.zip");

    @Override
    public Integer call() throws IOException {
        if (key == null) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL, "Name the key to sign with, as --key FILE. `snowmelt keygen FILE` makes one.");
        }
        if (Files.exists(bundle)
                || !Files.isDirectory(requireNonNull(bundle.toAbsolutePath().getParent()))) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL, bundle + " exists, or its folder does not. Name a new file with --out.");
        }
        PrivateKey signer = KeygenCommand.privateKey(key);
        try (Deployment deployment = main().connect()) {
            Context context = deployment.context("operator");
            Summary summary = Bundle.write(
                    bundle, context, wave -> Briefing.pointedAt(context, deployment.secrets(), wave), signer);
            main().terminal()
                    .result(summary, () -> main().terminal().say("Wrote " + bundle + ". " + summary.sentence()));
            return Exit.DONE;
        } catch (DamagedLog e) {
            throw new Exit.Stop(Exit.DIFFERS_OR_REFUSED, e.getMessage() + " No bundle was written.");
        }
    }

    @Command(
            name = "verify",
            description = "Check a bundle against a public key. It needs no account and no migration file.")
    static final class Verify extends Subcommand {
        @Parameters(paramLabel = "BUNDLE", description = "The file that `snowmelt evidence` wrote.")
        private Path bundle = Path.of("");

        @Option(names = "--key", required = true, paramLabel = "FILE", description = "The public key that you trust.")
        private Path key = Path.of("");

        @Override
        public Integer call() {
            if (!Files.isRegularFile(bundle)) {
                throw new Exit.Stop(
                        Exit.WRONG_CALL,
                        "There is no file " + bundle + ". Name the bundle that `snowmelt evidence` wrote.");
            }
            Terminal terminal = main().terminal();
            try {
                Summary summary = Bundle.verify(bundle, KeygenCommand.publicKey(key));
                terminal.result(
                        summary,
                        () -> terminal.say(
                                summary.page().markdown() + "\nThe bundle is whole, and this key signed it."));
                return Exit.DONE;
            } catch (DamagedLog e) {
                throw new Exit.Stop(Exit.DIFFERS_OR_REFUSED, bundle + " is not to be trusted. " + e.getMessage());
            }
        }
    }
}
