package dev.pgtremor.producers.pgbench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What pgbench's arguments mean for a run that takes turns. */
public final class PgbenchInTurns {
    /** The part of the clients and threads that one process has. */
    public record Share(int clients, int threads) {
        /** Later options replace earlier ones, so these can follow those of the whole run. */
        public List<String> arguments(Duration longest, Path logPrefix) {
            return List.of(
                    "-c",
                    String.valueOf(clients),
                    "-j",
                    String.valueOf(threads),
                    "-T",
                    String.valueOf(longest.toSeconds()),
                    "-l",
                    "--log-prefix=" + logPrefix);
        }
    }

    private final PgbenchOptions options;

    public PgbenchInTurns(List<String> arguments) {
        options = PgbenchOptions.parse(arguments);
    }

    /** Why the run cannot take turns, and what to do. */
    public Optional<String> obstacle() {
        if (options.has("rate")) {
            return Optional.of("a rate limit goes on during the other side's turns, so each turn would begin with a"
                    + " backlog; leave out the rate, or use 'design: interleaved'");
        }
        if (options.has("latency-limit")) {
            return Optional.of("--latency-limit would take each pause for a late transaction; leave it out, and judge"
                    + " by the metric p99");
        }
        return Stream.of("sampling-rate", "aggregate-interval", "log-prefix")
                .filter(options::has)
                .findFirst()
                .map(name -> "turns are counted from pgtremor's own log of every transaction; leave out --" + name);
    }

    /** Whether each transaction has a new backend. */
    public boolean reconnects() {
        return options.has("connect");
    }

    /** Whether several processes with these arguments would all draw the same numbers. */
    public boolean fixesSeed() {
        return options.last("random-seed").filter(seed -> seed.matches("\\d+")).isPresent();
    }

    /** The scale that -s names. */
    public Optional<String> scale() {
        return options.last("scale");
    }

    /**
     * One process for each CPU, as far as the clients go. Nothing tells which of a pgbench's threads has which backend, so this
     * is how a thread and its backends can be pinned together.
     */
    public List<Share> shares(int cpus) {
        int clients = count("client");
        int processes = Math.min(cpus, clients);
        int threads = Math.max(processes, Math.min(count("jobs"), clients));
        return IntStream.range(0, processes)
                .mapToObj(i -> new Share(part(clients, processes, i), part(threads, processes, i)))
                .toList();
    }

    private static int part(int whole, int parts, int index) {
        return whole / parts + (index < whole % parts ? 1 : 0);
    }

    private int count(String option) {
        return options.last(option)
                .filter(text -> text.matches("[1-9]\\d{0,8}"))
                .map(Integer::valueOf)
                .orElse(1);
    }
}
