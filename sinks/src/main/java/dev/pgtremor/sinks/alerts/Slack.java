package dev.pgtremor.sinks.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** A Slack incoming webhook. */
final class Slack implements Channel {
    /** Slack wants a message under 4,000 characters. */
    private static final int LONGEST_TEXT = 3800;

    /** Escaped, even a line of nothing but ampersands then fits. */
    private static final int LONGEST_LINE = 600;

    @Override
    public List<JsonNode> bodies(List<Alert> alerts, boolean digest, Instant now) {
        // An episode that is over before it is told of needs one line, and not two.
        List<Alert> worthSaying = alerts.stream()
                .filter(alert -> alert.firing()
                        || alerts.stream()
                                .noneMatch(other ->
                                        other.firing() && other.finding().equals(alert.finding())))
                .toList();
        if (!digest || worthSaying.size() == 1) {
            return worthSaying.stream().map(alert -> message(line(alert))).toList();
        }
        StringBuilder text = new StringBuilder("pgtremor: " + Alert.summary(alerts));
        // What will be cut off should be the spikes, and not the regression among them.
        List<Alert> ranked = worthSaying.stream()
                .sorted(Comparator.comparing(
                                (Alert alert) -> alert.finding().kind().withinRun())
                        .thenComparing(alert -> !alert.firing()))
                .toList();
        int shown = 0;
        while (shown < ranked.size() && text.length() + line(ranked.get(shown)).length() < LONGEST_TEXT) {
            text.append("\n• ").append(line(ranked.get(shown++)));
        }
        return List.of(message(text + (shown < ranked.size() ? "\nand " + (ranked.size() - shown) + " more" : "")));
    }

    @Override
    public Duration pace() {
        return Duration.ofSeconds(1);
    }

    private static String line(Alert alert) {
        String text = alert.text();
        return escaped(text.length() > LONGEST_LINE ? text.substring(0, LONGEST_LINE) + "…" : text)
                + (alert.link() == null ? "" : " " + escaped(alert.link()));
    }

    /** This also disarms mentions of a whole channel. */
    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    private static JsonNode message(String text) {
        return JsonNodeFactory.instance.objectNode().put("text", text).put("mrkdwn", false);
    }
}
