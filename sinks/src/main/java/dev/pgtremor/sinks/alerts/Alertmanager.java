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

/**
 * Prometheus Alertmanager's API, version 2.
 *
 * <p>Alertmanager looks at a group of alerts only once in each group_interval, and never notifies an alert that has ended
 * by then. So an episode of a run is made to fire for longer than that, counted from when its end is delivered. That also
 * covers an episode that waited out an outage, and one whose beginning Alertmanager forgot in a restart.
 */
final class Alertmanager implements Channel {
    private static final String PATH = "/api/v2/alerts";

    /** Alertmanager's own default. */
    private static final Duration DEFAULT_GROUP_INTERVAL = Duration.ofMinutes(5);

    /** Covers the time that a request takes, and the difference between the two machines' clocks. */
    private static final Duration MARGIN = Duration.ofMinutes(1);

    private final Duration hold;
    private final boolean reminded;

    Alertmanager() {
        this(DEFAULT_GROUP_INTERVAL.plus(MARGIN), true);
    }

    private Alertmanager(Duration hold, boolean reminded) {
        this.hold = hold;
        this.reminded = reminded;
    }

    @Override
    public Channel withGroupInterval(Duration groupInterval) {
        return new Alertmanager(groupInterval.plus(MARGIN), reminded);
    }

    /** Such an alert fires just long enough to be notified. */
    @Override
    public Channel withoutReminders() {
        return new Alertmanager(hold, false);
    }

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

    private JsonNode entry(Alert alert, Instant now) {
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
            // A conclusion across runs ends at once: it was withdrawn, so nobody needs to hear of it any more.
            Instant ends = finding.kind().withinRun() ? now.plus(hold) : now;
            entry.put("endsAt", Collections.max(List.of(fired, ends)).toString());
        } else if (!reminded) {
            entry.put("endsAt", now.plus(hold).toString());
        }
        if (alert.link() != null) {
            entry.put("generatorURL", alert.link());
        }
        return entry;
    }
}
