package dev.pgtremor.producers.inputs;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Summary;
import dev.pgtremor.producers.formats.LoggedRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, among the files of one folder, the log that belongs to each run of console output.
 *
 * <p>Counts of transactions seldom settle it: an aggregate log lacks its last partial interval, a sampled one gives an
 * estimate, and repeats of one benchmark have much the same counts. So all runs are paired at once, the surest first.
 */
final class LogPairing {
    /** So much may pass between the start that progress lines give, and the first line of a log. */
    private static final long START_TOLERANCE_MS = 5000;

    /** Equal counts outweigh this much of a difference in throughput and latency. */
    private static final double UNEQUAL_COUNTS = 0.05;

    private static final Pattern ENDINGS = Pattern.compile("(?i)(\\.(gz|txt|log|out|err|output|stdout))+$");
    private static final Pattern PROCESS_AND_THREAD = Pattern.compile("(?s)(.*?)\\.(\\d+)(?:\\.\\d{1,4})?");

    /**
     * What is known of a run, from either kind of file.
     *
     * @param file the name of its file, without the folder
     * @param transactions the summary's count, else that of the intervals
     * @param slack how many transactions the count may be off by
     */
    record Candidate(String file, Summary summary, @Nullable Long zeroMs, double transactions, double slack) {
        static Candidate of(String file, LoggedRun run) {
            Long counted = run.summary().transactions();
            return new Candidate(
                    file,
                    run.summary(),
                    run.zeroMs(),
                    counted != null ? counted : run.payloads().transactions(),
                    // Without a summary, the transactions after the last progress line are not counted.
                    counted != null ? run.slack() : 2 * run.payloads().mostInAnInterval());
        }
    }

    /** @param rank the higher, the surer; within a rank, the smaller distance is */
    private record Pair(int output, int log, int rank, double distance) {}

    private final List<Candidate> outputs;
    private final List<Candidate> logs;
    private final Map<Integer, List<Pair>> possible = new HashMap<>();
    private final Map<Integer, Pair> byLog = new HashMap<>();

    private LogPairing(List<Candidate> outputs, List<Candidate> logs) {
        this.outputs = outputs;
        this.logs = logs;
    }

    /** Returns the index of a log for the index of each output that has one. */
    static Map<Integer, Integer> of(List<Candidate> outputs, List<Candidate> logs) {
        return new LogPairing(outputs, logs).pair();
    }

    private Map<Integer, Integer> pair() {
        List<Pair> pairs = inTheirOrder().orElseGet(this::surestFirst);
        Set<Integer> taken = new HashSet<>();
        for (Pair pair : pairs) {
            possible.computeIfAbsent(pair.output(), absent -> new ArrayList<>()).add(pair);
            if (!byLog.containsKey(pair.log()) && taken.add(pair.output())) {
                byLog.put(pair.log(), pair);
            }
        }
        IntStream.range(0, outputs.size())
                .filter(output -> !taken.contains(output))
                .forEach(output -> makeRoomFor(output, new HashSet<>()));
        return byLog.values().stream().collect(Collectors.toMap(Pair::output, Pair::log));
    }

    /** A loop appends its runs to one file in the order in which their logs begin. */
    private Optional<List<Pair>> inTheirOrder() {
        if (outputs.size() != logs.size()
                || outputs.stream().map(Candidate::file).distinct().count() != 1) {
            return Optional.empty();
        }
        List<Integer> byStart = IntStream.range(0, logs.size())
                .boxed()
                .sorted(Comparator.comparingLong(
                        log -> requireNonNullElse(logs.get(log).zeroMs(), 0L)))
                .toList();
        List<Pair> pairs = IntStream.range(0, outputs.size())
                .mapToObj(output -> weigh(output, byStart.get(output)))
                .flatMap(Optional::stream)
                .toList();
        return Optional.of(pairs).filter(all -> all.size() == outputs.size());
    }

    private List<Pair> surestFirst() {
        return IntStream.range(0, outputs.size())
                .boxed()
                .flatMap(output -> IntStream.range(0, logs.size()).mapToObj(log -> weigh(output, log)))
                .flatMap(Optional::stream)
                .sorted(Comparator.comparingInt(Pair::rank).reversed().thenComparingDouble(Pair::distance))
                .toList();
    }

    /** Gives an output a log, if need be one that was paired on its figures alone with an output that has another. */
    private boolean makeRoomFor(int output, Set<Integer> tried) {
        for (Pair pair : possible.getOrDefault(output, List.of())) {
            Pair holder = byLog.get(pair.log());
            if (tried.add(pair.log())
                    && (holder == null || (holder.rank() == 0 && makeRoomFor(holder.output(), tried)))) {
                byLog.put(pair.log(), pair);
                return true;
            }
        }
        return false;
    }

    private Optional<Pair> weigh(int outputIndex, int logIndex) {
        Candidate output = outputs.get(outputIndex);
        Candidate log = logs.get(logIndex);
        double share = log.transactions() / output.transactions();
        if (!Objects.equals(output.summary().tool(), log.summary().tool()) || !(share > 0.1 && share < 2)) {
            return Optional.empty();
        }
        double lacking = output.transactions() - log.transactions();
        boolean near = Math.abs(lacking) <= log.slack() + output.slack() && sameThreads(output, log);
        boolean roughly = share > 0.5 && share < 1.1;
        int likeness = near || roughly ? likeness(output.file(), log.file()) : 0;
        boolean alone = outputs.size() == 1 && logs.size() == 1;
        if (!near && !(roughly && (likeness == 2 || alone))) {
            return Optional.empty();
        }
        boolean together = output.zeroMs() != null
                && log.zeroMs() != null
                && Math.abs(output.zeroMs() - log.zeroMs()) <= START_TOLERANCE_MS;
        return Optional.of(new Pair(
                outputIndex,
                logIndex,
                (together ? 3 : 0) + likeness,
                (lacking == 0 ? 0 : UNEQUAL_COUNTS)
                        + apart(output.summary().tps(), log.summary().tps())
                        + apart(output.summary().latencyMs(), log.summary().latencyMs())));
    }

    private static boolean sameThreads(Candidate output, Candidate log) {
        String threads = output.summary().parameters().get("threads");
        return threads == null || threads.equals(log.summary().parameters().get("threads"));
    }

    /** 2 for run1.txt and run1.900, or 900.log and pgbench_log.900; 1 for out-8-2.log and tx-8-2.900; else 0. */
    private static int likeness(String output, String log) {
        String stem = ENDINGS.matcher(output).replaceFirst("");
        Matcher parts = PROCESS_AND_THREAD.matcher(ENDINGS.matcher(log).replaceFirst(""));
        boolean usual = parts.matches();
        String prefix = ENDINGS.matcher(usual ? parts.group(1) : log).replaceFirst("");
        List<String> numbers = numbersIn(stem);
        if (stem.equals(prefix) || (usual && parts.group(2).length() >= 3 && numbers.contains(parts.group(2)))) {
            return 2;
        }
        return !numbers.isEmpty() && numbers.equals(numbersIn(prefix)) ? 1 : 0;
    }

    private static List<String> numbersIn(String name) {
        return Stream.of(name.split("\\D+", -1)).filter(part -> !part.isEmpty()).toList();
    }

    private static double apart(@Nullable Double one, @Nullable Double other) {
        return one == null || other == null || one <= 0 || other <= 0 ? 1 : Math.abs(Math.log(one / other));
    }
}
