package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Payload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The sample that a sampler's collectors are filling. It is used again for the next one. */
final class SampleDraft {
    /** Values that enter the sample as they are. */
    final Map<String, Double> gauges = new HashMap<>();

    /** Cumulative counters. The sample gets their growth or rate: see {@link Counters}. */
    final Map<String, Double> totals = new HashMap<>();

    /** The suspects of this sample, by their role. */
    final Map<String, Culprit> culprits = new HashMap<>();

    /** Events that follow the sample. */
    final List<Payload> events = new ArrayList<>();

    private final Counters counters = new Counters();

    /** Returns the sample, unless it has no value, and the further events. */
    List<Payload> finish(BiFunction<Map<String, Double>, Map<String, Culprit>, Payload> kind, long nanos) {
        Map<String, Double> values = counters.advance(Map.copyOf(totals), nanos);
        values.putAll(gauges);
        List<Payload> finished = new ArrayList<>(values.isEmpty() ? List.of() : List.of(kind.apply(values, culprits)));
        finished.addAll(events);
        gauges.clear();
        totals.clear();
        culprits.clear();
        events.clear();
        return finished;
    }
}
