package dev.pgtremor.core.output;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hides passwords in a command line, and in whatever repeats them. */
public final class Secrets {
    private static final String HIDDEN = "***";

    /** Shorter ones occur in innocent text, and hiding them there would give them away. */
    private static final int SHORTEST_KNOWN = 4;

    private static final List<Pattern> FORMS = List.of(
            Pattern.compile("(://[^\\s:/@]*:)(\\S+)(?=@)"),
            Pattern.compile(
                    "(?i)((?:password|passwd|secret|token)\\s*=\\s*)('(?:[^'\\\\]|\\\\.)*+'|\"[^\"]*+\"|(?:[^\\s&\\\\]|\\\\.)++)"));

    /** One word of a command that is nothing but a password, which may then hold spaces. */
    private static final Pattern WHOLE_WORD = Pattern.compile("(?s)((?:[A-Z_]*PASS(?:WORD)?|--[\\w-]*password)=)(.+)");

    /** Knows no password, and hides them by their form alone. */
    public static final Secrets NONE = new Secrets(List.of(), null);

    private final List<String> known = new ArrayList<>();

    /** Learns the passwords in these words, and one more from elsewhere. */
    public Secrets(List<String> words, @Nullable String password) {
        if (password != null) {
            known.add(password);
        }
        for (String word : words) {
            Stream.concat(Stream.of(WHOLE_WORD), FORMS.stream())
                    .flatMap(form -> form.matcher(word).results())
                    .forEach(found -> known.add(found.group(2).replaceAll("^['\"]|['\"]$", "")));
        }
        known.removeIf(secret -> secret.length() < SHORTEST_KNOWN);
        known.sort(Comparator.comparingInt(String::length).reversed());
    }

    public List<String> hideInCommand(List<String> command) {
        List<String> shown = new ArrayList<>();
        boolean passwordNext = false;
        for (String word : command) {
            Matcher whole = WHOLE_WORD.matcher(word);
            shown.add(passwordNext ? HIDDEN : whole.matches() ? whole.group(1) + HIDDEN : hideByForm(word));
            passwordNext = word.matches("--[\\w-]*password")
                    || (word.equals("-p") && shown.size() == 2 && shown.get(0).endsWith("sshpass"));
        }
        return shown;
    }

    public String hide(String text) {
        String shown = hideByForm(text);
        for (String secret : known) {
            shown = shown.replace(secret, HIDDEN);
        }
        return shown;
    }

    private static String hideByForm(String text) {
        String shown = text;
        for (Pattern form : FORMS) {
            shown = form.matcher(shown).replaceAll("$1" + HIDDEN);
        }
        return shown;
    }
}
