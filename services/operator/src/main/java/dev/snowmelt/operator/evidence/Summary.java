package dev.snowmelt.operator.evidence;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.Approval;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Page;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the log says of a migration's proofs and cutovers. It holds no row's value. */
public record Summary(
        String migration,
        long entries,
        Map<String, String> waves,
        List<Step> steps,
        List<Signature> approvals,
        List<Proved> tables) {
    /** @param overrides lines of the checklist, with the reasons for which they were passed over */
    public record Step(long entry, Instant at, String wave, String what, Map<String, String> overrides) {}

    public record Signature(long entry, String approver, String publicKey, Approval.Statement statement) {}

    /** @param wave whose repoint rests on this verdict; without one, it is the latest verdict */
    public record Proved(
            TableName table,
            @Nullable String wave,
            @Nullable Instant at,
            Payload.@Nullable ReconcileCompleted proof) {
        private List<String> cells() {
            return proof == null
                    ? List.of(table.toString(), "", "never reconciled", "", "", "", "", "", "")
                    : List.of(
                            table.toString(),
                            requireNonNullElse(wave, ""),
                            proof.verdict().label(),
                            String.valueOf(at),
                            "" + proof.position(),
                            side(proof.source()),
                            side(proof.target()),
                            proof.basis() == null ? "" : proof.basis().method().label(),
                            String.join("; ", proof.waivers()));
        }

        private static String side(Payload.@Nullable Side side) {
            return side == null
                    ? ""
                    : Words.count(side.rows(), "row") + (side.digest() == null ? "" : ", digest " + side.digest())
                            + ", by " + side.queryId();
        }
    }

    public String sentence() {
        return "It holds " + Words.count(entries) + " log entries of " + migration + ", for " + tables.size()
                + " tables and checks."
                + waves.entrySet().stream()
                        .map(wave -> " Wave " + wave.getKey() + " is " + wave.getValue() + ".")
                        .collect(joining());
    }

    public Page page() {
        return new Page(
                "Evidence for " + migration,
                List.of(
                        section(
                                "Proofs",
                                sentence(),
                                List.of(
                                        "Table",
                                        "Wave",
                                        "Verdict",
                                        "At",
                                        "Position",
                                        "Snowflake",
                                        "BigQuery",
                                        "Method",
                                        "Waivers"),
                                tables,
                                Proved::cells),
                        section(
                                "Cutovers",
                                steps.isEmpty() ? "There was none." : "",
                                List.of("Entry", "At", "Wave", "Step", "Overrides"),
                                steps,
                                step -> List.of(
                                        "" + step.entry(),
                                        step.at().toString(),
                                        step.wave(),
                                        step.what(),
                                        step.overrides().entrySet().stream()
                                                .map(line -> line.getKey() + ": " + line.getValue())
                                                .collect(joining("; ")))),
                        section(
                                "Approvals",
                                approvals.isEmpty()
                                        ? "There was none."
                                        : "Each signature holds. Whose key it is, you must know yourself.",
                                List.of("Entry", "Step", "Wave", "Approver", "Public key"),
                                approvals,
                                signed -> List.of(
                                        "" + signed.entry(),
                                        signed.statement().action().typed(),
                                        signed.statement().wave(),
                                        signed.approver(),
                                        signed.publicKey()))));
    }

    private static <T> Page.Section section(
            String heading, String text, List<String> header, List<T> rows, Function<T, List<String>> cells) {
        return new Page.Section(
                heading,
                text,
                Stream.concat(Stream.of(header), rows.stream().map(cells)).toList());
    }
}
