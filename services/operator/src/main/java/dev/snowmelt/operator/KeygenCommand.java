package dev.snowmelt.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.snowmelt.contracts.Keys;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.PrivateKey;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "keygen", description = "Make a key pair for approvals or evidence, and print its public key.")
final class KeygenCommand extends Subcommand {
    private static final int LONGEST_KEY = 10_000;

    @Parameters(paramLabel = "FILE", description = "Gets the private key, and FILE.pub the public one.")
    private Path file = Path.of("");

    @Override
    public Integer call() throws IOException {
        Keys.Pair pair = Keys.generate();
        try {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (FileAlreadyExistsException | NoSuchFileException e) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL,
                    file + " exists, or its folder does not. Name a new file: a key is never overwritten.");
        }
        Files.writeString(file, pair.privatePem());
        Files.writeString(file.resolveSibling(file.getFileName() + ".pub"), pair.publicKey() + "\n");
        main().terminal()
                .result(
                        Map.of("public_key", pair.publicKey()),
                        () -> main().terminal().say(pair.publicKey()));
        return Exit.DONE;
    }

    static PrivateKey privateKey(Path file) {
        return read(file, Keys::privateKey, "private");
    }

    static String publicKey(Path file) {
        return read(file, Keys::normal, "public");
    }

    private static <T> T read(Path file, Function<String, T> parse, String kind) {
        try (InputStream in = Files.newInputStream(file)) {
            return parse.apply(new String(in.readNBytes(LONGEST_KEY), UTF_8));
        } catch (IOException | IllegalArgumentException e) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL,
                    file + (e instanceof IOException ? " cannot be read." : " is not an Ed25519 " + kind + " key.")
                            + " `snowmelt keygen FILE` writes the private key to FILE, and the public one to FILE.pub.");
        }
    }
}
