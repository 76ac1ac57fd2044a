package dev.pgtremor.producers.live;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.producers.sampling.HostSampler;
import dev.pgtremor.producers.sampling.Sampler;
import dev.pgtremor.producers.sampling.ServerSampler;
import dev.pgtremor.producers.sampling.Ticker;
import dev.pgtremor.producers.tools.ToolCommand;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chooses the samplers of one benchmark. */
record Sampling(Ticker ticker, @Nullable Database database) {
    static Sampling of(Benchmark benchmark, RunOptions options, Clock clock, Consumer<String> warnings) {
        Duration period = options.samplePeriod();
        if (period == null) {
            return new Sampling(new Ticker(List.of(), Duration.ZERO, clock), null);
        }
        List<Sampler> samplers = new ArrayList<>(List.of(new HostSampler(warnings)));
        Database database = options.database() != null
                ? Database.of(Map.of("dbname", options.database()), benchmark.environment())
                : benchmarksOwn(benchmark, warnings);
        if (database != null) {
            double clients = benchmark
                    .tool()
                    .map(command -> command.parameters().number("clients"))
                    .orElse(0.0);
            samplers.add(new ServerSampler(database, (int) clients, warnings));
        }
        return new Sampling(new Ticker(samplers, period, clock), database);
    }

    @Nullable
    String password() {
        return database == null ? null : database.password();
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
            return Database.of(keywords.get(), benchmark.environment());
        } catch (Failure e) {
            warnings.accept("the server is not sampled: " + e.getMessage());
            return null;
        }
    }
}
