package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Joined;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Partner;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.Course;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.txlog.Histograms;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers everything about a run that its result needs, in bounded space. */
final class ResultBuilder {
    /** A shell reports a death by signal n as 128 + n. */
    private static final int KILLED = 128;

    /** What pgbench and sysbench say when they cannot set up their clients. */
    private static final Pattern START_UP_ERROR = Pattern.compile(
            "(?i)(?:could not|unable to|cannot) (?:connect|create connection)|connection to (?:database|server)\\b.*failed|initialization failed|while establishing connection");

    /** The exit status with which pgbench reports that it could not begin. */
    private static final int PGBENCH_START_UP_ERROR = 1;

    record State(
            ProcessTotals.State own,
            Map<String, ProcessTotals.State> joined,
            Map<String, Double> waitSums,
            Map<String, Latencies> latencies,
            long furtherLooks,
            long waitSamples,
            long stealSamples,
            double stealSum,
            long unreadableLines,
            boolean toolFailed,
            boolean failedAtStartUp,
            double stalledS,
            ConditionsBuilder.@Nullable State conditions,
            BreakdownBuilder.State breakdown,
            @Nullable Partner partner,
            @Nullable ServerInfo server,
            @Nullable HostInfo host,
            @Nullable RunEnd end) {}

    private final ProcessTotals own = new ProcessTotals();
    private final Map<String, Double> waitSums = new TreeMap<>();
    /** The processes that joined the run, by source. */
    private final Map<String, ProcessTotals> joined = new TreeMap<>();

    private final Map<String, Latencies> latencies = new TreeMap<>();
    private final ConditionsBuilder conditions = new ConditionsBuilder();
    private final BreakdownBuilder breakdown = new BreakdownBuilder();
    private long furtherLooks;
    private long waitSamples;
    private long stealSamples;
    private double stealSum;
    private long unreadableLines;
    private boolean toolFailed;
    private boolean failedAtStartUp;
    private double stalledS;
    private @Nullable Partner partner;
    private @Nullable ServerInfo server;
    private @Nullable HostInfo host;
    private @Nullable RunEnd end;

    void add(String source, Payload data) {
        ProcessTotals process = joined.get(source);
        conditions.add(source, data);
        breakdown.add(source, data);
        if (data instanceof Interval interval) {
            (process == null ? own : process).add(interval);
        } else if (data instanceof Joined join) {
            joined.put(source, new ProcessTotals());
            joined.get(source).parameters = join.parameters();
        } else if (data instanceof Summary printed && process != null) {
            process.summary = printed;
            process.parameters = process.parameters.over(printed.parameters());
        } else if (data instanceof Latencies run && run.wholeRun()) {
            latencies.put(source, run);
        } else if (source.equals(Event.CLIENT_HOST)) {
            return;
        } else if (data instanceof WaitSample waits) {
            addWaits(waits.benchmark());
        } else if (data instanceof HostSample sample && sample.values().containsKey("cpu_steal_pct")) {
            stealSamples++;
            stealSum += sample.values().get("cpu_steal_pct");
        } else if (data instanceof ToolLine line) {
            unreadableLines += line.kind() == ToolLine.Kind.UNREADABLE ? 1 : 0;
            if (line.kind() == ToolLine.Kind.ERROR && !toolFailed) {
                toolFailed = true;
                failedAtStartUp = START_UP_ERROR.matcher(line.text()).find();
            }
        } else if (data instanceof Summary printed) {
            own.summary = printed;
        } else if (data instanceof Partner other) {
            partner = other;
        } else if (data instanceof ServerInfo info) {
            server = info;
        } else if (data instanceof HostInfo info) {
            host = info;
        } else if (data instanceof RunEnd ended) {
            end = ended;
        }
    }

    /** The sampler looks once before the clients connect. Counted as a sample, that look would dilute a short run's waits. */
    private void addWaits(WaitSample waits) {
        boolean beforeTheClients = waitSamples == 0
                && own.intervals == 0
                && Objects.equals(waits.looks(), 1)
                && waits.backends().isEmpty();
        if (!beforeTheClients) {
            waitSamples++;
            furtherLooks += requireNonNullElse(waits.looks(), 1) - 1;
            waits.backends().forEach((event, backends) -> waitSums.merge(event, backends, Double::sum));
        }
    }

    void addStall(double seconds) {
        stalledS += seconds;
    }

    int stages() {
        return own.stageTps.size();
    }

    /** How the run stands if nothing more comes. */
    RunStatus finalStatus() {
        int exitStatus = end == null ? 0 : requireNonNullElse(end.exitStatus(), 0);
        if (end != null && end.interrupted() && !own.summary.whole()) {
            return RunStatus.INCOMPLETE;
        }
        if (toolFailed || (exitStatus != 0 && exitStatus <= KILLED)) {
            return RunStatus.ABORTED;
        }
        return processes().stream().allMatch(one -> one.summary.whole()) ? RunStatus.COMPLETE : RunStatus.INCOMPLETE;
    }

