package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.model.ports.Bucket;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvidenceTest {
    private Rig rig;
    private Path folder;

    private interface Edit {
        void apply(FileSystem zip) throws IOException;
    }

    @Test
    void signedCommandsEndInABundleThatShowsEveryChange(@TempDir Path temporary) throws IOException {
        folder = temporary;
        try (Rig serving = Rig.serving(folder)) {
            rig = serving;
            rig.onlyOnCommand();
            Stream.of("lead", "dba", "stranger", "auditor")
                    .forEach(name -> rig.cli("keygen", path(name)).expect(0));
            assertThat(rig.cli("keygen", path("lead")).expect(2).err()).contains("never overwritten");
            rig.append("cutover:\n  approvals:\n    required: 2\n    approvers:\n      lead: %s      dba: %s"
                    .formatted(
                            Files.readString(folder.resolve("lead.pub")), Files.readString(folder.resolve("dba.pub"))));
            rig.source("CREATE TABLE ORDERS AS SELECT 'a private value' AS NOTE");
            rig.start().expect(0);

            approveAndCutOver();
            rig.cli("evidence", "--key", path("auditor"), "--out", path("evidence.zip"))
                    .expect(0);
            bundleIsWholeOrRefused();
            damagedLogGivesNoBundle();
        }
    }

    private void approveAndCutOver() {
        String[] run = {"cutover", "run", "--execute", "--override", "lag=agreed"};
        assertThat(approve("stranger", "run").expect(1).err()).contains("No key");
        assertThat(approve("lead.pub", "run").expect(2).err()).contains("not an Ed25519 private key");
        assertThat(approve("lead", "run", "--hours", "0").expect(1).err()).contains("expired");
        Stream.of("lead", "dba")
                .forEach(
                        name -> approve(name, "run", "--override", "lag=agreed").expect(0));
        rig.source("CREATE TABLE ADDED (ID INT)");
        rig.cli("sync").expect(0);
        assertThat(rig.cli(run).expect(1).err()).as("the tables are others now").contains("0 of 2 signatures");

        Stream.of("lead", "lead")
                .forEach(
                        name -> approve(name, "run", "--override", "lag=agreed").expect(0));
        approve("dba", "run").expect(0);
        approve("dba", "freeze", "--override", "lag=agreed").expect(0);
        assertThat(rig.cli(run).expect(1).err()).contains("1 of 2 signatures, from lead");
        approve("dba", "run", "--override", "lag=agreed").expect(0);
        rig.cli(run).expect(0);

        assertThat(rig.cli("cutover", "rollback", "--execute").expect(1).err()).contains("approve rollback");
        Stream.of("lead", "dba").forEach(name -> approve(name, "rollback").expect(0));
        rig.cli("cutover", "rollback", "--execute", "--discard-target-writes").expect(1);
        rig.cli("cutover", "rollback", "--execute").expect(0);
        assertThat(rig.cli(run).expect(1).err()).as("each counts once").contains("1 of 2 signatures");
        approve("dba", "run", "--override", "lag=agreed").expect(0);
        rig.cli(run).expect(0);
    }

    private void bundleIsWholeOrRefused() throws IOException {
        Rig.Run verified = rig.json("evidence", "verify", path("evidence.zip"), "--key", path("auditor.pub"))
                .expect(0);
        JsonNode proof = verified.table("ORDERS").get("proof");
        assertThat(proof.at("/source/digest")).isEqualTo(proof.at("/target/digest"));
        assertThat(proof.at("/target/query_id").asText()).startsWith("snowmelt_");
        assertThat(verified.json().get("approvals")).hasSize(6);
        assertThat(verified.out()).contains("\"lag\":\"agreed\"", "repointed").doesNotContain("private value");
        assertThat(rig.cli("evidence", "verify", path("evidence.zip"), "--key", path("lead.pub"))
                        .expect(1)
                        .err())
                .contains("did not sign");

        String series = "sandbox/migration/entries";
        assertThat(edited(zip -> replace(entry(zip, series, 3), "\"writer\":\"", "\"writer\":\"x")))
                .contains("changed");
        assertThat(edited(zip -> replace(entry(zip, series, -1), "\"writer\":\"", "\"writer\":\"x")))
                .contains("changed", "migration");
        assertThat(edited(zip -> Files.delete(entry(zip, series, 3)))).contains("is missing");
        assertThat(edited(zip -> Files.delete(entry(zip, series, -1)))).contains("cut off");
        assertThat(edited(zip -> replace(zip.getPath("report.html"), "match", "fine")))
                .contains("report.html was changed");
        assertThat(edited(zip -> replace(zip.getPath("index.json"), "sandbox", "another")))
                .contains("index was changed");
        assertThat(edited(zip -> Files.writeString(zip.getPath("notes.txt"), "all is well")))
                .contains("added to it: notes.txt");
    }

    /** With the checkpoints gone too, only what the other series and the pointer say can show a cut. */
    private void damagedLogGivesNoBundle() {
        rig.stack.sandbox().hooks().deliveries((subscription, attributes) -> 0);
        Bucket log = rig.stack.deployment().context("test").buckets().apply("sandbox-log");
        log.list("sandbox/", 10_000).stream()
                .filter(name -> name.contains("/checkpoints"))
                .forEach(log::delete);
        for (String series : List.of("_ORDERS/entries/", "migration/entries/")) {
            List<String> entries = log.list("sandbox/", 10_000).stream()
                    .filter(name -> name.contains(series))
                    .toList();
            entries.subList(entries.size() - 5, entries.size()).forEach(log::delete);
            assertThat(rig.cli("evidence", "--key", path("auditor"), "--out", path("cut.zip"))
                            .expect(1)
                            .err())
                    .contains("cut off", series.startsWith("_") ? "SANDBOX.PUBLIC.ORDERS" : "pointer.json");
        }
        assertThat(folder.resolve("cut.zip")).doesNotExist();
    }

    private String edited(Edit edit) throws IOException {
        Path copy = Files.copy(
                folder.resolve("evidence.zip"), folder.resolve("edited.zip"), StandardCopyOption.REPLACE_EXISTING);
        try (FileSystem zip = FileSystems.newFileSystem(copy)) {
            edit.apply(zip);
        }
        return rig.cli("evidence", "verify", copy.toString(), "--key", path("auditor.pub"))
                .expect(1)
                .err();
    }

    /** A negative index counts from the end. */
    private static Path entry(FileSystem zip, String series, int index) throws IOException {
        try (Stream<Path> files = Files.list(zip.getPath(series))) {
            List<Path> entries = files.sorted().toList();
            return entries.get(Math.floorMod(index, entries.size()));
        }
    }

    private static void replace(Path file, String from, String to) throws IOException {
        assertThat(Files.readString(file)).contains(from);
        Files.writeString(file, Files.readString(file).replace(from, to));
    }

    private Rig.Run approve(String key, String... options) {
        return rig.cli(Stream.concat(Stream.of("cutover", "approve", "--key", path(key)), Stream.of(options))
                .toArray(String[]::new));
    }

    private String path(String name) {
        return folder.resolve(name).toString();
    }
}
