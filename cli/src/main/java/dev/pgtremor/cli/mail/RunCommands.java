package dev.pgtremor.cli.mail;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The command lines of runs, which their first events have and their results do not. Secrets are hidden there already. */
public final class RunCommands {
    /** A larger grid shows one command of each variant, and names the options in which the others differ. */
    private static final int MOST_LISTED = 8;

    /** More values than a curve has points are no grid, but such as a new folder for each run's log. */
    private static final int MOST_VALUES = 24;

    private final Map<String, List<String>> byRun = new HashMap<>();

    static RunCommands in(ArchiveStore archives, List<RunResult> runs) {
        RunCommands commands = new RunCommands();
        runs.forEach(run -> archives.find(run.id()).map(ArchiveReader::startOf).ifPresent(commands::note));
        return commands;
    }

    /** Takes any event. A run from a pipe or a log has no command. */
    public void note(Event event) {
        if (event.data() instanceof RunStart start && !start.command().isEmpty()) {
            byRun.put(event.run(), start.command());
        }
    }

    /** Empty if no command is known. */
    String text(List<Arm> variants) {
        List<List<List<String>>> each = variants.stream().map(this::of).toList();
        if (each.stream().distinct().count() == 1) {
            return block("", each.get(0), each.get(0).size() <= MOST_LISTED);
        }
        boolean all = each.stream().mapToInt(List::size).sum() <= MOST_LISTED;
        return IntStream.range(0, each.size())
                .mapToObj(i -> block(" of " + variants.get(i).name(), each.get(i), all))
                .collect(joining());
    }

    /** In the order of the table's points. */
    private List<List<String>> of(Arm variant) {
        return variant.runs().stream()
                .sorted(Comparator.comparing(RunResult::workload, Parameters.ORDER)
                        .thenComparing(Experiment.BY_START))
                .map(run -> byRun.get(run.id()))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private static String block(String whose, List<List<String>> commands, boolean all) {
        if (commands.isEmpty()) {
            return "";
        }
        String heading = ComparisonText.wrap((commands.size() == 1 ? "Command" : "Commands") + whose + ":", "");
        if (all || commands.size() == 1) {
            return heading + commands.stream().map(ShellCommand::wrapped).collect(joining());
        }
        return heading
                + ShellCommand.wrapped(commands.get(0))
                + ComparisonText.wrap("  # and " + (commands.size() - 1) + " more" + differences(commands), "  # ");
    }

    /** The words that differ, such as "-c 2, 4, 8; -j 2, 4". Empty unless the commands have the same number of words. */
    private static String differences(List<List<String>> commands) {
        List<String> first = commands.get(0);
        if (commands.stream().anyMatch(command -> command.size() != first.size())) {
            return "";
        }
        List<String> options = new ArrayList<>();
        for (int i = 0; i < first.size(); i++) {
            int place = i;
            List<String> values = commands.stream()
                    .map(command -> command.get(place))
                    .distinct()
                    .toList();
            if (values.size() > 1) {
                boolean ofAnOption = i > 0
                        && first.get(i - 1).startsWith("-")
                        && !first.get(i).startsWith("-");
                options.add((ofAnOption ? first.get(i - 1) + " " : "")
                        + (values.size() > MOST_VALUES ? values.get(0) + " and others" : String.join(", ", values)));
            }
        }
        return "; in all, they have " + String.join("; ", options);
    }
}
