package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Approval;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.cutover.ChecklistLine;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.Order;
import dev.snowmelt.runtime.CommandDesk;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Pub/Sub does not say who published a command, so where the migration file lists approvers, their signatures decide. */
record Approvals(Scene scene) {
    private static final Duration LONGEST_LIFE = Duration.ofDays(30);

    Approval.Statement statement(Payload.Command command, Instant expiresAt, String nonce) {
        return new Approval.Statement(
                Approval.Statement.VERSION,
                scene.context().migration().name(),
                requireNonNull(scene.state().run()),
                command.action(),
                scene.name(),
                Hashes.sha256(Json.bytes(new TreeSet<>(scene.tables()))),
                new TreeMap<>(command.overrides()),
                command.discardTargetWrites(),
                expiresAt,
                nonce);
    }

    /** Checks an approval that has just been brought. */
    Order.Signed admit(Approval approval) {
        Order.Signed signed = scene.settings().approvers().entrySet().stream()
                .filter(approver -> approval.isSignedBy(approver.getValue()))
                .map(approver -> new Order.Signed(approver.getKey(), approver.getValue(), approval))
                .findFirst()
                .orElseThrow(
                        () -> new CommandDesk.Rejection(
                                "No key under `cutover.approvals.approvers` made this signature. Add the public key to the coordinator's migration file, or sign with another."));
        Approval.Statement given;
        try {
            given = approval.read();
        } catch (UncheckedIOException e) {
            throw new CommandDesk.Rejection(
                    "What was signed is not an approval. Make one with `snowmelt cutover approve`.");
        }
        if (given.expiresAt() == null
                || given.action() == null
                || !binds(
                        given,
                        Payload.Command.ofWave(
                                given.action(),
                                given.expiresAt(),
                                null,
                                given.overrides(),
                                given.discardTargetWrites()))) {
            throw new CommandDesk.Rejection(
                    "The approval is for another migration, wave or set of tables. Sign a new one.");
        }
        if (!given.expiresAt().isAfter(scene.now())
                || given.expiresAt().isAfter(scene.now().plus(LONGEST_LIFE))) {
            throw new CommandDesk.Rejection("The approval has expired, or lasts more than 30 days. Sign a new one.");
        }
        if (scene.state().approvals().containsKey(signed.identity())) {
            throw new CommandDesk.Rejection(
                    "This approval is in the log already, and each counts once. Sign a new one.");
        }
        return signed;
    }

    /** One for each approver who has approved this very command, and whose key is still listed. */
    List<Order.Signed> of(Payload.Command command) {
        Map<String, Order.Signed> byApprover = new TreeMap<>();
        scene.state().approvals().values().stream()
                .filter(held -> !held.used() && held.expiresAt().isAfter(scene.now()))
                .map(MigrationState.Held::signed)
                .filter(signed -> scene.settings().approvers().containsValue(signed.publicKey())
                        && binds(signed.approval().read(), command))
                .forEach(signed -> byApprover.putIfAbsent(signed.publicKey(), signed));
        return List.copyOf(byApprover.values());
    }

    ChecklistLine line(Payload.Command command) {
        int required = command.action().needsApproval() ? scene.settings().requiredApprovals() : 0;
        List<String> names =
                of(command).stream().map(Order.Signed::approver).sorted().toList();
        String evidence = required == 0
                ? "None is needed."
                : "`" + command.action().typed() + "` has " + names.size() + " of " + Words.count(required, "signature")
                        + (names.isEmpty() ? "." : ", from " + Words.list(names) + ".");
        return names.size() >= required
                ? ChecklistLine.ok(ChecklistLine.Item.APPROVALS, evidence)
                : ChecklistLine.failed(
                        ChecklistLine.Item.APPROVALS,
                        evidence,
                        "Have approvers run `snowmelt cutover approve "
                                + command.action().typed().substring("cutover ".length())
                                + " --key FILE`, with the same options as the command.");
    }

    private boolean binds(Approval.Statement given, Payload.Command command) {
        return given.equals(statement(command, given.expiresAt(), given.nonce()));
    }
}
