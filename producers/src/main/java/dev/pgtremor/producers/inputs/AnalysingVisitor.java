package dev.pgtremor.producers.inputs;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.runs.RunFollower;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.core.runs.Skipping;
import dev.pgtremor.producers.archive.RunVisitor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Analyses each run that it is shown. */
final class AnalysingVisitor implements RunVisitor {
    private final boolean live;
    private final double skipS;
    private final RunVisitor observer;
    private final Consumer<RunReport> reports;
    private final Consumer<String> warnings;
    private @Nullable RunFollower run;
    private Skipping skipping = new Skipping(0);

    /** {@code live} says that the archive is still being written. The observer is shown every event too. */
    AnalysingVisitor(
            boolean live, double skipS, RunVisitor observer, Consumer<RunReport> reports, Consumer<String> warnings) {
        this.warnings = warnings;
        this.observer = observer;
        this.live = live;
        this.skipS = skipS;
        this.reports = reports;
    }

    @Override
    public void begin(Event first) {
        run = new RunFollower(first, warnings);
        observer.begin(first, run);
        skipping = new Skipping(skipS);
    }

    @Override
    public void event(Event event) {
        observer.analysed(event, requireNonNull(run).accept(event));
        skipping.add(event.source(), event.data());
    }

    @Override
    public void end() {
        if (!live) {
            observer.end();
        }
        RunReport report =
                live ? requireNonNull(run).soFar() : requireNonNull(run).finish();
        reports.accept(skipS == 0 ? report : new RunReport(skipping.applyTo(report.result()), report.findings()));
    }
}
