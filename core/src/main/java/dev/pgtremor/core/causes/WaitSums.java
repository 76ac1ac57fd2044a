package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.WaitSample;
import java.util.IdentityHashMap;

/** One sample's waits of the benchmark, by the ordinal of their {@link WaitKind}. */
@SuppressWarnings("EnumOrdinal") // indexes arrays that are never stored
final class WaitSums {
    /** Each episode asks for most of the samples that the one before it did. This is no state: it can be lost at any time. */
    static final class Cache {
        private final IdentityHashMap<WaitSample, WaitSums> known = new IdentityHashMap<>(0);

        WaitSums of(WaitSample sample) {
            return known.computeIfAbsent(sample, WaitSums::new);
        }

        void forget(WaitSample sample) {
            known.remove(sample);
        }
    }

    final double[] backends = new double[WaitKind.ALL.size()];
    final double[] peaks = new double[WaitKind.ALL.size()];
    final double[] oldestMs = new double[WaitKind.ALL.size()];

    private WaitSums(WaitSample sample) {
        WaitSample waits = sample.benchmark();
        waits.backends().forEach((event, mean) -> {
            int kind = WaitKind.of(event).ordinal();
            backends[kind] += mean;
            peaks[kind] += waits.peakOf(event);
            oldestMs[kind] = Math.max(oldestMs[kind], waits.longestMsOf(event));
        });
    }
}
