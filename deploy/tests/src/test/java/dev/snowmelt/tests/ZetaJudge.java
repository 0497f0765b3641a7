package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.io.Resources;
import com.google.zetasql.LanguageOptions;
import com.google.zetasql.Parser;
import com.google.zetasql.SqlException;
import com.google.zetasql.parser.ASTNode;
import com.google.zetasql.parser.ASTNodes;
import com.google.zetasql.parser.ParseTreeVisitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Judges one translation, whoever made it. */
final class ZetaJudge extends ParseTreeVisitor {
    private static final LanguageOptions LANGUAGE = Zeta.options().getLanguageOptions();
    private static final Set<String> BUILT_IN = Stream.concat(
                    resource("bigquery-functions.txt").flatMap(line -> Stream.of(line.split(" ", -1))),
                    // The parser takes these subscripts for calls.
                    Stream.of("OFFSET", "ORDINAL", "SAFE_OFFSET", "SAFE_ORDINAL"))
            .collect(Collectors.toSet());

    private final Set<String> calls = new TreeSet<>();
    private final Set<String> names = new HashSet<>();
    private ASTNodes.ASTQuery outermost;

    private ZetaJudge() {}

    /** The lines that are neither empty nor comments. */
    static Stream<String> resource(String name) {
        try {
            return Resources.readLines(Resources.getResource(name), UTF_8).stream()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Empty if it passes.
     *
     * @param columns the input's; empty where there is a star, and "" for one without a name
     */
    static Optional<String> fault(String input, String output, List<String> tables, List<String> columns) {
        ZetaJudge judge = new ZetaJudge();
        try {
            Parser.parseScript(output, LANGUAGE).accept(judge);
        } catch (SqlException e) {
            return Optional.of(e.getMessage());
        }
        judge.calls.removeIf(call -> BUILT_IN.contains(call.replaceFirst("^SAFE\\.", ""))
                || Pattern.compile("(?i)FUNCTION\\s[^(]*\\b" + Pattern.quote(call.replaceFirst(".*\\.", ""))
                                + "\"?\\s*\\(")
                        .matcher(input)
                        .find());
        List<String> lost =
                tables.stream().filter(table -> !judge.names.contains(table)).toList();
        List<String> found = judge.columns();
        boolean kept = columns.isEmpty()
                || (found.size() == columns.size()
                        && IntStream.range(0, found.size())
                                .allMatch(place -> columns.get(place).isEmpty()
                                        || columns.get(place).equals(found.get(place))));
        return !judge.calls.isEmpty()
                ? Optional.of("BigQuery has no function " + judge.calls)
                : !lost.isEmpty()
                        ? Optional.of("it lacks the table " + lost)
                        : kept ? Optional.empty() : Optional.of("its columns are " + found + ", and not " + columns);
    }

    private List<String> columns() {
        ASTNode body = outermost;
        while (body instanceof ASTNodes.ASTQuery || body instanceof ASTNodes.ASTSetOperation) {
            body = body instanceof ASTNodes.ASTQuery query
                    ? query.getQueryExpr()
                    : ((ASTNodes.ASTSetOperation) body).getInputs().get(0);
        }
        return body instanceof ASTNodes.ASTSelect select
                ? select.getSelectList().getColumns().stream()
                        .map(ZetaJudge::nameOf)
                        .toList()
                : List.of();
    }

    private static String nameOf(ASTNodes.ASTSelectColumn column) {
        return column.getAlias() != null
                ? upper(column.getAlias().getIdentifier())
                : column.getExpression() instanceof ASTNodes.ASTPathExpression path
                        ? upper(path.getNames().get(path.getNames().size() - 1))
                        : "";
    }

    private static String upper(ASTNodes.ASTIdentifier name) {
        return name.getIdString().toUpperCase(Locale.ROOT);
    }

    @Override
    public void visit(ASTNodes.ASTQuery query) {
        outermost = outermost == null ? query : outermost;
        super.visit(query);
    }

    @Override
    public void visit(ASTNodes.ASTFunctionCall call) {
        calls.add(call.getFunction().getNames().stream().map(ZetaJudge::upper).collect(joining(".")));
        super.visit(call);
    }

    @Override
    public void visit(ASTNodes.ASTTVF call) {
        calls.add(call.getName().getNames().stream().map(ZetaJudge::upper).collect(joining(".")));
        super.visit(call);
    }

    @Override
    public void visit(ASTNodes.ASTIdentifier name) {
        names.add(upper(name));
        names.add(upper(name).replaceFirst(".*\\.", ""));
    }
}
