package dev.snowmelt.operator.translate;

import dev.snowmelt.model.ports.Console;
import dev.snowmelt.operator.view.Rows;
import dev.snowmelt.snowflake.Quote;
import dev.snowmelt.sql.translate.Finding;
import dev.snowmelt.sql.translate.Secrets;
import dev.snowmelt.sql.translate.Translation;
import dev.snowmelt.sql.translate.Translator;
import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs each query, and each view's query, on both warehouses. It runs nothing that writes. */
public final class Verifier {
    private final Translator translator;
    private final Console source;
    private final Console target;
    private final String home;
    private int equal;

    /** @param home the schema that a script starts in, as SQL */
    public Verifier(Translator translator, Console source, Console target, String home) {
        this.translator = translator;
        this.source = source;
        this.target = target;
        this.home = home;
    }

    /** How many queries have given the same rows. */
    public int equal() {
        return equal;
    }

    public List<Finding> verify(Translation translation) {
        List<Finding> findings = new ArrayList<>();
        List<String> uses = new ArrayList<>(List.of("USE SCHEMA " + home));
        for (Translation.Statement statement : translation.statements()) {
            Script.Step step = statement.step();
            boolean translated = Translation.Status.of(statement.findings()) == Translation.Status.TRANSLATED;
            if (step.command() instanceof Command.Use use && use.kind().matches("SCHEMA|DATABASE")) {
                uses.add(step.text());
            } else if (translated && step.command() instanceof Command.Select) {
                compare(uses, step.text(), step.at()).ifPresent(findings::add);
            } else if (translated && step.command() instanceof Ddl.CreateView view) {
                List<String> parts = view.header().name().parts();
                List<String> within = new ArrayList<>(uses);
                if (parts.size() > 1) {
                    within.add("USE SCHEMA "
                            + Quote.name(parts.subList(0, parts.size() - 1).toArray(String[]::new)));
                }
                compare(within, view.queryText(), step.at()).ifPresent(findings::add);
            }
        }
        return findings;
    }

    private Optional<Finding> compare(List<String> uses, String query, Position at) {
        String translated =
                translator.translate(String.join(";\n", uses) + ";\n" + query).sql();
        String side = "Snowflake";
        String difference;
        try {
            uses.forEach(use -> Rows.of(source, use));
            Answer wanted = new Answer(List.of());
            source.run(query, wanted);
            side = "BigQuery";
            Answer found = new Answer(wanted.types());
            target.run(translated, found);
            difference = wanted.against(found);
        } catch (Console.Rejected rejected) {
            difference = side + " did not run it: "
                    + Secrets.hide(String.valueOf(rejected.getMessage())).replace('\n', ' ');
        }
        equal += difference == null ? 1 : 0;
        return Optional.ofNullable(difference)
                .map(message -> new Finding(
                        Finding.Severity.REVIEW,
                        at.line(),
                        at.column(),
                        message,
                        "Check that its tables are in step and not changing. Then compare the two by hand."));
    }
}
