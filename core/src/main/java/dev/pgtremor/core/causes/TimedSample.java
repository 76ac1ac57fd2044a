package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.WaitSample;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** A sample of the server, its waits or its host, with the span of epoch time since the sample before. */
record TimedSample(
        long fromMs,
        long toMs,
        Map<String, Double> values,
        @Nullable WaitSample waits) {
    /** NaN for what was not sampled. */
    double figure(String name) {
        return values.getOrDefault(name, Double.NaN);
    }

    /** The mean number of backends in these wait events. */
    double backends(Predicate<String> events) {
        return each(events, (sample, event) -> sample.backends().getOrDefault(event, 0.0))
                .sum();
    }

    /** A figure of each of these wait events that was seen. */
    DoubleStream each(Predicate<String> events, ToDoubleBiFunction<WaitSample, String> figure) {
        WaitSample sample = waits;
        return sample == null
                ? DoubleStream.empty()
                : sample.backends().keySet().stream()
                        .filter(events)
                        .mapToDouble(event -> figure.applyAsDouble(sample, event));
    }
}
