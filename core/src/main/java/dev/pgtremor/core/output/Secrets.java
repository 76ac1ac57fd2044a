package dev.pgtremor.core.output;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hides passwords, tokens and keys in a command line, in parameters, and in whatever repeats them. Every secret becomes
 * the same three stars, so runs that differ only in a secret have the same parameters.
 */
public final class Secrets {
    private static final String HIDDEN = "***";

    /** Shorter ones occur in innocent text, and hiding them there would give them away. */
    private static final int SHORTEST_KNOWN = 4;

    /** A word of a name ends like this. A key alone is not enough, since a workload has keys of its own. */
    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?:password|passwd|passphrase|(?<!by|com|multi)pass|pwd|(?<![a-z])d?pw|secret|token|credentials?|authorization"
                    + "|(?:api|access|secret|private|auth|account|client|app|master|encryption|signing|licen[cs]e)_?key)(?![a-z])");

    /** These names are about a secret, and do not hold one. */
    private static final Pattern ABOUT_A_SECRET =
            Pattern.compile("^no_|_(?:file|path|dir|encryption|method|type|count|length|size|timeout|ttl)$");

    /** Every form has one of these, and few other lines do, so most need no closer look. */
    private static final List<String> HINTS =
            List.of("pass", "pw", "secret", "token", "credential", "auth", "key", "@", "identified");

    private static final String NAME = "(?<![\\w.-])(?<name>[\\w.-]{1,100}+)";
    private static final String QUOTED = "'(?:[^'\\\\]|\\\\.|'')*+'?|\"(?:[^\"\\\\]|\\\\.)*+\"?";

    /** Each form has a group "name", and a group "value" that is a secret if the name is that of one. */
    private static final List<Pattern> NAMED_FORMS = Stream.of(
                    // 'token=A B', as a shell command quotes one argument
                    "(?<![\\w=])(?<quote>['\"])" + NAME + "=(?<value>(?:(?!\\k<quote>).){1,1000}+)(?=\\k<quote>)",
                    // password=X, also in a URL's query or in a connection string
                    NAME + "\\s*=\\s*(?=(?<value>" + QUOTED + "|(?:[^\\s&\\\\]|\\\\.){1,2000}+))",
                    // --password X, inside a shell command
                    "(?<!\\S)(?=--)" + NAME + "\\s+(?=(?<value>" + QUOTED + "|[^\\s-]\\S*+))",
                    // "password": "X", and Authorization: Bearer X
                    NAME + "['\"]?:\\s*(?=(?<value>(?<=['\"]:\\s{0,9})(?:" + QUOTED + ")|(?:Bearer|Basic) \\S++))",
                    // PASSWORD 'X' in SQL, which an error message may cut off before the closing quote
                    NAME + "\\s+(?=(?<value>(?:[Ee]|U&)?'(?:[^'\\\\]|\\\\.|'')*+'?|\\$\\w*\\$.*+))",
                    // HammerDB repeats each setting that a script changes.
                    NAME + " from (?=(?<value>\\S++ to \\S++) for )")
            .map(Pattern::compile)
            .toList();

    /** In these forms, the group "value" is a secret whatever stands before it. */
    private static final List<Pattern> PLAIN_FORMS = Stream.of(
                    // The user's name may hold an @, and so may the password. A port and a path are no password.
                    "://[^\\s:/]{0,200}+:(?!\\d{1,5}[/?,])(?<value>\\S{1,1000})(?=@)",
                    "://[^\\s:/@]{0,200}+:(?<value>\\S{1,1000})(?=@)",
                    "(?<![^\\s='\"])[\\w.@%+-]{1,200}+:(?!//)(?<value>[^\\s/]{1,1000})(?=@(?:[A-Za-z\\[]|\\d+\\.))",
                    "(?i)identified\\s+by\\s+(?<value>" + QUOTED + ")",
                    "sshpass\\s+-p\\s*(?<value>" + QUOTED + "|\\S++)")
            .map(Pattern::compile)
            .toList();

    /** One whole argument that sets a name, perhaps behind an option as in --define=NAME=VALUE. Its value may hold anything. */
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?s)(?:--(?:define|param|env|set|variable)=)?(?<name>[^\\s=:/]+)=(?<value>.+)");

    /** One whole argument that is a URL. Its password may hold spaces. */
    private static final Pattern URL =
            Pattern.compile("(?s)(?:[\\w-]+=)?[\\w+:]+://[^\\s:/]*:(?!\\d{1,5}[/?,\\s])(?<value>[^@]+)@.*");

    /** Knows no secret, and hides them by their form alone. */
    public static final Secrets NONE = new Secrets(List.of(), null);

    private final List<String> known;

    /** Learns the secrets in the words of a command, and one more from elsewhere. */
    public Secrets(List<String> words, @Nullable String password) {
        this(secretsIn(words, password));
    }

    private Secrets(Collection<String> secrets) {
        known = secrets.stream()
                .map(secret -> secret.replaceAll("^['\"]|['\"]$", ""))
                .filter(secret -> secret.length() >= SHORTEST_KNOWN)
                .distinct()
                .toList();
    }

    /** Knows exactly these secrets, as {@link #known} gave them. */
    public static Secrets knowing(Collection<String> secrets) {
        return new Secrets(secrets);
    }

    public List<String> known() {
        return known;
    }

    /** Also knows the secrets among these variables, which a script may echo. */
    public Secrets withEnvironment(Map<String, String> environment) {
        List<String> all = new ArrayList<>(known);
        environment.forEach((name, value) -> {
            // The shell's own PWD is a folder.
            if (isSecretName(name) && !name.matches("(OLD)?PWD")) {
                all.add(value);
            } else if (value.contains("://")) {
                markByForm(value, new BitSet(), all::add);
            }
        });
        return new Secrets(all);
    }

    public List<String> hideInCommand(List<String> command) {
        return hideInCommand(command, secret -> {});
    }

    /** Hides the whole value of a parameter that is named like a secret, and any secret within the other values. */
    public static Parameters hideIn(Parameters parameters) {
        Map<String, String> shown = new TreeMap<>(parameters.values());
        shown.replaceAll((name, value) -> isSecretName(name) ? HIDDEN : hideInArgument(value, secret -> {}));
        return Parameters.of(shown);
    }

    public static Labels hideIn(Labels labels) {
        return labels.params().values().isEmpty()
                ? labels
                : new Labels(
                        labels.experiment(),
                        labels.variant(),
                        labels.revision(),
                        labels.asBaseline(),
                        hideIn(labels.params()),
                        labels.criteria(),
                        labels.build(),
                        labels.block());
    }

    public String hide(String text) {
        BitSet hidden = new BitSet();
        for (String secret : known) {
            for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length())) {
                hidden.set(at, at + secret.length());
            }
        }
        markByForm(text, hidden, secret -> {});
        return starred(text, hidden);
    }

    private static boolean isSecretName(String spelling) {
        String name = Parameters.name(spelling.replaceAll("(?<=[a-z])(?=[A-Z])", "_"));
        return SECRET_NAME.matcher(name).find() && !ABOUT_A_SECRET.matcher(name).find();
    }

    private static List<String> secretsIn(List<String> words, @Nullable String password) {
        List<String> found = new ArrayList<>(Stream.ofNullable(password).toList());
        hideInCommand(words, found::add);
        return found;
    }

    private static List<String> hideInCommand(List<String> command, Consumer<String> found) {
        List<String> shown = new ArrayList<>();
        for (int i = 0; i < command.size(); i++) {
            String word = command.get(i);
            String before = i == 0 ? "" : command.get(i - 1);
            boolean afterOption = before.matches("--[\\w-]+") && isSecretName(before);
            if (afterOption
                    || (before.equals("-p") && i > 1 && command.get(i - 2).endsWith("sshpass"))) {
                found.accept(word);
                shown.add(HIDDEN);
            } else if (before.endsWith("sshpass") && word.matches("(?s)-p.+")) {
                found.accept(word.substring(2));
                shown.add("-p" + HIDDEN);
            } else {
                shown.add(hideInArgument(word, found));
            }
        }
        return shown;
    }

    private static String hideInArgument(String word, Consumer<String> found) {
        Matcher assignment = ASSIGNMENT.matcher(word);
        Matcher whole = assignment.matches() && isSecretName(assignment.group("name")) ? assignment : URL.matcher(word);
        BitSet hidden = new BitSet();
        if (whole.matches()) {
            found.accept(whole.group("value"));
            hidden.set(whole.start("value"), whole.end("value"));
        }
        markByForm(word, hidden, found);
        return starred(word, hidden);
    }

    /** Marks the characters that some form shows to be a secret. The forms overlap, so each looks at the original text. */
    private static void markByForm(String text, BitSet hidden, Consumer<String> found) {
        if (HINTS.stream().noneMatch(text.toLowerCase(Locale.ROOT)::contains)) {
            return;
        }
        for (Pattern form :
                Stream.concat(NAMED_FORMS.stream(), PLAIN_FORMS.stream()).toList()) {
            for (Matcher match = form.matcher(text); match.find(); ) {
                if (PLAIN_FORMS.contains(form) || isSecretName(match.group("name"))) {
                    found.accept(match.group("value"));
                    hidden.set(match.start("value"), match.end("value"));
                }
            }
        }
    }

    private static String starred(String text, BitSet hidden) {
        StringBuilder shown = new StringBuilder();
        int done = 0;
        for (int from = hidden.nextSetBit(0); from >= 0; from = hidden.nextSetBit(done)) {
            shown.append(text, done, from).append(HIDDEN);
            done = hidden.nextClearBit(from);
        }
        return shown.append(text, done, text.length()).toString();
    }
}
