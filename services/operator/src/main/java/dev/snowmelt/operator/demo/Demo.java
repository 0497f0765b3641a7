package dev.snowmelt.operator.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.io.Resources;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.operator.Exit;
import dev.snowmelt.operator.Main;
import dev.snowmelt.operator.host.LocalStack;
import dev.snowmelt.operator.translate.ReviewQueue;
import dev.snowmelt.operator.view.CutoverReport;
import dev.snowmelt.operator.view.Progress;
import dev.snowmelt.operator.view.Rows;
import dev.snowmelt.operator.view.StatusReport;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlParser;
import dev.snowmelt.sql.translate.Translator;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the story with the commands that a user would type. Any step that goes another way ends it with a failure. */
public final class Demo {
    private static final List<String> VIEWS = List.of("BEST_SELLERS", "POPULAR_PAGES");

    private final LocalStack stack;
    private final Terminal terminal;
    private int chapter;

    public Demo(LocalStack stack, Terminal terminal) {
        this.stack = stack;
        this.terminal = terminal;
    }

    public void run() throws IOException {
        chapter("A shop in Snowflake. Both warehouses are the local sandbox, so every time here is a sandbox time.");
        try (Console source = stack.deployment().sourceConsole(null);
                Progress progress = new Progress(terminal)) {
            List<SqlParser.Piece> statements = SqlParser.split(
                    Resources.toString(requireNonNull(Demo.class.getResource("shop.sql")), UTF_8), Dialect.SNOWFLAKE);
            for (SqlParser.Piece statement : statements) {
                progress.show((double) statements.indexOf(statement) / statements.size(), "filling the shop");
                Rows.of(source, statement.text());
            }
        }
        try (Shopkeeper writer = new Shopkeeper(stack.deployment().sourceConsole("SHOP_APP"))) {
            chapter("The snapshot, while the shop's application inserts, updates and deletes.");
            command(Exit.DONE, "start");
            chapter("The changes catch up. The application has committed " + writer.commits()
                    + " transactions so far.");
            command(Exit.DONE, "sync");
            corruptAndMend();
            carrySqlOver();
            cutOver(writer);
            checkOrders(writer);
        }
        chapter("The state event log.");
        command(Exit.DONE, "log");
        CutoverReport cutover =
                StatusReport.read(stack.deployment().context("operator")).cutover();
        terminal.say("\nThe data is equal. Writes were frozen for "
                + Terminal.seconds(requireNonNull(cutover.frozenMillis())) + " in the sandbox.");
    }

    private void corruptAndMend() {
        chapter("Someone changes one price in BigQuery by a cent. The reconciler names the row, and repair mends it.");
        command(Exit.DONE, "sql", "target", "UPDATE PRODUCTS SET PRICE = PRICE + NUMERIC '0.01' WHERE ID = 4242");
        command(Exit.DIFFERS_OR_REFUSED, "reconcile", "--show");
        command(Exit.DONE, "repair", "--execute");
    }

    private void carrySqlOver() throws IOException {
        Path inventory = stack.file().resolveSibling("inventory");
        Path translated = stack.file().resolveSibling("translated");
        chapter("The SQL around the data.");
        command(Exit.DONE, "inventory", "--out", inventory.toString());
        chapter(
                "It is translated, and each view's query runs on both warehouses. Only the task's schedule is left to a person.");
        command(
                Exit.DIFFERS_OR_REFUSED,
                "translate",
                inventory.resolve("sql").toString(),
                "--verify",
                "--out",
                translated.toString());
        List<String> open = Files.readAllLines(translated.resolve(ReviewQueue.FILE)).stream()
                .filter(line -> line.matches("\"(review|refused)\".*"))
                .toList();
        if (open.size() != 1 || !open.get(0).contains(Translator.TASK_NEEDS_CALLER)) {
            throw new Exit.Stop(Exit.DIFFERS_OR_REFUSED, "The demo failed: the review queue has " + open + ".");
        }
        for (String view : VIEWS) {
            command(
                    Exit.DONE,
                    "sql",
                    "target",
                    "-f",
                    translated.resolve("SANDBOX/PUBLIC/" + view + ".sql").toString());
        }
        terminal.say("\n"
                + Files.readString(translated.resolve("SANDBOX/PUBLIC/" + VIEWS.get(0) + ".sql"))
                        .strip());
        terminal.say("\nThe views are in BigQuery now, so the migration file tells the cutover to ignore Snowflake's.");
        Files.writeString(stack.file(), "cutover: {ignore: " + VIEWS + "}\n", StandardOpenOption.APPEND);
    }

    private void cutOver(Shopkeeper writer) {
        chapter("The checklist that the freeze enforces.");
        command(Exit.DONE, "cutover", "check");
        chapter("The freeze turns the application away.");
        command(Exit.DONE, "cutover", "freeze", "--execute");
        terminal.say("\nAfter " + writer.commits() + " transactions, the application is told: "
                + writer.awaitRefusal().replace('\n', ' '));
        chapter("The final delta, and the proof.");
        command(Exit.DONE, "cutover", "final-delta");
        chapter("The repoint.");
        command(Exit.DONE, "cutover", "repoint", "--execute");
    }

    /** A check that owes nothing to the digests: the application's own books. */
    private void checkOrders(Shopkeeper writer) {
        chapter("The application's own count of its orders, against BigQuery's.");
        try (Console target = stack.deployment().targetConsole()) {
            List<@Nullable String> found = Rows.of(
                            target, "SELECT COUNT(*), SUM(TOTAL) FROM ORDERS WHERE ID >= " + Shopkeeper.FIRST_ORDER)
                    .rows()
                    .get(0);
            terminal.say("Committed: " + writer.commits() + " orders for " + writer.takings() + ". In BigQuery: "
                    + found.get(0) + " orders for " + found.get(1) + ".");
            if (!("" + writer.commits()).equals(found.get(0))
                    || found.get(1) == null
                    || writer.takings().compareTo(new BigDecimal(found.get(1))) != 0) {
                throw new Exit.Stop(Exit.DIFFERS_OR_REFUSED, "The demo failed: the two differ.");
            }
        }
    }

    private void chapter(String title) {
        terminal.say("\n== " + ++chapter + ". " + title);
        terminal.out().flush();
    }

    private void command(int expected, String... arguments) {
        String typed = Stream.of(arguments)
                .map(argument -> argument.contains(" ") ? '"' + argument + '"' : argument)
                .collect(joining(" "));
        terminal.say("\n$ snowmelt " + typed);
        terminal.out().flush();
        int status = Main.run(
                terminal.out(),
                terminal.err(),
                terminal.interactive(),
                Stream.concat(Stream.of("-c", stack.file().toString()), Stream.of(arguments))
                        .toArray(String[]::new));
        if (status != expected) {
            throw new Exit.Stop(
                    Math.max(status, Exit.DIFFERS_OR_REFUSED),
                    "The demo failed: `" + typed + "` ended with status " + status + ", not " + expected + ".");
        }
    }
}
