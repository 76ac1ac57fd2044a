package dev.pgtremor.cli.rendering;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.archive.Annotations;
import dev.pgtremor.producers.inputs.RunFilter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The list that runs prints. A column in which no run has anything is left out. */
public final class RunTable {
    private static final DateTimeFormatter STARTED = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);
    private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40}|[0-9a-f]{64}");
    private static final int SHORT_COMMIT = 12;

    /** All of a longer one is in runs show. */
    private static final int LONGEST_NOTE = 60;

    private RunTable() {}

    public static String text(List<RunReport> reports, Annotations annotations) {
        List<RunResult> runs = reports.stream().map(RunReport::result).toList();
        Set<String> varying = Parameters.varying(
                runs.stream().map(RunResult::parameters).distinct().toList());
        Map<String, List<String>> columns = new LinkedHashMap<>();
        columns.put("run", cells(runs, RunResult::id));
        columns.put("started", cells(runs, RunTable::started));
        columns.put("experiment", cells(runs, RunResult::experiment));
        columns.put("variant", cells(runs, RunResult::variant));
        columns.put("revision", revisions(runs));
        columns.put(
                "status",
                cells(
                        runs,
                        run -> annotations.excluded(run.id())
                                ? RunFilter.EXCLUDED
                                : run.status().label()));
        columns.put(
                ">clients",
                cells(runs, run -> requireNonNullElse(run.parameters().get("clients"), "-")));
        columns.put(">tps", cells(runs, run -> run.tps() == null ? "-" : Figures.rounded(run.tps())));
        columns.put(
                ">findings",
                reports.stream()
                        .map(report -> String.valueOf(report.withoutParts().size()))
                        .toList());
        columns.put(
                "parameters",
                cells(
                        runs,
                        run -> run.parameters()
                                .only(name -> varying.contains(name) && !name.equals("clients"))
                                .toString()));
        columns.put("file", cells(runs, run -> annotations.file(run.id())));
        columns.put(
                "note",
                cells(
                        runs,
                        run -> Figures.shortened(requireNonNullElse(annotations.note(run.id()), ""), LONGEST_NOTE)));
        columns.values().removeIf(cells -> cells.stream().allMatch(String::isEmpty));
        TextTable table = new TextTable(columns.keySet().toArray(String[]::new));
        IntStream.range(0, runs.size())
                .forEach(row -> table.add(
                        columns.values().stream().map(cells -> cells.get(row)).toArray(String[]::new)));
        return table.text();
    }

    private static List<String> cells(List<RunResult> runs, Function<RunResult, @Nullable String> cell) {
        return runs.stream().map(run -> requireNonNullElse(cell.apply(run), "")).toList();
    }

    private static String started(RunResult run) {
        return run.startMs() > 0
                ? STARTED.format(Instant.ofEpochMilli(run.startMs()).atZone(ZoneId.systemDefault()))
                : "-";
    }

    /** Commits are cut short as git cuts them, unless two would then look alike. */
    private static List<String> revisions(List<RunResult> runs) {
        List<String> whole = cells(runs, RunResult::revision);
        List<String> cut = whole.stream()
                .map(name -> COMMIT.matcher(name).matches() ? name.substring(0, SHORT_COMMIT) : name)
                .toList();
        return new HashSet<>(cut).size() == new HashSet<>(whole).size() ? cut : whole;
    }
}
