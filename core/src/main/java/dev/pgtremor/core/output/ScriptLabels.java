package dev.pgtremor.core.output;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.RunStart;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The labels that a script has given to its next benchmarks, by printing lines such as
 * {@code pgtremor: variant=on wal_level=logical}. A label holds until a later line changes it, so nested loops can each
 * print their own. {@code KEY=} with no value takes one back.
 *
 * @param values by their names in lower snake case
 */
public record ScriptLabels(Map<String, String> values) {
    public static final ScriptLabels NONE = new ScriptLabels(Map.of());

    private static final String MARKER = "pgtremor:";
    private static final String EXPERIMENT = "experiment";
    private static final String VARIANT = "variant";
    private static final String REVISION = "revision";
    private static final String AS_BASELINE = "as_baseline";

    /** Labels are repeated in every event, and become InfluxDB's tags. */
    private static final int LONGEST = 200;

    private static final int MOST = 50;
    private static final int LONGEST_LINE = 2000;

    /** pgtremor's own notes have the same marker, and go on in other ways. */
    private static final Pattern OPENING =
            Pattern.compile("\\s*(?:[^\\s=]*+\\s*=|(?:experiment|variant|revision)(?::|\\s+\\S++\\s*$|\\s*$))");

    /** A log collector's prefix is allowed before the marker. The command that prints the line, as sh -x shows it, is not. */
    private static final Pattern QUOTED_COMMAND = Pattern.compile("\\b(?:echo|printf?)\\b|[^\\s\\]>|\\uFEFF]$");

    private static final Pattern WORD = Pattern.compile(
            "(?<name>[^\\s=\"']++)=(?:(?<quote>[\"'])(?<quoted>.*?)\\k<quote>|(?![\"'])(?<bare>\\S*+))(?!\\S)|\\S++");

    public ScriptLabels {
        values = Map.copyOf(values);
    }

    /** Whether a line is meant to set labels, even if it has a mistake. */
    public static boolean isLabelLine(String raw) {
        return wordsIn(raw) != null;
    }

    /** All of a run's labels, under the keys that a label line has for them. */
    public static Parameters asPrinted(
            String experiment, String variant, @Nullable String revision, Parameters parameters) {
        return Parameters.of(
                        Map.of(EXPERIMENT, experiment, VARIANT, variant, REVISION, requireNonNullElse(revision, "")))
                .over(parameters);
    }

    /** The warning for a label line with a mistake. */
    public static String warning(String line, String mistake, Secrets secrets) {
        String shown = secrets.hide(line.strip());
        return "some labels were not set, because " + mistake + ": "
                + Figures.printable(shown.length() > LONGEST ? shown.substring(0, LONGEST) + "..." : shown);
    }

    /** The labels after a label line. Its good words hold even if others are bad, and each kind of mistake is reported once. */
    ScriptLabels after(String raw, Consumer<String> mistakes) {
        if (raw.length() > LONGEST_LINE) {
            mistakes.accept("the line is longer than " + LONGEST_LINE + " characters");
            return this;
        }
        Map<String, String> changed = new HashMap<>(values);
        Set<String> found = new LinkedHashSet<>();
        for (Matcher word = WORD.matcher(requireNonNull(wordsIn(raw))); word.find(); ) {
            if (word.group("name") == null) {
                found.add("each word must be KEY=VALUE, with quotes around a value that has spaces");
            } else {
                set(
                                Parameters.name(word.group("name")),
                                word.group(word.group("quote") == null ? "bare" : "quoted"),
                                changed)
                        .ifPresent(found::add);
            }
        }
        if (!found.isEmpty()) {
            mistakes.accept(String.join("; ", found));
        }
        return new ScriptLabels(changed);
    }

    /** The given labels, with these in their place where both have one. */
    public Labels over(Labels given, Secrets secrets) {
        if (values.isEmpty()) {
            return given;
        }
        Map<String, String> shown = new HashMap<>(values);
        shown.replaceAll((name, value) -> secrets.hide(value));
        Parameters own = Parameters.of(shown)
                .only(name ->
                        !List.of(EXPERIMENT, VARIANT, REVISION, AS_BASELINE).contains(name));
        return new Labels(
                shown.getOrDefault(EXPERIMENT, given.experiment()),
                shown.getOrDefault(VARIANT, given.variant()),
                shown.containsKey(REVISION) ? shown.get(REVISION) : given.revision(),
                values.containsKey(AS_BASELINE) ? values.get(AS_BASELINE).equals("true") : given.asBaseline(),
                Secrets.hideIn(own).over(given.params()),
                given.criteria(),
                given.build(),
                given.block());
    }

    /** The same for the labels in a run's start. */
    public RunStart over(RunStart given, Secrets secrets) {
        return new RunStart(
                given.tool(),
                over(given.labels(), secrets),
                given.parameters(),
                given.command(),
                given.pauseFloorMs(),
                given.samplePeriodMs(),
                given.origin());
    }

    /** Returns what is wrong, if the label cannot be set. */
    private static Optional<String> set(String name, String value, Map<String, String> labels) {
        if (name.isEmpty() || name.length() > LONGEST) {
            return Optional.of("a key needs a letter or a digit, and at most " + LONGEST + " characters");
        }
        if (value.isEmpty()) {
            return labels.remove(name) == null ? Optional.of(name + " has no value") : Optional.empty();
        }
        if (value.length() > LONGEST) {
            return Optional.of("the value of " + name + " is longer than " + LONGEST + " characters");
        }
        if (name.equals(AS_BASELINE) && !value.matches("true|false")) {
            return Optional.of(AS_BASELINE + " is true or false");
        }
        if (labels.size() == MOST && !labels.containsKey(name)) {
            return Optional.of("a script may set at most " + MOST + " labels");
        }
        labels.put(name, value);
        return Optional.empty();
    }

    /** What follows the marker, or null if this is no label line. */
    private static @Nullable String wordsIn(String raw) {
        if (!raw.contains(MARKER)) {
            return null;
        }
        String text = SavedLine.undressedAssignments(raw.substring(0, Math.min(raw.length(), LONGEST_LINE)));
        int marker = text.indexOf(MARKER);
        if (marker < 0 || QUOTED_COMMAND.matcher(text.substring(0, marker)).find()) {
            return null;
        }
        String words = text.substring(marker + MARKER.length());
        return OPENING.matcher(words).lookingAt() ? words : null;
    }
}
