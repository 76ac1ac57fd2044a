package dev.pgtremor.producers.inputs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.RunFollower;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.RunVisitor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Analyses inputs one after another. One that cannot be read does not keep the others from being read. */
public final class PastRuns {
    private final ArchiveStore store;
    private final ImportOptions options;
    private final List<RunReport> reports = new ArrayList<>();
    private final List<Warning> warnings = new ArrayList<>();
    private final Map<String, String> sources = new HashMap<>();
    private final List<Failure> failures = new ArrayList<>();

    public PastRuns(ArchiveStore store, ImportOptions options) {
        this.store = store;
        this.options = options;
    }

    /** Reads what a word on the command line stands for. */
    public PastRuns add(String word) {
        int before = reports.size() + failures.size();
        try {
            new InputResolver(store).resolve(word).forEach(this::add);
        } catch (Failure e) {
            failures.add(e);
        }
        if (reports.size() + failures.size() == before) {
            failures.add(Failure.badInput("no file in " + word + " holds a benchmark run"));
        }
        return this;
    }

    /** Reads the whole archive, oldest run first. */
    public PastRuns addArchive() {
        store.archives().forEach(file -> add(new Input(file, false)));
        reports.sort(Comparator.comparingLong(report -> report.result().startMs()));
        return this;
    }

    public List<RunReport> reports() {
        return List.copyOf(reports);
    }

    /** The name of the input that a run came from. */
    public String sourceOf(RunReport report) {
        return sources.getOrDefault(report.result().id(), "");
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

    private void add(Input input) {
        boolean live = input.file() != null && store.beingWritten(input.file());
        try {
            input.read(options, new Analyser(input.name(), live), warnings::add);
        } catch (Failure e) {
            if (input.named()) {
                failures.add(e);
            } else {
                warnings.add(new Warning(input.name(), null, "passed over: " + e.getMessage()));
            }
        }
    }

    private final class Analyser implements RunVisitor {
        private final String source;
        private final boolean live;
        private @Nullable RunFollower run;

        Analyser(String source, boolean live) {
            this.source = source;
            this.live = live;
        }

        @Override
        public void begin(Event first) {
            run = new RunFollower(first);
            sources.putIfAbsent(first.run(), source);
        }

        @Override
        public void event(Event event) {
            requireNonNull(run).accept(event);
        }

        @Override
        public void end() {
            reports.add(live ? requireNonNull(run).soFar() : requireNonNull(run).finish());
        }
    }
}
