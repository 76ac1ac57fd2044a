package dev.pgtremor.sinks.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.results.Finding;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns alerts into the bodies of a channel's requests. */
final class Requests {
    private static final int MOST_IN_A_REQUEST = 500;

    private Requests() {}

    /** Each body is made when it is sent, since a receiver may hold an alert for some time from its delivery. */
    static List<Supplier<JsonNode>> of(
            List<Alert> alerts,
            Channel channel,
            boolean digest,
            Function<Finding, @Nullable String> links,
            Clock clock) {
        List<Supplier<JsonNode>> bodies = new ArrayList<>();
        for (int from = 0; from < alerts.size(); from += MOST_IN_A_REQUEST) {
            List<Alert> some = alerts.subList(from, Math.min(alerts.size(), from + MOST_IN_A_REQUEST)).stream()
                    .map(alert -> alert.linked(links.apply(alert.finding())))
                    .toList();
            Supplier<List<JsonNode>> all = () -> channel.bodies(some, digest, clock.instant());
            IntStream.range(0, all.get().size())
                    .forEach(i -> bodies.add(() -> all.get().get(i)));
        }
        return bodies;
    }
}
