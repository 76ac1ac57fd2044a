package dev.pgtremor.cli;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;

/** Made-up output of pgbench. */
final class ProgressLog {
    private ProgressLog() {}

    static String steady(int tps) {
        return inHalves(tps, tps);
    }

    /** A run of a minute that pauses for 400 ms every ten seconds, and began at this Unix time. */
    static String pausingSince(long startS) {
        return IntStream.rangeClosed(1, 60)
                .mapToObj(i -> "progress: " + (startS + i) + ".000 s, "
                        + (i % 10 == 9
                                ? "6000.0 tps, lat 0.667 ms stddev 10.300\n"
                                : "10000.0 tps, lat 0.400 ms stddev 0.200\n"))
                .collect(joining());
    }

    static String inHalves(int earlyTps, int lateTps) {
        return IntStream.rangeClosed(1, 10)
                        .mapToObj(i -> "progress: " + i + ".0 s, " + (i <= 5 ? earlyTps : lateTps)
                                + ".0 tps, lat 1.000 ms stddev 0.500\n")
                        .collect(joining())
                + "tps = " + (earlyTps + lateTps) / 2.0 + " (without initial connection time)\n";
    }
}
