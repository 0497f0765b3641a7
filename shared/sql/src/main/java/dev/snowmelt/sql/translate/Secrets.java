package dev.snowmelt.sql.translate;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds passwords, keys and tokens in SQL, and in the code and comments inside it. */
public final class Secrets {
    private static final Pattern SECRET = Pattern.compile(String.join(
            "|",
            "(?i:(?:password|passwd|secret|passphrase|(?:api|access|private|master|aws)_?key)\\w{0,20}+|(?:sas|auth|access|oauth|aws|refresh)_token)[\"']{0,2}\\s{0,20}+(?::?=>?|:)\\s{0,20}+(?:'{1,2}|\"|\\$\\$)[^'\"\\s$][^'\"]{2,}+",
            "(?i:(?:password|pwd|sig)=)[^\\s'\";&:$(]{6,}+(?=[;&'\"])",
            "-----BEGIN [A-Z ]{0,20}PRIVATE KEY[^'\"]*+",
            "(?<=://)[^\\s/@:'\"]{1,100}+:[^\\s/@'\"]{1,200}+(?=@)",
            "\\b(?:AKIA|ASIA)[A-Z0-9]{16}\\b",
            "\\b(?:AIza|gh[pousr]_|github_pat_|xox[a-z]-|[sr]k[-_](?:live|proj|ant)|whsec_|ya29\\.|eyJ)[\\w.-]{16,}+",
            "\\bBearer [\\w.~+/=-]{16,}+"));

    private Secrets() {}

    public static String hide(String text) {
        return SECRET.matcher(text).replaceAll("[secret]");
    }

    /** The first one, if there is any. */
    public static Optional<Finding> find(String sql) {
        Matcher found = SECRET.matcher(sql);
        if (!found.find()) {
            return Optional.empty();
        }
        String before = sql.substring(0, found.start());
        return Optional.of(new Finding(
                Finding.Severity.REFUSED,
                1 + (int) before.chars().filter(next -> next == '\n').count(),
                found.start() - before.lastIndexOf('\n'),
                "This looks like a secret, so nothing of it was sent.",
                "Take it out, and change it where it is used."));
    }
}
