package dev.pgtremor.core.causes;

import java.util.Optional;
import java.util.function.Function;

/**
 * Blames a cause when one figure of a window has risen by at least so much.
 *
 * @param wording the message, with %s for "from 2 to 14"
 */
record RiseRule(String cause, Function<Samples, SampleWindow> window, String figure, double least, String wording)
        implements CauseRule {
    /** A background process must work for this much more of the time: at ten looks a second, more than one by chance. */
    static final double BUSIER = 0.18;

    private static final String STOLEN = "the CPU time that the hypervisor took rose %s%";

    /** Less than ten points of the time does not double anyone's latency. */
    static final RiseRule STEAL = new RiseRule("cpu-steal", Samples::host, "cpu_steal_pct", 10, STOLEN);
    /** On a shared host any further load brings ten or twenty points of steal with it, so only more is a root cause. */
    static final RiseRule HEAVY_STEAL = new RiseRule("cpu-steal", Samples::host, "cpu_steal_pct", 30, STOLEN);

    static final RiseRule MEMORY_PRESSURE = new RiseRule(
            "memory", Samples::host, "pressure_memory_pct", 10, "the time that tasks waited for memory rose %s%");
    static final RiseRule SWAPPING =
            new RiseRule("memory", Samples::host, "swapped_pages_per_s", 1000, "swapping rose %s pages a second");
    /** A vacuum that sleeps off its cost limit does no harm, and is not sampled as busy. */
    static final RiseRule VACUUM =
            new RiseRule("vacuum", Samples::server, "vacuums_busy", BUSIER, "vacuums at work rose %s on average");

    @Override
    public Optional<Evidence> weigh(Samples samples) {
        return window.apply(samples).rise(figure).evidence(cause, least);
    }

    @Override
    public String describe(Evidence evidence) {
        return wording.replace("%s", evidence.fromTo());
    }
}
