package dev.snowmelt.contracts.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowmelt.contracts.TablePattern;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A YAML file as a JSON tree that remembers the line of every value. */
final class YamlDocument {
    private static final int MAX_VALUES = 500_000;
    private static final int MAX_DEPTH = 20;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final Path file;
    private final Map<List<String>, Integer> lines = new HashMap<>();
    private final JsonNode root;

    YamlDocument(Path file) {
        this.file = file;
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        options.setMaxAliasesForCollections(MAX_VALUES);
        try (InputStream in = Files.newInputStream(file)) {
            Node node = new Yaml(options).compose(new UnicodeReader(in));
            root = node == null ? NODES.objectNode() : convert(node, List.of());
        } catch (NoSuchFileException e) {
            throw new InvalidMigrationFile(file + ": no such file. Name the migration file with -c, or let"
                    + " `snowmelt init` or `snowmelt sandbox --dir DIR` write one.");
        } catch (MarkedYAMLException e) {
            // The parser's full message would quote the line, which may hold a pasted secret.
            throw new InvalidMigrationFile(file + ":" + (e.getProblemMark().getLine() + 1) + ": not valid YAML: "
                    + e.getProblem() + ". Indent with spaces, and quote a value that starts with * or {.");
        } catch (IOException | YAMLException e) {
            throw new InvalidMigrationFile(
                    file + ": cannot be read (" + e.getMessage() + "). It must be UTF-8 text of at most 3 MB.");
        }
    }

    JsonNode root() {
        return root;
    }

    int line(List<String> path) {
        return path.isEmpty() ? 1 : lines.getOrDefault(path, line(path.subList(0, path.size() - 1)));
    }

    String mistake(List<String> path, String message) {
        return file + ":" + line(path) + ": " + message;
    }

    InvalidMigrationFile invalid(List<String> path, String message) {
        return new InvalidMigrationFile(mistake(path, message));
    }

    TablePattern pattern(List<String> path, String text) {
        try {
            return TablePattern.parse(text);
        } catch (IllegalArgumentException e) {
            throw invalid(path, e.getMessage() + ".");
        }
    }

    SecretRef secret(JsonNode reference) {
        return SecretRef.parse(
                reference.asText(), requireNonNull(file.toAbsolutePath().getParent()));
    }

    private JsonNode convert(Node node, List<String> path) {
        lines.putIfAbsent(path, node.getStartMark().getLine() + 1);
        if (lines.size() > MAX_VALUES || path.size() > MAX_DEPTH) {
            throw new InvalidMigrationFile(mistake(
                    path,
                    "the file expands to more than " + MAX_VALUES + " values or " + MAX_DEPTH
                            + " levels. Use wildcards and `defaults` in place of aliases."));
        }
        if (node instanceof MappingNode mapping) {
            return object(mapping, path);
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = NODES.arrayNode();
            sequence.getValue().forEach(item -> array.add(convert(item, child(path, "" + array.size()))));
            return array;
        }
        // YAML 1.1 would also read a column named NO or ON as a boolean.
        ScalarNode scalar = (ScalarNode) node;
        String text = scalar.getValue();
        boolean plain = scalar.getScalarStyle() == DumperOptions.ScalarStyle.PLAIN;
        if (plain && text.matches("(?i)true|false")) {
            return NODES.booleanNode(Boolean.parseBoolean(text));
        }
        return plain && text.matches("0|[1-9]\\d{0,8}")
                ? NODES.numberNode(Integer.parseInt(text))
                : NODES.textNode(text);
    }

    private ObjectNode object(MappingNode mapping, List<String> path) {
        ObjectNode object = NODES.objectNode();
        for (NodeTuple pair : mapping.getValue()) {
            if (!(pair.getKeyNode() instanceof ScalarNode key)) {
                throw new InvalidMigrationFile(mistake(path, "a key must be plain text. Put it in quotes."));
            }
            List<String> place = child(path, key.getValue());
            if (lines.put(place, key.getStartMark().getLine() + 1) != null) {
                throw new InvalidMigrationFile(
                        mistake(place, "`" + key.getValue() + "` is given twice. Merge the two into one."));
            }
            if (!pair.getValueNode().getTag().equals(Tag.NULL)) {
                object.set(key.getValue(), convert(pair.getValueNode(), place));
            }
        }
        return object;
    }

    static List<String> child(List<String> path, String key) {
        return Stream.concat(path.stream(), Stream.of(key)).toList();
    }
}
