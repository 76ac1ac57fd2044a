package dev.pgtremor.cli.command;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.producers.inputs.RunFilter;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose runs by their status and their start. */
public final class FilterOptions {
    private static final Pattern AGO = Pattern.compile("(\\d{1,6}) ?(s|m|min|h|d|w)");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern WITH_OFFSET = Pattern.compile(".*T.*(Z|[-+]\\d\\d(:\\d\\d)?)");

    @Option(
            names = "--status",
            paramLabel = "STATUS,...",
            description = "Only runs that are running, complete, aborted, incomplete or excluded.")
    private List<String> statuses = new ArrayList<>();

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description =
                    "Only runs that started since then: 30m, 12h, 7d or 2w ago, 2026-03-01, or '2026-03-01 14:30'.")
    private @Nullable String since;

    /** With an experiment and a variant, which each command describes in its own way. */
    public RunFilter filter(@Nullable String experiment, @Nullable String variant) {
        return new RunFilter(
                experiment == null ? null : LabelOptions.checked("--experiment", experiment),
                variant == null ? null : LabelOptions.checked("--variant", variant),
                statuses.stream()
                        .flatMap(list -> Stream.of(list.split(",", -1)))
                        .map(FilterOptions::status)
                        .collect(Collectors.toSet()),
                since == null
                        ? null
                        : time(since, Clock.system(ZoneId.systemDefault())).toEpochMilli());
    }

    /** A time without an offset is in the clock's zone, as the times are that runs prints. */
    static Instant time(String word, Clock clock) {
        String text = word.strip();
        Matcher ago = AGO.matcher(text);
        if (ago.matches()) {
            Duration unit =
                    switch (ago.group(2)) {
                        case "s" -> Duration.ofSeconds(1);
                        case "h" -> Duration.ofHours(1);
                        case "d" -> Duration.ofDays(1);
                        case "w" -> Duration.ofDays(7);
                        default -> Duration.ofMinutes(1);
                    };
            return clock.instant().minus(unit.multipliedBy(Long.parseLong(ago.group(1))));
        }
        String iso = DATE.matcher(text).matches() ? text + "T00:00" : text.replace(' ', 'T');
        try {
            if (DATE.matcher(iso).lookingAt()) {
                return WITH_OFFSET.matcher(iso).matches()
                        ? OffsetDateTime.parse(iso).toInstant()
                        : LocalDateTime.parse(iso).atZone(clock.getZone()).toInstant();
            }
        } catch (DateTimeException noTime) {
            // The message below says what would be one.
        }
        throw Failure.badInput("--since is a time ago such as 30m, 12h, 7d or 2w, a date such as 2026-03-01, or a time"
                + " such as '2026-03-01 14:30', and not '" + Figures.printable(word) + "'");
    }

    private static String status(String word) {
        List<String> known = Stream.concat(
                        Stream.of(RunStatus.values()).map(RunStatus::label), Stream.of(RunFilter.EXCLUDED))
                .toList();
        String status = word.strip().toLowerCase(Locale.ROOT);
        if (!known.contains(status)) {
            throw Failure.badInput("--status is one or more of " + String.join(", ", known) + ", and not '"
                    + Figures.printable(word) + "'");
        }
        return status;
    }
}
