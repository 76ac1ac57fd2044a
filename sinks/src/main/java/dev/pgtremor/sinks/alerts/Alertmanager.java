package dev.pgtremor.sinks.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgtremor.core.results.Finding;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prometheus Alertmanager's API, version 2. */
final class Alertmanager implements Channel {
    private static final String PATH = "/api/v2/alerts";

    /** An alert that ends within the usual group_wait of 30 s is never passed on, so a short episode is held this long. */
    private static final Duration SHORTEST_LIFE = Duration.ofMinutes(1);

    @Override
    public List<JsonNode> bodies(List<Alert> alerts, boolean digest, Instant now) {
        // One entry for each set of labels, the latest: an episode that is over already goes with its end.
        Map<JsonNode, JsonNode> byLabels = new LinkedHashMap<>();
        alerts.stream().map(alert -> entry(alert, now)).forEach(entry -> byLabels.put(entry.path("labels"), entry));
        return List.of(JsonNodeFactory.instance.arrayNode().addAll(byLabels.values()));
    }

    @Override
    public URI endpoint(URI configured) {
        return configured.getPath().endsWith(PATH)
                ? configured
                : configured.resolve(configured.getRawPath().replaceFirst("/*$", PATH));
    }

    @Override
    public boolean stateful() {
        return true;
    }

    private static JsonNode entry(Alert alert, Instant now) {
        Finding finding = alert.finding();
        ObjectNode entry = JsonNodeFactory.instance.objectNode();
        // The labels are the alert's identity, so nothing that can change is among them.
        ObjectNode labels = entry.putObject("labels")
                .put("alertname", "pgtremor_" + alert.firedAs().label().replace('-', '_'))
                .put("kind", alert.firedAs().label())
                .put("finding", finding.id())
                .put("experiment", finding.experiment())
                .put("variant", finding.variant());
        if (finding.run() != null) {
            labels.put("run", finding.run());
        }
        entry.putObject("annotations")
                .put("summary", alert.title())
                .put("description", new Alert(finding, true, alert.firedAs(), 0, null).text());
        Instant fired = Instant.ofEpochMilli(alert.firedMs());
        entry.put("startsAt", fired.toString());
        if (!alert.firing()) {
            entry.put(
                    "endsAt",
                    Collections.max(List.of(now, finding.kind().withinRun() ? fired.plus(SHORTEST_LIFE) : fired))
                            .toString());
        }
        if (alert.link() != null) {
            entry.put("generatorURL", alert.link());
        }
        return entry;
    }
}
