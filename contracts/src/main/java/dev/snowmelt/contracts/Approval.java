package dev.snowmelt.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.security.PrivateKey;
import java.time.Instant;
import java.util.Map;

/**
 * One approver's signature.
 *
 * @param statement a {@link Statement} as the very JSON text that was signed
 */
public record Approval(String statement, String signature) {
    /**
     * What is approved.
     *
     * @param run tells this migration from an earlier one of the same name
     * @param tables the SHA-256 of the wave's table names
     * @param nonce makes two approvals of the same command differ, since each counts once
     */
    public record Statement(
            int version,
            String migration,
            String run,
            Action action,
            String wave,
            String tables,
            Map<String, String> overrides,
            boolean discardTargetWrites,
            Instant expiresAt,
            String nonce) {
        public static final int VERSION = 1;

        public Statement {
            overrides = requireNonNullElse(overrides, Map.of());
        }
    }

    public static Approval sign(Statement statement, PrivateKey key) {
        String text = Json.text(statement);
        return new Approval(text, Keys.sign(key, text.getBytes(UTF_8)));
    }

    public boolean isSignedBy(String publicKey) {
        return Keys.verifies(publicKey, statement.getBytes(UTF_8), signature);
    }

    public Statement read() {
        return Json.read(statement.getBytes(UTF_8), Statement.class);
    }
}
