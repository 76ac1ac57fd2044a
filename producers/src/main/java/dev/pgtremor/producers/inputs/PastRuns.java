package dev.pgtremor.producers.inputs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.experiments.Series;
import dev.pgtremor.core.locks.LockCounts;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.core.tables.Contents;
import dev.pgtremor.core.tables.Section;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ResultCache;
import dev.pgtremor.producers.archive.RunHead;
import dev.pgtremor.producers.archive.RunVisitor;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Analyses inputs one after another. One that cannot be read does not keep the others from being read. */
public final class PastRuns {
    private final ArchiveStore store;
    private final ImportOptions options;
    private final TableOptions tables;
    private final double skipS;
    private final List<RunReport> reports = new ArrayList<>();
    private final List<Warning> warnings = new ArrayList<>();
    private final IdentityHashMap<RunReport, String> sources = new IdentityHashMap<>();
    private final List<Failure> failures = new ArrayList<>();
    private final LockCounts locks = new LockCounts();
    private final List<Section> sections = new ArrayList<>();
    private final IdentityHashMap<RunResult, RunResult> titled = new IdentityHashMap<>();
    private boolean listing;
    private InputStream standardInput = System.in;
    private @Nullable RunVisitor observer;
    private RunFilter filter = RunFilter.NONE;
    private Set<String> excludedForFilter = Set.of();

    public PastRuns(ArchiveStore store, ImportOptions options, TableOptions tables, double skipS) {
        this.store = store;
        this.options = options;
        this.tables = tables;
        this.skipS = skipS;
    }

    /** Shows the events of all that is read from now on to someone else too. */
    public PastRuns showing(RunVisitor visitor) {
        observer = visitor;
        return this;
    }

    /** Keeps only the runs that pass this filter from now on. An observer may be shown others too. */
    public PastRuns only(RunFilter wanted) {
        filter = wanted;
        excludedForFilter =
                wanted.statuses().isEmpty() ? Set.of() : store.exclusions().excludedRuns();
        return this;
    }

    /** Looks for the tables and blocks of each file that is named from now on. */
    public PastRuns listing() {
        listing = true;
        return this;
    }

    /** Sets what the word "-" reads, in place of the process's own standard input. */
    public PastRuns readingFrom(InputStream in) {
        standardInput = in;
        return this;
    }

    /** Reads what a word on the command line stands for. */
    public PastRuns add(String word) {
        return addAll(List.of(word));
    }

    /** Reads what several words stand for, so that the files of one run come together. */
    public PastRuns addAll(List<String> words) {
        loop().readWords(words).forEach(folder -> failures.add(Failure.badInput(folder + " holds no benchmark run")));
        return this;
    }

    /** Reads the whole archive, oldest run first. */
    public PastRuns addArchive() {
        List<Path> archives = store.archives();
        store.results().keepOnly(archives);
        addArchives(archives);
        reports.sort(Comparator.comparingLong(report -> report.result().startMs()));
        return this;
    }

    public PastRuns addExperiment(String name) {
        addArchives(new InputResolver(store).ofExperiment(name));
        return this;
    }

    /** Reads one archive's events, whatever the cache has. */
    public PastRuns addEventsOf(Path archive) {
        if (observer == null) {
            showing(RunVisitor.ofEach(event -> {}));
        }
        loop().read(List.of(new Input(archive, true)), InputFormats.ALL);
        return this;
    }

    public List<RunReport> reports() {
        return List.copyOf(reports);
    }

    /** Each run once, however often it was named, and none that is excluded or re-timed. */
    public List<RunResult> counting() {
        Set<String> excluded = store.exclusions().excludedRuns();
        Set<String> seen = new HashSet<>();
        // Two logs with the same figures have one id, and may still be two runs.
        return reports.stream()
                .filter(report -> !excluded.contains(report.result().id())
                        && !report.result().course().retimed()
                        && seen.add(report.result().id()
                                + (report.result().id().startsWith(Intake.ID_PREFIX) ? sourceOf(report) : "")
                                + report.result().variant()))
                .map(RunReport::result)
                .toList();
    }

    /** The tables and blocks of the files that hold more than one block of a tool's output, once {@link #listing}. */
    public List<Section> sections() {
        return List.copyOf(sections);
    }

    /** Once {@link #listing}, unlabelled runs under different titles are different series. */
    public List<Series> series() {
        return Series.of(
                counting().stream().map(run -> titled.getOrDefault(run, run)).toList());
    }

    /** All of it as one side of a comparison. A point with a single run takes its noise from the home. */
    public Arm asArm(String name) {
        return new Arm(name, counting(), locks.blocksPerAcquisition()).withNoiseFrom(lone -> {
            PastRuns others = new PastRuns(store, options, tables, skipS);
            others.addArchives(SeriesArchives.of(
                    lone, reports.stream().map(report -> report.result().id()).collect(toSet()), store));
            return others.counting();
        });
    }