    /** The parameters, with the clients and threads of all sources added up. */
    Parameters workload(RunStart start) {
        Parameters given = start.parameters().over(own.summary.parameters());
        Map<String, String> sums = new TreeMap<>();
        for (String name : joined.isEmpty() ? List.<String>of() : List.of("clients", "threads")) {
            Stream.concat(Stream.of(given), joined.values().stream().map(one -> one.parameters))
                    .map(each -> each.number(name))
                    .filter(Objects::nonNull)
                    .reduce(Double::sum)
                    .ifPresent(sum -> sums.put(name, String.valueOf(sum.longValue())));
        }
        return start.labels().params().over(Parameters.of(sums)).over(given);
    }

    /** {@code findings} are those that the run ends with. */
    RunResult build(
            Event first,
            RunStart start,
            long version,
            RunStatus status,
            double openStallS,
            Collection<Finding> findings) {
        Labels labels = start.labels();
        Summary summary = own.summary;
        ProcessTotals.Headline all = ProcessTotals.sum(processes());
        boolean alone = joined.isEmpty();
        Latencies logged =
                latencies.size() == 1 + joined.size() ? Histograms.merged(List.copyOf(latencies.values())) : null;
        Double p99Ms = logged != null
                ? logged.p99Ms()
                : alone && Objects.equals(summary.percentile(), 99) ? summary.percentileMs() : null;
        Parameters parameters = workload(start);
        Course course = new Course(
                start.origin(),
                own.rateLimited || parameters.get("rate") != null,
                own.stageTps,
                own.tpsCvPct(),
                stalledS + openStallS,
                start.samplePeriodMs(),
                stealSamples == 0 ? null : stealSum / stealSamples,
                meanWaits(),
                furtherLooks == 0 ? null : waitSamples + furtherLooks,
                logged,
                status == RunStatus.ABORTED && neverStarted(all, start),
                status == RunStatus.RUNNING ? null : conditions.build(server != null && server.local(), findings));
        return new RunResult(
                first.run(),
                version,
                status,
                summary.tool() != null ? summary.tool() : start.tool(),
                summary.toolVersion(),
                labels.experiment(),
                labels.variant(),
                labels.revision(),
                labels.asBaseline(),
                parameters,
                first.timeMs(),
                processes().stream().mapToDouble(one -> one.elapsedS).reduce(0, Math::max),
                summary.durationS(),
                processes().stream().mapToLong(one -> one.intervals).sum(),
                all.transactions(),
                all.tps(),
                alone ? summary.tpsWithConnecting() : null,
                all.latencyMs(),
                all.stddevMs(),
                p99Ms,
                unreadableLines,
                server,
                host,
                course,
                labels.criteria(),
                labels.build(),
                labels.block(),
                partner,
                status == RunStatus.RUNNING ? null : breakdown.build(labels.block() != null));
    }

    private Map<String, Double> meanWaits() {
        Map<String, Double> waits = new TreeMap<>();
        waitSums.forEach((event, sum) -> waits.put(event, sum / waitSamples));
        return waits;
    }

    /** A run with neither progress lines nor a summary may also have crashed midway, so its first error decides. */
    private boolean neverStarted(ProcessTotals.Headline all, RunStart start) {
        if (requireNonNullElse(all.tps(), 0.0) > 0) {
            return false;
        }
        if (all.transactions() != null) {
            // A first transaction that crashes the server has been reached, although it is not counted.
            return all.transactions() == 0 && (failedAtStartUp || !toolFailed);
        }
        return failedAtStartUp
                || ("pgbench".equals(start.tool())
                        && end != null
                        && Objects.equals(end.exitStatus(), PGBENCH_START_UP_ERROR));
    }

    private List<ProcessTotals> processes() {
        return Stream.concat(Stream.of(own), joined.values().stream()).toList();
    }

    State state() {
        Map<String, ProcessTotals.State> others = new TreeMap<>();
        joined.forEach((source, process) -> others.put(source, process.state()));
        return new State(
                own.state(),
                others,
                new TreeMap<>(waitSums),
                new TreeMap<>(latencies),
                furtherLooks,
                waitSamples,
                stealSamples,
                stealSum,
                unreadableLines,
                toolFailed,
                failedAtStartUp,
                stalledS,
                conditions.state(),
                breakdown.state(),
                partner,
                server,
                host,
                end);
    }

    void restore(State state) {
        own.restore(state.own());
        state.joined()
                .forEach((source, process) -> joined.computeIfAbsent(source, absent -> new ProcessTotals())
                        .restore(process));
        waitSums.putAll(state.waitSums());
        latencies.putAll(state.latencies());
        furtherLooks = state.furtherLooks();
        waitSamples = state.waitSamples();
        stealSamples = state.stealSamples();
        stealSum = state.stealSum();
        unreadableLines = state.unreadableLines();
        toolFailed = state.toolFailed();
        failedAtStartUp = state.failedAtStartUp();
        stalledS = state.stalledS();
        // Earlier versions did not store them.
        if (state.conditions() != null) {
            conditions.restore(state.conditions());
        }
        breakdown.restore(state.breakdown());
        partner = state.partner();
        server = state.server();
        host = state.host();
        end = state.end();
    }
}
