package dev.snowmelt.model.proof;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.ports.Bucket;

/**
 * Makes a snapshot replace only the rows in some buckets. It is kept beside the batch's files.
 *
 * @param gap the source's digest less the target's
 */
public record Mend(int version, Sieve sieve, long sourceRows, Digest gap) {
    public static final int VERSION = 1;

    public static Mend read(Bucket staging, Names names, long batch) {
        return staging.read(names.mend(batch))
                .map(json -> Json.read(json, Mend.class))
                .orElseThrow(
                        () -> new Refusal(
                                "The staged files of its repair were deleted. Check the staging bucket's lifecycle rules, then run `snowmelt repair --execute`."));
    }
}
