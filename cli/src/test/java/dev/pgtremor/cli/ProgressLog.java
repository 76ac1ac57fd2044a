package dev.pgtremor.cli;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;

/** Made-up output of a pgbench run of ten seconds. */
final class ProgressLog {
    private ProgressLog() {}

    static String steady(int tps) {
        return inHalves(tps, tps);
    }

    static String inHalves(int earlyTps, int lateTps) {
        return IntStream.rangeClosed(1, 10)
                        .mapToObj(i -> "progress: " + i + ".0 s, " + (i <= 5 ? earlyTps : lateTps)
                                + ".0 tps, lat 1.000 ms stddev 0.500\n")
                        .collect(joining())
                + "tps = " + (earlyTps + lateTps) / 2.0 + " (without initial connection time)\n";
    }
}
