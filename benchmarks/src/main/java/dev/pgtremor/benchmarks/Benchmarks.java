package dev.pgtremor.benchmarks;

import dev.pgtremor.benchmarks.causes.CauseAccuracy;
import dev.pgtremor.benchmarks.faults.FaultRun;
import dev.pgtremor.benchmarks.paired.ExplanationAccuracy;
import dev.pgtremor.benchmarks.paired.PairedAccuracy;
import dev.pgtremor.benchmarks.performance.Performance;
import java.util.List;
import java.util.stream.Stream;

/** Runs the benchmark that its first argument names. */
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] arguments) throws Exception {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
        switch (arguments.length == 0 ? "" : arguments[0]) {
            case "performance" -> Performance.measure(List.of(arguments).subList(1, arguments.length));
            case "cost" -> Performance.measure(List.of("cost"));
            case "soak" -> Performance.soak(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 30);
            case "causes" -> CauseAccuracy.measure(List.of(arguments).subList(1, arguments.length));
            case "faults" -> {
                long seed = arguments.length > 1 ? Long.parseLong(arguments[1]) : 1;
                int count = arguments.length > 2 ? Integer.parseInt(arguments[2]) : 52;
                System.exit(
                        FaultRun.measure(
                                        seed,
                                        count,
                                        Stream.of(arguments).skip(3).toList())
                                ? 0
                                : 1);
            }
            case "detection" -> DetectionAccuracy.measure(arguments.length > 1 ? Long.parseLong(arguments[1]) : 1);
            case "series" -> SeriesAccuracy.measure(List.of(arguments).subList(1, arguments.length));
            case "paired" -> PairedAccuracy.measure(List.of(arguments).subList(1, arguments.length));
            case "explanations" ->
                ExplanationAccuracy.measure(List.of(arguments).subList(1, arguments.length));
            case "verdicts" -> VerdictAccuracy.measure();
            case "sweeps" -> SweepEconomy.measure();
            case "history" ->
                HistoryAccuracy.measure(
                        arguments.length > 1 ? Integer.parseInt(arguments[1]) : HistoryAccuracy.HISTORIES);
            default -> {
                System.err.println(
                        "usage: benchmarks/run performance [PART...] | soak [MINUTES] | detection [SEED] | causes [locks] [SEED [TIMES [INSTALLATION...]]] | causes score FOLDER | faults [SEED [COUNT [KIND...]]] | series [SEED [EACH] | FOLDER] | paired [PART...] [MINUTES] | explanations [PART...] [MINUTES] | verdicts | sweeps | history [COUNT]");
                System.exit(2);
            }
        }
    }
}
