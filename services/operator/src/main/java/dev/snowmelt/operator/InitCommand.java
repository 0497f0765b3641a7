package dev.snowmelt.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Service;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.host.Provisioning;
import dev.snowmelt.operator.setup.Question;
import dev.snowmelt.operator.setup.Starter;
import dev.snowmelt.operator.view.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description =
                "Write the migration file, the Terraform variables and the Snowflake script. It asks for what no flag gives.")
final class InitCommand extends Subcommand {
    private final Map<Question, String> answers = new EnumMap<>(Question.class);

    @Option(names = "--dir", paramLabel = "DIR", description = "Where the files go (default: here).")
    private Path folder = Path.of(".");

    @Option(names = "--create", description = "For `serve`: also create the buckets, topics and subscriptions.")
    private boolean create;

    @Option(names = "--name", paramLabel = "NAME", description = "Of the migration, such as shop.")
    void name(String answer) {
        give(Question.NAME, answer);
    }

    @Option(names = "--account", paramLabel = "ID", description = "The Snowflake account, such as myorg-prod.")
    void account(String answer) {
        give(Question.ACCOUNT, answer);
    }

    @Option(names = "--database", paramLabel = "NAME", description = "The database to move.")
    void database(String answer) {
        give(Question.DATABASE, answer);
    }

    @Option(names = "--schemas", paramLabel = "A,B", description = "Its schemas (default: PUBLIC).")
    void schemas(String answer) {
        give(Question.SCHEMAS, answer);
    }

    @Option(names = "--project", paramLabel = "ID", description = "The Google Cloud project.")
    void project(String answer) {
        give(Question.PROJECT, answer);
    }

    @Option(names = "--location", paramLabel = "US|EU|REGION", description = "BigQuery's (default: US).")
    void location(String answer) {
        give(Question.LOCATION, answer);
    }

    @Option(
            names = "--run",
            paramLabel = "serve|functions",
            description = "How the services will run (default: serve).")
    void run(String answer) {
        give(Question.RUN, answer);
    }

    @Option(
            names = "--operator",
            paramLabel = "ADDRESS",
            description = "Who may send commands: a user, or group:ADDRESS.")
    void operator(String answer) {
        give(Question.OPERATOR, answer);
    }

    private void give(Question question, String answer) {
        answers.put(question, answer.strip());
    }

    @Override
    public Integer call() throws IOException {
        answers.forEach((question, answer) -> {
            if (!question.accepts(answer)) {
                throw new Exit.Stop(Exit.WRONG_CALL, question.remedy());
            }
        });
        if (!main().file().equals(Path.of(Starter.MIGRATION))) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL,
                    "init writes " + Starter.MIGRATION
                            + " among other files. Leave out -c, and name their folder with --dir.");
        }
        requireNew(List.of(Starter.MIGRATION));
        ask();
        Path module = Path.of(System.getProperty("snowmelt.root", "."), "deploy", "gcp")
                .toAbsolutePath()
                .normalize();
        Starter starter = new Starter(
                answers, Files.createDirectories(folder).toRealPath().relativize(module));
        if (create && starter.deploysFunctions()) {
            throw new Exit.Stop(Exit.WRONG_CALL, "For functions, Terraform creates everything. Leave --create out.");
        }
        Map<String, String> files = starter.files();
        requireNew(files.keySet());
        Files.createFile(
                folder.resolve(Starter.KEY),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
        Files.writeString(
                folder.resolve(".gitignore"),
                "\n" + Starter.KEY + "\n.terraform/\n*.tfstate*\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
        Terminal terminal = main().terminal();
        terminal.result(
                Map.of("files", files.keySet()),
                () -> terminal.say("Wrote " + Words.list(files.keySet()) + " to " + folder + "\n\n"
                        + starter.nextSteps().strip()));
        if (create) {
            provision();
        }
        return Exit.DONE;
    }

    private void provision() throws IOException {
        try (Deployment deployment = new Deployment(folder.resolve(Starter.MIGRATION))) {
            Provisioning provisioning = new Provisioning(deployment);
            provisioning.createBucketsAndTopics();
            provisioning.createSubscriptions(EnumSet.allOf(Service.class));
        } catch (Fault fault) {
            throw new Exit.Stop(
                    Exit.SERVICE_FAILED,
                    fault.getMessage() + "\nThe files are written. `snowmelt serve --create` tries the rest again.");
        }
    }

    /** Flags for all that has no default mean that nobody is there to ask. */
    private void ask() throws IOException {
        List<Question> open = Stream.of(Question.values())
                .filter(question -> !answers.containsKey(question))
                .toList();
        boolean asking = open.stream().anyMatch(question -> question.usual().isEmpty());
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (Question question : open) {
            answers.put(question, asking ? ask(question, in) : question.usual().orElseThrow());
        }
    }

    private String ask(Question question, BufferedReader in) throws IOException {
        PrintWriter err = main().terminal().err();
        while (true) {
            err.append(question.prompt()).flush();
            String line = in.readLine();
            String answer = line == null || line.isBlank() ? question.usual().orElse("") : line.strip();
            if (question.accepts(answer)) {
                return answer;
            }
            // Answers from a pipe would slip to the next question.
            if (line == null || !main().terminal().interactive()) {
                throw new Exit.Stop(Exit.WRONG_CALL, "\nNothing was written. " + question.remedy());
            }
            err.println(question.remedy());
        }
    }

    private void requireNew(Collection<String> names) {
        List<Path> taken =
                names.stream().map(folder::resolve).filter(Files::exists).toList();
        if (!taken.isEmpty()) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL,
                    "Nothing was written, since it would overwrite " + Words.list(taken)
                            + ". Name another folder with --dir.");
        }
    }
}
