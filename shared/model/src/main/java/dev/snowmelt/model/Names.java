package dev.snowmelt.model;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.plan.TargetName;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The name of everything that a migration makes for one table. Names are derived, never chosen, so a repeated
 * step meets its own earlier effect. They include the run, a random id from the log's first entry, because job
 * ids stay spent after a log is thrown away.
 */
public record Names(String migration, String run, TableName table) {
    public static final String MANIFEST = "manifest.json";

    /** Is on every job and resource, with the migration's name. The billing export keeps it. */
    public static final String LABEL = "snowmelt";

    /** Tells our jobs from those of others. */
    public static final String JOB_PREFIX = "snowmelt_";

    private static final Pattern PASSING =
            Pattern.compile("(\\w+_[0-9a-f]{16})_(STREAM|INITIAL|BATCH|STAGING|PIN|PROOF)_(\\d{1,18})(?:_\\w+)?");
    private static final Pattern STAGED = Pattern.compile("(?s)[^/]+/(batches|proofs)/(\\w+)/(\\d{1,18})/.*");

    /** What an object or a file was made for: one of a table's batches, or one of its reconciliations. */
    public record Purpose(String key, boolean proof, long number) {}

    /** An intake's jobs and work tables are named like those of a table in the work schema. */
    public static Names ofIntake(Migration migration, String run, String intake) {
        return new Names(
                migration.name(),
                run,
                new TableName(migration.source().database(), migration.source().workSchema(), intake));
    }

    /** Empty for what is meant to last, and for what is not ours. */
    public static Optional<Purpose> purposeOf(String name) {
        Matcher object = PASSING.matcher(name);
        Matcher file = STAGED.matcher(name);
        if (object.matches()) {
            return Optional.of(new Purpose(
                    object.group(1), object.group(2).matches("PIN|PROOF"), Long.parseLong(object.group(3))));
        }
        return file.matches()
                ? Optional.of(new Purpose(file.group(2), file.group(1).equals("proofs"), Long.parseLong(file.group(3))))
                : Optional.empty();
    }

    public static String proofsPrefix(String migration) {
        return migration + "/proofs/";
    }

    /** Safe in every kind of name, and unique to the run and the table. */
    public String key() {
        return readable(table) + "_" + owner();
    }

    /** The label value that marks a target table as this run's copy of this table. */
    public String owner() {
        return Hashes.brief(run, table);
    }

    public static String readable(TableName table) {
        String plain = table.table().replaceAll("\\W", "_");
        return plain.substring(0, Math.min(plain.length(), 40));
    }

    /** The stream that this batch reads. */
    public String stream(long batch) {
        return key() + "_STREAM_" + batch;
    }

    public String initialRowsStream(long batch) {
        return key() + "_INITIAL_" + batch;
    }

    public String batchTable(long batch) {
        return key() + "_BATCH_" + batch;
    }

    /** A reconciliation's stream in Snowflake, and its clone in BigQuery. */
    public String pin(long request, long batch) {
        return key() + "_PIN_" + request + "_" + batch;
    }

    /** Starts the name of everything else that a reconciliation makes on its way. */
    public String scratch(long request, String what) {
        return key() + "_PROOF_" + request + "_" + what;
    }

    /** Holds the keys and values that differ. */
    public TargetName results(long request, String what) {
        return work(key() + "_" + what + "_" + request);
    }

    public String proofPrefix(long request) {
        return proofsPrefix(migration) + key() + "/" + request + "/";
    }

    /** All that the table has in the staging bucket. */
    public List<String> stagingPrefixes() {
        return List.of(batchesPrefix(migration) + key() + "/", proofsPrefix(migration) + key() + "/");
    }

    public TargetName work(String name) {
        return new TargetName(workDataset(migration), name);
    }

    public String positionTable() {
        return key() + "_POSITION";
    }

    /** One for each load job of an attempt. */
    public List<String> stagingTables(long batch, int attempt, int parts) {
        return IntStream.range(0, parts)
                .mapToObj(part -> key() + "_STAGING_" + batch + "_" + attempt + "_" + part)
                .toList();
    }

    public String job(String step, long... numbers) {
        return JOB_PREFIX + key() + "_" + step + "_"
                + LongStream.of(numbers).mapToObj(Long::toString).collect(joining("_"));
    }

    public String batchPrefix(long batch) {
        return batchesPrefix(migration) + key() + "/" + batch + "/";
    }

    public String manifest(long batch) {
        return batchPrefix(batch) + MANIFEST;
    }

    public String mend(long batch) {
        return batchPrefix(batch) + "mend.json";
    }

    /** The private dataset for staging, position and pin tables. */
    public static String workDataset(String migration) {
        return "snowmelt_" + migration.replace('-', '_');
    }

    /** Starts the names of a cutover's fences in Snowflake. */
    public static String fences(String run) {
        return "FENCE_" + Hashes.brief(run) + "_";
    }

    public static String batchesPrefix(String migration) {
        return migration + "/batches/";
    }
}