    /** The name of the input that a run came from. */
    public String sourceOf(RunReport report) {
        return sources.getOrDefault(report, "");
    }

    public List<Warning> warnings() {
        return List.copyOf(warnings);
    }

    /** Fails if any input that the user named could not be read. */
    public PastRuns requireAll() {
        if (!failures.isEmpty()) {
            throw Failure.badInput(failures.stream().map(Failure::getMessage).collect(joining("\n")), failures.get(0));
        }
        return this;
    }

    private void addArchives(List<Path> files) {
        loop().read(files.stream().map(file -> new Input(file, false)).toList(), InputFormats.ALL);
    }

    private ImportLoop loop() {
        return new ImportLoop(store, tables, standardInput, new ImportListener() {
            @Override
            public ImportOptions options() {
                return options;
            }

            @Override
            public Map<Input, Runnable> shortcuts(List<Input> inputs) {
                return fromTheCache(inputs);
            }

            @Override
            public RunVisitor visitor(Input input) {
                boolean live = input.file() != null && store.beingWritten(input.file());
                return new AnalysingVisitor(
                        live,
                        skipS,
                        observer != null ? observer : RunVisitor.ofEach(event -> {}),
                        report -> keep(report, input, filter),
                        message -> warn(new Warning(input.name(), null, message)));
            }

            @Override
            public void rows(Input input, List<RunResult> rows) {
                if (skipS > 0) {
                    throw Failure.badInput(input.name() + " has no progress lines, which --skip needs");
                }
                rows.forEach(run -> keep(new RunReport(run, List.of()), input, filter.withoutLabels()));
            }

            @Override
            public void contents(Input input, Supplier<Contents> contents) {
                if (listing) {
                    list(input, contents.get());
                }
            }

            @Override
            public boolean line(String text) {
                return locks.add(text);
            }

            @Override
            public void warn(Warning warning) {
                warnings.add(warning);
            }

            @Override
            public void fail(Failure failure) {
                failures.add(failure);
            }
        });
    }

    private void list(Input input, Contents contents) {
        List<Section> found = contents.sections();
        if (found.size() > 1 || found.stream().noneMatch(Section::printed)) {
            sections.addAll(found);
        }
        if (tables.table() != null || found.stream().noneMatch(Section::printed)) {
            return;
        }
        found.stream()
                .filter(section -> !section.columns().isEmpty() || section.kind() == Section.Kind.NUMBERS)
                .findFirst()
                .ifPresent(unread -> warnings.add(new Warning(
                        input.name(),
                        (long) unread.line(),
                        "tables and numbers beside a tool's output are only listed, since they may repeat it;"
                                + " --table N reads a table, and compare reads any of them")));
        int count = found.stream()
                .filter(section -> section.kind() == Section.Kind.RUNS)
                .mapToInt(Section::size)
                .sum();
        List<RunResult> runs = reports.subList(Math.max(0, reports.size() - count), reports.size()).stream()
                .map(RunReport::result)
                .filter(run -> run.variant().equals(Labels.DEFAULT))
                .toList();
        List<RunResult> renamed = contents.titled(runs);
        IntStream.range(0, runs.size()).forEach(i -> titled.put(runs.get(i), renamed.get(i)));
    }

    /** Where the events themselves are needed, the cache only spares the archives of which no run passes the filter. */
    private Map<Input, Runnable> fromTheCache(List<Input> inputs) {
        boolean needsEvents = observer != null || skipS > 0;
        List<Input> own = inputs.stream()
                .filter(input -> input.file() != null && store.holds(input.file()))
                .toList();
        if (own.isEmpty() || (needsEvents && filter.isEmpty())) {
            return Map.of();
        }
        FinishedArchives finished = new FinishedArchives(store);
        Map<Input, Runnable> shortcuts = new ConcurrentHashMap<>();
        own.parallelStream()
                .forEach(input -> finished.of(requireNonNull(input.file())).ifPresent(entry -> {
                    if (!filter.isEmpty()
                            && entry.heads().get().stream().noneMatch(run -> filter.passes(run, excludedForFilter))) {
                        shortcuts.put(input, () -> {});
                    } else if (!needsEvents) {
                        ResultCache.Analysis analysis = entry.analysis().get();
                        shortcuts.put(input, () -> keep(analysis, input));
                    }
                }));
        return shortcuts;
    }

    private void keep(ResultCache.Analysis analysis, Input input) {
        // The home may have had another path when the entry was written.
        analysis.warnings()
                .forEach(warning -> warnings.add(new Warning(input.name(), warning.line(), warning.message())));
        analysis.reports().forEach(report -> keep(report, input, filter));
    }

    private void keep(RunReport report, Input input, RunFilter wanted) {
        if (wanted.passes(RunHead.of(report.result()), excludedForFilter)) {
            reports.add(report);
            sources.put(report, input.name());
        }
    }
}
