package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
    @Test
    void startRunsItOnceAndItLeavesNothingBehind(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            assertThat(rig.cli("start").expect(0).err())
                    .contains("doctor passed")
                    .doesNotContain("warning");

            assertThat(rig.rows("source", "SHOW TABLES IN SCHEMA SNOWMELT")).isEmpty();
            assertThat(rig.rows("source", "SHOW STREAMS IN SCHEMA SNOWMELT")).isEmpty();
            assertThat(rig.target("SELECT * FROM snowmelt_sandbox.INFORMATION_SCHEMA.TABLES"))
                    .isEmpty();
            assertThat(rig.get("storage", "/storage/v1/b/sandbox-staging/o").path("items"))
                    .isEmpty();
            assertThat(rig.cli("start").expect(0).err()).doesNotContain("doctor");
        }
    }

    @Test
    void aSnowflakeThatUnloadsFloatsAsSinglesStopsTheStart(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.source("CREATE TABLE READINGS (X FLOAT); INSERT INTO READINGS VALUES (0.1)");
            rig.stack.sandbox().hooks().tap((service, call, proceed) -> {
                if (call.text().contains("COPY INTO")) {
                    Rig.rewrite(call, "::DOUBLE AS \\\"C", "* 1.0001 AS \\\"C");
                }
                return proceed.get();
            });

            assertThat(rig.cli("start").expect(1).err()).contains("failed   floats arrive exactly", "was not started");

            // The applier's own check holds without the doctor.
            assertThat(rig.start().expect(1).table("READINGS").get("message").asText())
                    .contains("did not arrive with the digest");
            assertThat(rig.target("SELECT * FROM READINGS")).isEmpty();
        }
    }

    @Test
    void aBucketOutsideTheAllowedLocationsFails(@TempDir Path folder) throws IOException {
        try (Rig rig = new Rig(folder)) {
            rig.configure(text -> text.replace("location: US", "location: EU"));

            assertThat(rig.cli("doctor").expect(1).out())
                    .contains("failed   bucket sandbox-staging is in an allowed location: It is in US");
        }
    }
}
