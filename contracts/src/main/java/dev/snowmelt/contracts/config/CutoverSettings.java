package dev.snowmelt.contracts.config;

import dev.snowmelt.contracts.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * @param waves the named ones in the file's order, and then the default one
 * @param approvers each one's public key, by name
 */
public record CutoverSettings(
        String freezeRole,
        boolean waiveOpenTransactions,
        int concurrency,
        int requiredApprovals,
        Map<String, String> approvers,
        List<String> ownPrincipals,
        List<Wave> waves) {
    /** The first wave that names the table. */
    public Wave waveOf(TableName table) {
        return waves.stream()
                .filter(wave -> wave.tables().stream().anyMatch(pattern -> pattern.matches(table)))
                .findFirst()
                .orElseThrow();
    }

    public Optional<Wave> wave(String name) {
        return waves.stream().filter(wave -> wave.name().equalsIgnoreCase(name)).findFirst();
    }

    /** A wave that the file no longer names is still rolled back or closed, with the default wave's settings. */
    public Wave waveOrDefault(String name) {
        return wave(name).orElse(waves.get(waves.size() - 1));
    }
}
