package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.Course;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Everything about a run that its result needs, in bounded space. */
final class Tally {
    private static final Summary NO_SUMMARY =
            new Summary(null, null, Parameters.NONE, null, null, null, null, null, null, null, null, null, null);

    /** A shell reports a death by signal n as 128 + n. */
    private static final int KILLED = 128;

    private final Totals totals = new Totals();
    private final Map<String, Double> waitSums = new TreeMap<>();
    private Summary summary = NO_SUMMARY;
    private long waitSamples;
    private long stealSamples;
    private double stealSum;
    private long unreadableLines;
    private boolean toolFailed;
    private double stalledS;
    private @Nullable ServerInfo server;
    private @Nullable HostInfo host;
    private @Nullable RunEnd end;

    void add(Payload data) {
        if (data instanceof Interval interval) {
            totals.add(interval);
        } else if (data instanceof WaitSample waits) {
            waitSamples++;
            waits.backends().forEach((event, backends) -> waitSums.merge(event, backends, Double::sum));
        } else if (data instanceof HostSample sample && sample.values().containsKey("cpu_steal_pct")) {
            stealSamples++;
            stealSum += sample.values().get("cpu_steal_pct");
        } else if (data instanceof ToolLine line) {
            unreadableLines += line.kind() == ToolLine.Kind.UNREADABLE ? 1 : 0;
            toolFailed |= line.kind() == ToolLine.Kind.ERROR;
        } else if (data instanceof Summary said) {
            summary = said;
        } else if (data instanceof ServerInfo info) {
            server = info;
        } else if (data instanceof HostInfo info) {
            host = info;
        } else if (data instanceof RunEnd ended) {
            end = ended;
        }
    }

    void addStall(double seconds) {
        stalledS += seconds;
    }

    int stages() {
        return totals.stageTps().size();
    }

    /** How the run stands if nothing more comes. */
    RunStatus finalStatus() {
        int exitStatus = end == null ? 0 : requireNonNullElse(end.exitStatus(), 0);
        if (end != null && end.interrupted() && !summary.whole()) {
            return RunStatus.INCOMPLETE;
        }
        if (toolFailed || (exitStatus != 0 && exitStatus <= KILLED)) {
            return RunStatus.ABORTED;
        }
        return summary.whole() ? RunStatus.COMPLETE : RunStatus.INCOMPLETE;
    }

    RunResult result(Event first, RunStart start, long version, RunStatus status, double openStallS) {
        Labels labels = start.labels();
        Map<String, Double> waits = new TreeMap<>();
        waitSums.forEach((event, sum) -> waits.put(event, sum / waitSamples));
        Double p99Ms = Objects.equals(summary.percentile(), 99) ? summary.percentileMs() : null;
        Parameters parameters = labels.params().over(start.parameters()).over(summary.parameters());
        Course course = new Course(
                start.origin(),
                totals.rateLimited() || parameters.get("rate") != null,
                totals.stageTps(),
                totals.tpsCvPct(),
                stalledS + openStallS,
                start.samplePeriodMs(),
                stealSamples == 0 ? null : stealSum / stealSamples,
                waits);
        return new RunResult(
                first.run(),
                version,
                status,
                either(summary.tool(), start.tool()),
                summary.toolVersion(),
                labels.experiment(),
                labels.variant(),
                labels.revision(),
                labels.asBaseline(),
                parameters,
                first.timeMs(),
                totals.elapsedS(),
                summary.durationS(),
                totals.intervals(),
                either(summary.transactions(), totals.transactions()),
                either(summary.tps(), totals.tps()),
                summary.tpsWithConnecting(),
                either(summary.latencyMs(), totals.latencyMs()),
                either(summary.stddevMs(), totals.stddevMs()),
                p99Ms,
                unreadableLines,
                server,
                host,
                course);
    }

    private static <T> @Nullable T either(@Nullable T preferred, @Nullable T fallback) {
        return preferred != null ? preferred : fallback;
    }
}
