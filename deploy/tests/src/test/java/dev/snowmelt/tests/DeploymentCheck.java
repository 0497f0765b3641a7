package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs after the tests, whose rigs have recorded what the services called. */
class DeploymentCheck {
    @Test
    void noServiceHoldsARightThatItNeverUses() throws IOException {
        Set<String> needed = new TreeSet<>();
        try (Stream<Path> files = Files.list(Rights.FOLDER)) {
            for (Path file : files.toList()) {
                needed.addAll(Files.readAllLines(file));
            }
        }
        assertThat(Rights.granted()).isSubsetOf(needed);
    }
}
