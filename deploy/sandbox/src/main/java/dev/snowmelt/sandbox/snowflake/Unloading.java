package dev.snowmelt.sandbox.snowflake;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.http.Refused;
import dev.snowmelt.sandbox.store.Duck;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Expr;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** COPY INTO a stage, as Parquet, with the losses of Snowflake's plain unload. */
final class Unloading {
    private final Account account;
    private final Reading reading;

    Unloading(Account account, Reading reading) {
        this.account = account;
        this.reading = reading;
    }

    Result unload(Account.Stage stage, Command.Unload unload, String queryId) {
        Map<String, Expr> options = unload.options();
        if (!(options.get("FILE_FORMAT") instanceof Expr.Options format)
                || !Options.text(format.values(), "TYPE", "").equalsIgnoreCase("PARQUET")) {
            throw Failure.unsupported("unloading to anything but Parquet");
        }
        Rel rows = reading.query(unload.query());
        List<Rel.Output> columns = rows.columns("u");
        String select = IntStream.range(0, columns.size())
                .mapToObj(i -> inParquet(columns.get(i).value()) + " AS "
                        + Duck.name(
                                Options.flag(options, "HEADER") ? columns.get(i).name() : "_COL_" + i))
                .collect(joining(", "));
        Path folder = account.objects().scratch();
        List<List<@Nullable String>> written = account.store()
                .duck()
                .rows(
                        "COPY (SELECT %s FROM (%s) AS u) TO %s (FORMAT parquet, PER_THREAD_OUTPUT true, FILE_SIZE_BYTES %d, RETURN_STATS true)"
                                .formatted(
                                        select,
                                        rows.sql(),
                                        Duck.text(folder.toString()),
                                        Long.parseLong(Options.text(options, "MAX_FILE_SIZE", "16777216"))));
        List<List<@Nullable String>> files = new ArrayList<>();
        for (List<@Nullable String> file : written) {
            Path path = Path.of(requireNonNull(file.get(0)));
            if ("0".equals(file.get(1))) {
                path.toFile().delete();
                continue;
            }
            String name = "data_" + (Options.flag(options, "INCLUDE_QUERY_ID") ? queryId + "_" : "") + "0_"
                    + files.size() + "_0.snappy.parquet";
            try {
                files.add(Result.row(
                        name,
                        account.objects()
                                .put(
                                        stage.bucket(),
                                        stage.prefix() + unload.path() + name,
                                        path,
                                        "application/octet-stream",
                                        null)
                                .size(),
                        file.get(1)));
            } catch (Refused refused) {
                throw new Failure(Failure.Kind.DATA, "Failure using stage area. Cause: " + refused.getMessage());
            }
        }
        folder.toFile().delete();
        if (Options.flag(options, "DETAILED_OUTPUT")) {
            return Result.ofTexts(List.of("FILE_NAME", "FILE_SIZE", "ROW_COUNT"), files);
        }
        return Result.ofTexts(
                List.of("rows_unloaded", "input_bytes", "output_bytes"),
                List.of(Result.row(sum(files, 2), sum(files, 1), sum(files, 1))));
    }

    private String inParquet(Val value) {
        return switch (value.type().kind()) {
            case NTZ -> "date_trunc('millisecond', " + value.parts().micros() + ")";
            case TIME -> "make_timestamp(" + value.sql() + " // 1000000 * 1000)::TIME";
            case LTZ, TZ ->
                throw new Failure(
                        Failure.Kind.DATA, "TIMESTAMP_TZ and LTZ types are not supported for unloading to Parquet.");
            case LIST -> throw new Failure(Failure.Kind.DATA, "VECTOR cannot be unloaded.");
            case VARIANT, SHAPE -> reading.rules().wire(value);
            default -> value.sql();
        };
    }

    private static long sum(List<List<@Nullable String>> files, int column) {
        return files.stream()
                .mapToLong(file -> Long.parseLong(requireNonNull(file.get(column))))
                .sum();
    }
}
