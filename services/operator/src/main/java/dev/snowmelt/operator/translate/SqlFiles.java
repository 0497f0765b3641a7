package dev.snowmelt.operator.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.operator.Exit;
import dev.snowmelt.sql.translate.Translator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds and reads the inputs. One that cannot be read holds up no other. */
public final class SqlFiles {
    private static final String PROJECT_FILE = "dbt_project.yml";
    private static final Set<String> BUILT_BY_DBT = Set.of("target", "dbt_packages", "dbt_modules", "logs");
    /** Not profiles.yml, which has credentials. */
    private static final Pattern PART_OF_PROJECT =
            Pattern.compile("(?i)(?!profiles\\.ya?ml$).*\\.(sql|ya?ml|csv|md|py)");

    private static final Pattern SCRIPT = Pattern.compile("(?i).*\\.(sql|ddl)");

    private SqlFiles() {}

    public static List<SqlFile> read(List<Path> paths) throws IOException {
        List<SqlFile> files = new ArrayList<>();
        for (Path path : paths) {
            if (Files.isDirectory(path)) {
                files.addAll(folder(path.toRealPath(), paths.size() > 1));
            } else if (path.toString().toLowerCase(Locale.ROOT).matches(".*\\.(jsonl|ndjson)")) {
                try (InputStream in = Files.newInputStream(path)) {
                    files.addAll(records(text(in, path.toString())));
                }
            } else {
                files.add(file(path.toRealPath(), String.valueOf(path.getFileName()), SqlFile.Kind.SCRIPT));
            }
        }
        return files;
    }

    public static String text(InputStream in, String name) throws IOException {
        byte[] bytes = in.readNBytes(10 * Translator.LONGEST_SCRIPT);
        if (in.read() >= 0) {
            throw new Exit.Stop(Exit.WRONG_CALL, name + " has more than 500 MB. Split it.");
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new Exit.Stop(Exit.WRONG_CALL, name + " is not UTF-8 text. Save it as UTF-8.");
        }
    }

    /** A record without an id gets its line's number. */
    public static List<SqlFile> records(String text) {
        List<String> lines = text.replaceFirst("\\A\uFEFF", "").lines().toList();
        return IntStream.range(0, lines.size())
                .filter(line -> !lines.get(line).isBlank())
                .mapToObj(line -> record(lines.get(line), line + 1))
                .toList();
    }

    private static SqlFile record(String line, int number) {
        JsonNode record;
        try {
            record = Json.MAPPER
                    .reader()
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(line);
        } catch (IOException e) {
            record = Json.MAPPER.nullNode();
        }
        return new SqlFile(
                record.has("id") ? record.get("id") : IntNode.valueOf(number),
                record.path("sql").asText(),
                SqlFile.Kind.RECORD,
                record.path("sql").isTextual()
                        ? null
                        : "Line " + number + " is not a JSON object with the text `sql`.");
    }

    private static List<SqlFile> folder(Path root, boolean named) throws IOException {
        Map<Path, SqlFile.Kind> found = new TreeMap<>();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            private @Nullable Path project;

            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                String name = String.valueOf(folder.getFileName());
                if (!folder.equals(root)
                        && (name.startsWith(".")
                                || (Objects.equals(folder.getParent(), project) && BUILT_BY_DBT.contains(name))
                                || Files.exists(folder.resolve(ReviewQueue.FILE)))) {
                    return FileVisitResult.SKIP_SUBTREE;
                }
                project = Files.exists(folder.resolve(PROJECT_FILE)) ? folder : project;
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                String name = String.valueOf(file.getFileName());
                boolean sql = SCRIPT.matcher(name).matches();
                if (project != null
                        && file.startsWith(project)
                        && PART_OF_PROJECT.matcher(name).matches()) {
                    found.put(
                            file,
                            !sql
                                    ? SqlFile.Kind.DBT_OTHER
                                    : project.relativize(file).startsWith("macros")
                                            ? SqlFile.Kind.DBT_MACRO
                                            : SqlFile.Kind.DBT_MODEL);
                } else if (sql && !name.startsWith(".")) {
                    found.put(file, SqlFile.Kind.SCRIPT);
                }
                return FileVisitResult.CONTINUE;
            }
        });
        if (found.isEmpty()) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL, root + " has no .sql or .ddl file. Name another folder, or the files themselves.");
        }
        Path base = named ? requireNonNullElse(root.getParent(), root) : root;
        return List.copyOf(found.entrySet()).parallelStream()
                .map(file -> file(file.getKey(), base.relativize(file.getKey()).toString(), file.getValue()))
                .toList();
    }

    private static SqlFile file(Path path, String name, SqlFile.Kind kind) {
        String fault;
        try {
            if (Files.size(path) <= Translator.LONGEST_SCRIPT) {
                return new SqlFile(TextNode.valueOf(name), Files.readString(path), kind, null);
            }
            fault = "It has more than 50 MB, and must be split.";
        } catch (CharacterCodingException e) {
            fault = "It is not UTF-8 text, and must be saved as that.";
        } catch (IOException e) {
            fault = Exit.explain(e);
        }
        return new SqlFile(TextNode.valueOf(name), "", kind, fault);
    }
}
