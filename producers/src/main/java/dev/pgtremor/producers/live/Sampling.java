package dev.pgtremor.producers.live;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Joined;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.producers.libpq.PgbenchDatabase;
import dev.pgtremor.producers.pgbench.PgbenchCommand;
import dev.pgtremor.producers.profiling.Perf;
import dev.pgtremor.producers.profiling.Profiler;
import dev.pgtremor.producers.sampling.Clients;
import dev.pgtremor.producers.sampling.HostSampler;
import dev.pgtremor.producers.sampling.RunMeter;
import dev.pgtremor.producers.sampling.Sampler;
import dev.pgtremor.producers.sampling.ServerSampler;
import dev.pgtremor.producers.sampling.Subject;
import dev.pgtremor.producers.sampling.Ticker;
import dev.pgtremor.producers.tools.ToolCommand;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the samplers and meters of one benchmark, and checks by the run's events that they watch the right server. */
final class Sampling {
    /** The server shortens or respells any other application_name. */
    private static final Pattern KEPT_AS_IT_IS = Pattern.compile("[ -~]{1,63}");

    private final Ticker ticker;
    private final Consumer<String> warnings;
    private final UnseenBackends unseen;
    private final Clock clock;
    /** Whether the command is one benchmark on this host, and nothing else. */
    private final boolean oneLocalTool;

    private @Nullable Subject subject;
    private @Nullable ServerSampler server;
    private @Nullable RunMeter meter;
    private boolean joined;
    private @Nullable Database sampled;
    private @Nullable Database benchmarks;
    private volatile boolean working;

    /**
     * @param joinable whether the clients of other processes may join
     * @param warnings must drop repetitions
     */
    Sampling(Benchmark benchmark, RunOptions options, boolean joinable, Clock clock, Consumer<String> warnings) {
        this.warnings = warnings;
        this.clock = clock;
        oneLocalTool =
                benchmark.tool().filter(tool -> !tool.invocation().remote()).isPresent();
        Parameters parameters = benchmark.tool().map(ToolCommand::parameters).orElse(Parameters.NONE);
        boolean reconnect = parameters.get("reconnect") != null;
        unseen = new UnseenBackends(reconnect);
        Duration period = options.samplePeriod();
        if (period == null) {
            ticker = new Ticker(List.of(), Duration.ZERO, clock);
            return;
        }
        benchmarks = benchmarksOwn(benchmark, options.database() == null ? warnings : reason -> {});
        sampled = options.database() == null
                ? benchmarks
                : Database.of(Map.of("dbname", options.database()), benchmark.environment());
        int count =
                Optional.ofNullable(parameters.number("clients")).orElse(0.0).intValue();
        subject = subject(benchmark, joinable || reconnect ? 0 : count, options.queryText());
        meter = new RunMeter(subject);
        List<Sampler> samplers = new ArrayList<>(List.of(new HostSampler(subject, warnings)));
        if (sampled != null) {
            server = new ServerSampler(
                    sampled, new Clients(count, reconnect, benchmarks, () -> working), subject, warnings);
            samplers.add(server);
        }
        ticker = new Ticker(samplers, period, clock);
    }

    Ticker ticker() {
        return ticker;
    }

    /** Those of the benchmark and of the sampler. */
    List<String> passwords() {
        return Stream.of(sampled, benchmarks)
                .filter(Objects::nonNull)
                .map(Database::password)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Waits for the first looks, which find the server. Fails if it cannot be profiled. */
    Profiler attach(Perf perf) {
        if (subject == null) {
            throw Failure.badInput("a profile finds the server through the sampler, so sampling must not be off");
        }
        ticker.ready().block();
        return perf.attach(subject);
    }

    /** To be called after the first looks. */
    void benchmarkStarts() {
        if (meter != null && oneLocalTool) {
            meter.commandStarts();
        }
    }

    /** The last events of a run, before its summary. Another run may follow. */
    List<Ticker.Taken> finishRun(Summary summary) {
        List<Ticker.Taken> last = new ArrayList<>();
        // The server's work for the clients that joined cannot be told from that for ours.
        if (meter != null && subject != null && !joined) {
            meter.finish(summary.transactions()).ifPresent(usage -> last.add(taken(Event.HOST, usage)));
            meter = new RunMeter(subject);
        }
        if (server != null && summary.transactions() != null && !joined) {
            server.usage(summary.transactions()).ifPresent(usage -> last.add(taken(Event.SERVER, usage)));
        }
        return last;
    }

    private Ticker.Taken taken(String source, Payload data) {
        return new Ticker.Taken(clock.millis(), source, List.of(data));
    }

    /** Takes each event of the run, on its writing thread. */
    void observe(Event event) {
        joined |= event.data() instanceof Joined;
        if (meter != null
                && event.data() instanceof Interval interval
                && event.source().equals(Event.CLIENT)) {
            meter.accept(interval);
        }
        if (event.data() instanceof Interval interval && interval.tps() > 0) {
            working = true;
        }
        if (unseen.accept(event)) {
            warnings.accept("transactions complete, but none of the benchmark's backends is seen"
                    + (sampled == null ? "" : " in " + Figures.printable(sampled.toString()))
                    + ", so the samples may be of another server or database; --db names the right one");
        }
    }

    private Subject subject(Benchmark benchmark, int backends, boolean queryText) {
        if (benchmark.words().isEmpty()) {
            return Subject.pipe(queryText);
        }
        ToolCommand tool = benchmark.tool().orElse(null);
        if (tool != null && tool.invocation().remote()) {
            return Subject.elsewhere(queryText);
        }
        String application = tool instanceof PgbenchCommand && benchmarks != null
                ? benchmarks.application().orElse(tool.tool())
                : null;
        return Subject.command(
                benchmark::pid,
                application != null && KEPT_AS_IT_IS.matcher(application).matches() ? application : null,
                backends,
                queryText);
    }

    private static @Nullable Database benchmarksOwn(Benchmark benchmark, Consumer<String> warnings) {
        Optional<ToolCommand> tool = benchmark.tool();
        Optional<Map<String, String>> keywords = tool.isPresent()
                ? tool.filter(command -> !command.invocation().remote()).flatMap(ToolCommand::database)
                : Optional.of(Map.<String, String>of()).filter(none -> Database.namedIn(benchmark.environment()));
        if (keywords.isEmpty()) {
            warnings.accept(
                    "the server is not sampled, because there is no telling from here which one it is; name it with --db");
            return null;
        }
        try {
            return tool.orElse(null) instanceof PgbenchCommand pgbench
                    ? PgbenchDatabase.of(
                            benchmark.words().get(pgbench.invocation().position()),
                            keywords.get(),
                            benchmark.environment())
                    : Database.of(keywords.get(), benchmark.environment());
        } catch (Failure e) {
            warnings.accept("the server is not sampled: " + e.getMessage());
            return null;
        }
    }
}
