package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import dev.snowmelt.operator.host.Server;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.subethamail.smtp.server.SMTPServer;
import org.subethamail.wiser.Wiser;

/** Schedules, the cap on bytes billed, thresholds and the daily report. */
class MonitoringTest {
    private static final String TABLES =
            "CREATE TABLE A AS SELECT 1 AS N; CREATE TABLE B AS SELECT 1 AS N; CREATE TABLE C AS SELECT 1 AS N";

    @Test
    void twoInstancesShareOneCapAndTheNextRunGoesOn(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.serve(EnumSet.of(Service.RECONCILER));
            rig.source(TABLES);
            rig.start().expect(0);
            rig.append("reconcile: {max_bytes_billed: 25MiB}\n");

            long billed = rig.cost("bigquery bytes billed", () -> {
                Rig.Run first = rig.json("reconcile").expect(1);
                assertThat(Stream.of("A", "B", "C").map(first::verdict))
                        .containsExactlyInAnyOrder("match full", "match full", "not-checked");
                assertThat(first.out()).contains("does not fit in the 5.2 MB left", "max_bytes_billed");
            });

            assertThat(billed).isEqualTo(20L << 20);
            assertThat(Stream.of("A", "B", "C").map(rig.json("reconcile").expect(0)::verdict))
                    .containsExactlyInAnyOrder("match carried", "match carried", "match full");
            rig.tamper("UPDATE A SET N = 2 WHERE TRUE");
            assertThat(rig.cli("reconcile", "A", "--max-bytes-billed", "10MiB")
                            .expect(1)
                            .out())
                    .contains("differs", "could not be named", "cap");
            assertThat(rig.cli("reconcile", "--max-bytes-billed", "lots")
                            .expect(2)
                            .err())
                    .contains("such as 500GB");
        }
    }

    @Test
    void aScheduledRunBreachesThresholdsAndIsReportedOnce(@TempDir Path folder) throws Exception {
        Wiser mail = Wiser.create(
                SMTPServer.port(0).bindAddress(InetAddress.getLoopbackAddress()).hostName("localhost"));
        mail.start();
        try (Rig rig = new Rig(folder);
                Receiver hook = new Receiver(folder)) {
            rig.followClosely();
            Server orchestrator = rig.serve(EnumSet.of(Service.UNLOAD_ORCHESTRATOR));
            rig.serve(EnumSet.complementOf(EnumSet.of(Service.UNLOAD_ORCHESTRATOR)));
            rig.serve(EnumSet.of(Service.RECONCILER));
            rig.source(TABLES + "; CREATE TABLE \"<b>|*\" AS SELECT 1 AS N");
            rig.start().expect(1);
            orchestrator.close();
            Supplier<List<JsonNode>> breaches = rig.listen("reconcile", "threshold.breached");
            rig.tamper("UPDATE A SET N = 2 WHERE TRUE");
            rig.source("INSERT INTO B VALUES (2)");
            String earlier = LocalTime.now(ZoneId.of("Asia/Kathmandu"))
                    .minusMinutes(5)
                    .truncatedTo(ChronoUnit.MINUTES)
                    .toString();

            rig.append("""
                    overrides:
                      A: {thresholds: {differing_rows: 0, verdict_age: 1s}}
                      B: {thresholds: {lag: 1s, differing_rows: 0}}
                      C: {thresholds: {lag: 1s}}
                    timezone: asia/kathmandu
                    reconcile: {schedule: %s}
                    """.formatted(earlier));

            Rig.eventually(() -> assertThat(breaches.get())
                    .extracting(event -> event.get("table").asText() + " "
                            + event.get("threshold").asText())
                    .containsExactlyInAnyOrder(
                            "SANDBOX.PUBLIC.A differing_rows", "SANDBOX.PUBLIC.A verdict_age", "SANDBOX.PUBLIC.B lag"));
            Rig.eventually(() -> assertThat(rig.cli("report").out())
                    .contains("1 differing, 1 refused, 2 behind, 1 unproved, 2 passing"));
            rig.append("""
                    report:
                      schedule: %s
                      webhook: %s
                      email: {server: 'smtp://127.0.0.1:%d', from: snowmelt@example.com, to: [lead@example.com]}
                    """.formatted(earlier, hook.settings(), mail.getServer().getPortAllocated()));

            Rig.eventually(() -> assertThat(rig.log("--all"))
                    .filteredOn("report-sent"::equals)
                    .hasSize(2));
            Polling.sleep(Duration.ofSeconds(1));
            assertThat(hook.bodies).hasSize(1);
            assertThat(hook.bodies.get(0).get("text").asText())
                    .contains("| SANDBOX.PUBLIC.A |", "lacks 1 row", "## Lag", "&lt;b&gt;\\|\\*")
                    .doesNotContain("<b>");
            assertThat(mail.getMessages()).hasSize(1);
            MimeMessage message = mail.getMessages().get(0).getMimeMessage();
            assertThat(message.getSubject()).startsWith("Snowmelt sandbox: 1 differing");
            assertThat(((MimeMultipart) message.getContent()).getBodyPart(1).getContent())
                    .asString()
                    .contains("<td>SANDBOX.PUBLIC.B</td>", "&lt;b&gt;")
                    .doesNotContain("<b>");
            assertThat(rig.log("A")).containsOnlyOnce("verdict-reached");
            assertThat(breaches.get()).hasSize(3);

            hook.status = 500;
            assertThat(rig.cli("report", "--send").expect(3).err())
                    .contains("status 500")
                    .doesNotContain("room-token");
        } finally {
            mail.stop();
        }
    }
}
