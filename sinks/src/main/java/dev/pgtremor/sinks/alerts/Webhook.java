package dev.pgtremor.sinks.alerts;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.results.Finding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plain JSON, of one shape for a single alert and for a digest. Its names are an interface. */
final class Webhook implements Channel {
    private static final int FORMAT_VERSION = 1;

    @Override
    public List<JsonNode> bodies(List<Alert> alerts, boolean digest, Instant now) {
        return digest
                ? List.of(body(alerts))
                : alerts.stream().map(alert -> body(List.of(alert))).toList();
    }

    private static JsonNode body(List<Alert> alerts) {
        ObjectNode body = JsonNodeFactory.instance
                .objectNode()
                .put("v", FORMAT_VERSION)
                .put("status", alerts.stream().anyMatch(Alert::firing) ? "firing" : "resolved")
                .put("text", alerts.size() == 1 ? alerts.get(0).text() : Alert.summary(alerts));
        ArrayNode entries = body.putArray("alerts");
        for (Alert alert : alerts) {
            Finding finding = alert.finding();
            ObjectNode entry = entries.addObject()
                    .put("status", alert.status())
                    .put("id", finding.id())
                    .put("version", finding.version())
                    .put("kind", finding.kind().label())
                    .put("experiment", finding.experiment())
                    .put("variant", finding.variant())
                    .put("run", finding.run())
                    .put("time", Instant.ofEpochMilli(finding.timeMs()).toString())
                    .put("from_s", finding.fromS())
                    .put("to_s", finding.toS())
                    .put("pause_ms", finding.pauseMs())
                    .put("cause", finding.cause())
                    .put("part_of", finding.partOf())
                    .put("count", finding.count())
                    .put("period_s", finding.periodS())
                    .put("lost_pct", finding.lostPct())
                    .put("message", finding.message())
                    .put("link", alert.link());
            entry.set("culprit", culprit(finding.culprit()));
            requireNonNullElse(finding.log(), List.<String>of()).forEach(entry.putArray("log")::add);
        }
        return body;
    }

    private static @Nullable JsonNode culprit(@Nullable Culprit culprit) {
        return culprit == null
                ? null
                : JsonNodeFactory.instance
                        .objectNode()
                        .put("pid", culprit.pid())
                        .put("application", culprit.application())
                        .put("user", culprit.user())
                        .put("relation", culprit.relation())
                        .put("query_id", culprit.queryId())
                        .put("process", culprit.process())
                        .put("query", culprit.query());
    }
}
