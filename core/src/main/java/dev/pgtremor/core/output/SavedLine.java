package dev.pgtremor.core.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes off what terminals, log collectors, web pages and mail programs do to a line. Prefixes stay, and do no harm. */
public final class SavedLine {
    /** Also as syslog, cat -v and JSON spell the escape character. */
    private static final Pattern COLOUR =
            Pattern.compile("(?:\\e|#033|\\^\\[|\\\\033|\\\\x1[bB]|␛)\\[[0-9;?]*[A-Za-z]|(?:#015|\\^M)$");
    /** Docker's, the journal's, and those of the usual collectors. */
    private static final Pattern JSON_TEXT =
            Pattern.compile("\"(?:log|MESSAGE|message|msg|textPayload|line)\"\\s*:\\s*\"((?:[^\"\\\\]|\\\\.)*+)\"");

    private static final Pattern MARKUP = Pattern.compile("</?(?:br|p|div|span|pre|code|td|tr|b|font)\\b[^<>]*>");
    private static final Map<String, String> ENTITIES =
            Map.of("&lt;", "<", "&gt;", ">", "&quot;", "\"", "&nbsp;", " ", "&#160;", " ", "&amp;", "&");
    private static final Pattern ENTITY = Pattern.compile(String.join("|", ENTITIES.keySet()));
    /** Quoted-printable mail; only the codes that cannot be the tools' own text. */
    private static final Pattern QUOTED = Pattern.compile("=(?:3D|20$|09|C2=A0|0D$)");

    private static final Pattern BARE_EQUALS_SIGN = Pattern.compile("^[^=]*+=(?!3D)");

    private static final Pattern SPACES = Pattern.compile("[\\t\\u00a0\\u2007\\u202f ]{2,}|[\\t\\u00a0\\u2007\\u202f]");
    private static final Pattern PROGRESS_START = Pattern.compile("progress: |s ?\\] th");
    private static final Pattern QUOTING = Pattern.compile("^[\\s>|]*");
    /** The words of a progress line, and nothing else. */
    private static final Pattern PROGRESS_REST = Pattern.compile(
            "(?:[\\d.,:()%/ ]|ms|stddev|lat|lag|failed|skipped|retried|retries|tps|qps|r/w/o|err/s|reconn/s|errors|reconnects|response|time|NaN|-nan)++");

    private SavedLine() {}

    public static String undressed(String raw) {
        return undressed(raw, true);
    }

    /** The same for a line of KEY=VALUE words. There "=09" begins a value, unless a mail program has spelt each "=" as a code. */
    static String undressedAssignments(String raw) {
        return undressed(raw, !BARE_EQUALS_SIGN.matcher(raw).find());
    }

    private static String undressed(String raw, boolean perhapsQuotedPrintable) {
        if (plain(raw)) {
            return raw.stripTrailing();
        }
        Matcher json = JSON_TEXT.matcher(raw);
        String text =
                COLOUR.matcher(json.find() ? unescaped(json.group(1)) : raw).replaceAll("");
        text = ENTITY.matcher(MARKUP.matcher(text).replaceAll(""))
                .replaceAll(found -> ENTITIES.getOrDefault(found.group(), ""));
        if (perhapsQuotedPrintable) {
            text = QUOTED.matcher(text).replaceAll(found -> found.group().equals("=3D") ? "=" : " ");
        }
        return SPACES.matcher(text).replaceAll(" ").stripTrailing();
    }

    /** The two as one, if a mail program broke one line into these; else null. */
    public static @Nullable String rejoined(String line, String next) {
        if (line.length() >= 70
                && line.length() <= 77
                && line.endsWith("=")
                && !line.endsWith("==")
                && !line.endsWith(" =")) {
            return line.substring(0, line.length() - 1) + next;
        }
        if (next.contains("progress")
                || line.length() > 200
                || !PROGRESS_START.matcher(line).find()) {
            return null;
        }
        String rest = QUOTING.matcher(next).replaceFirst("");
        return !rest.isBlank()
                        && rest.length() < 200
                        && PROGRESS_REST.matcher(rest).matches()
                ? line.stripTrailing() + " " + rest
                : null;
    }

    /** Nearly every line is, and then needs none of the patterns. */
    private static boolean plain(String line) {
        char before = 0;
        for (int i = 0; i < line.length(); i++) {
            char letter = line.charAt(i);
            if (letter < ' '
                    || letter > '~'
                    || "\"#^\\<&".indexOf(letter) >= 0
                    || (before == ' ' && letter == ' ')
                    || (before == '=' && letter != ' ')) {
                return false;
            }
            before = letter;
        }
        return true;
    }

    private static String unescaped(String json) {
        try (JsonParser parser = new JsonFactory().createParser('"' + json + '"')) {
            parser.nextToken();
            return parser.getText();
        } catch (IOException notJson) {
            return json;
        }
    }
}
