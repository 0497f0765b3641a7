package dev.snowmelt.operator.setup;

import dev.snowmelt.contracts.Json;
import java.util.Map;
import java.util.Optional;

/** What {@code init} asks. The patterns are narrow enough for an answer to be used in any of the files. */
public enum Question {
    NAME(
            "A name for the migration",
            "[a-z][a-z0-9-]{0,19}",
            "up to 20 lower-case letters, digits and hyphens, such as shop"),
    ACCOUNT(
            "The Snowflake account",
            "(?!.*snowflakecomputing)[A-Za-z0-9][\\w.-]*",
            "its identifier and not its URL, such as myorg-prod"),
    DATABASE(
            "The database to move",
            "[A-Za-z_][\\w$]*|\"[^\"\\p{Cc}]+\"",
            "one name, in double quotes if Snowflake needs them"),
    SCHEMAS(
            "Its schemas, with commas between",
            "((\\w+|\"\\w+\")([\\s,;]+|$))+",
            "names of letters, digits and underscores. Add any other to the migration file, with a `dataset`"),
    PROJECT("The Google Cloud project", "[a-z][a-z0-9-]{4,28}[a-z0-9]", "its id, such as acme-data"),
    LOCATION("BigQuery's location", "(?i)us|eu|[a-z]+-[a-z]+\\d+", "US, EU or a region such as europe-west4"),
    RUN("Run the services with `serve`, or as `functions`", "(?i)serve|functions", "serve or functions"),
    OPERATOR(
            "Who may send commands",
            "((user|group|serviceAccount):)?[\\w.+-]+@[\\w.-]+",
            "an e-mail address, or group:ADDRESS");

    private final String prompt;
    private final String pattern;
    private final String form;

    Question(String prompt, String pattern, String form) {
        this.prompt = prompt;
        this.pattern = pattern;
        this.form = form;
    }

    public String prompt() {
        return prompt + usual().map(answer -> " [" + answer + "]").orElse("") + ": ";
    }

    public Optional<String> usual() {
        return Optional.ofNullable(
                Map.of(SCHEMAS, "PUBLIC", LOCATION, "US", RUN, "serve").get(this));
    }

    public String flag() {
        return "--" + Json.label(this);
    }

    public boolean accepts(String answer) {
        return answer.length() < 2_000 && answer.matches(pattern);
    }

    public String remedy() {
        return flag() + " takes " + form + ".";
    }
}
