package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.contracts.config.MigrationFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitTest {
    @TempDir
    private Path folder;

    @Test
    void itWritesAMigrationThatOpensAndNeverOverwrites() throws IOException {
        init(
                        "--database",
                        "\"o'Hara; {x}\"",
                        "--schemas",
                        "public, \"Sales\"",
                        "--location",
                        "eu",
                        "--run",
                        "functions")
                .expect(0);

        Migration migration = MigrationFile.read(folder.resolve("migration.yaml"));
        assertThat(migration.includes(new TableName("o'Hara; {x}", "Sales", "ORDERS"), false))
                .isTrue();
        assertThat(migration.target().allowedLocations()).containsExactly("EU", "europe-west1");
        assertThat(Files.readString(folder.resolve("snowflake.sql")))
                .contains(
                        "GRANT SELECT ON FUTURE TABLES IN SCHEMA \"o'Hara; {x}\".\"Sales\" TO ROLE SNOWMELT;",
                        "gcs://" + migration.buckets().staging())
                .doesNotContain("ACCOUNTADMIN TO");
        assertThat(Files.readString(folder.resolve("terraform.tfvars")))
                .contains("[\"PUBLIC\",\"Sales\"]", "user:data@example.com");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("snowflake-key.p8"))))
                .isEqualTo("rw-------");

        assertThat(init("--database", "other").expect(2).err()).contains("would overwrite", "--dir");
    }

    @Test
    void aWrongAnswerIsNamedAndNothingIsWritten() {
        assertThat(init("--database", "shop", "--location", "Frankfurt am Main")
                        .expect(2)
                        .err())
                .contains("--location takes US, EU or a region");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void completionKnowsCommandsAndOptions() {
        assertThat(Rig.run("completion").expect(0).out())
                .contains("complete -F", "rollback", "--discard-target-writes");
    }

    private Rig.Run init(String... more) {
        return Rig.run(Stream.concat(
                        Stream.of(
                                "init",
                                "--dir",
                                folder.toString(),
                                "--name",
                                "shop",
                                "--account",
                                "acme-prod",
                                "--project",
                                "acme-data",
                                "--operator",
                                "data@example.com"),
                        Stream.of(more))
                .toArray(String[]::new));
    }
}
