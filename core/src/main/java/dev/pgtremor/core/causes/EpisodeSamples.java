package dev.pgtremor.core.causes;

import java.util.List;

/** All that was sampled around one episode, and the time that the episode lost. */
final class EpisodeSamples {
    static final String TPS = "tps";
    static final String SPAN_S = "span_s";
    /** Only a run with a rate limit has this figure, for only its lost time shows as latency and not as throughput. */
    static final String SCHEDULED_LATENCY_MS = "scheduled_latency_ms";

    /** Keeps a share of the lost time finite. */
    private static final double LEAST_LOST_S = 0.01;

    final Suspicion episode;
    final SampleWindow progress;
    final SampleWindow server;
    /** The database's host. */
    final SampleWindow host;
    /** The host that runs the benchmark's client. */
    final SampleWindow clientHost;

    final WaitTimes waits;
    final CpuContention cpu;
    final DiskContention disk;

    /** In seconds of all clients: a pause's length, or the missing transactions at the usual throughput. */
    final double lostS;

    EpisodeSamples(
            Suspicion asReported,
            List<TimedSample> progress,
            List<TimedSample> server,
            List<TimedSample> waits,
            WaitSums.Cache waitSums,
            List<TimedSample> host,
            List<TimedSample> clientHost) {
        this.progress = new SampleWindow(progress, asReported);
        boolean rateLimited = this.progress.has(SCHEDULED_LATENCY_MS);
        double usualTps = this.progress.typical(TPS);
        double missingS = usualTps > 0
                ? this.progress.seconds(one -> 1 - one.figure(TPS) / usualTps)
                : asReported.lostShare() * asReported.lengthS();
        double queuedS = rateLimited && !asReported.stoodStill() ? queuedS(usualTps, asReported) : 0;
        lostS = Math.max(Math.max(LEAST_LOST_S, asReported.pauseS()), Math.max(missingS, queuedS));
        // A pause is booked in the interval in which it ends, and what is not missing there lies before it.
        episode = asReported.stoodStill() && asReported.pauseS() > missingS
                ? asReported.earlier(asReported.pauseS() - Math.max(0, missingS))
                : asReported;
        this.server = new SampleWindow(server, episode);
        this.host = new SampleWindow(host, episode);
        this.clientHost = new SampleWindow(clientHost, episode);
        double pace = rateLimited ? 1 : Math.max(0, 1 - lostS / episode.lengthS());
        this.waits = new WaitTimes(new SampleWindow(waits, episode), waitSums, episode, this.server, pace, rateLimited);
        cpu = new CpuContention(this.host, episode, this.waits.clients);
        disk = new DiskContention(this.host, this.waits);
    }

    /** The one pause that would cause as much waiting. At a rate λ, a pause p makes transactions wait for λp²/2 in all. */
    private double queuedS(double usualTps, Suspicion asReported) {
        double usualMs = progress.typical(SCHEDULED_LATENCY_MS);
        double waitedS = 0;
        for (TimedSample one : progress.during) {
            double longerMs = one.figure(SCHEDULED_LATENCY_MS) - usualMs;
            waitedS += longerMs > 0 ? one.figure(TPS) * one.figure(SPAN_S) * longerMs / 1000 : 0;
        }
        return usualTps > 0 ? Math.min(asReported.lengthS(), Math.sqrt(2 * waitedS / usualTps)) : 0;
    }
}
