package dev.pgtremor.sinks.alerts;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgtremor.core.results.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which episodes one receiver has been told of. Its fields are a stored format. */
final class Ledger {
    /** Longer than the topics keep a record, so nothing that was forgotten can come again. */
    private static final Duration MEMORY = Duration.ofDays(8);

    /**
     * One finding.
     *
     * @param firing null unless the receiver has been told of its beginning, and not of its end
     */
    record Entry(long version, long touchedMs, @Nullable Alert firing) {}

    /** When the receiver was set up. It is not told of what was over by then. */
    private final long sinceMs;

    private final Map<String, Entry> entries = new TreeMap<>();

    @JsonCreator
    Ledger(@JsonProperty("since_ms") long sinceMs) {
        this.sinceMs = sinceMs;
    }

    /**
     * Notes a finding's new version, and returns what the receiver must hear of it.
     *
     * @param wanted whether it may begin an alert; one that has begun always gets its end
     */
    List<Alert> accept(Finding finding, boolean wanted, long publishedMs, long nowMs) {
        Entry before = entries.get(finding.id());
        if (publishedMs < sinceMs || (before != null && finding.version() <= before.version())) {
            return List.of();
        }
        List<Alert> alerts = new ArrayList<>();
        Alert firing = before == null ? null : before.firing();
        boolean open = finding.state() == Finding.State.OPEN;
        // A spike that turns into a stall is one episode. A regression that turns into an improvement is two.
        if (firing != null
                && firing.firedAs() != finding.kind()
                && !finding.kind().withinRun()) {
            alerts.add(new Alert(firing.finding().withdrawn(), false, firing.firedAs(), firing.firedMs(), null));
            firing = null;
        }
        // An episode of a run can be over when it is first known. A withdrawn conclusion is no news to one who never
        // heard it.
        boolean toldAlready = finding.kind().withinRun() && before != null;
        if (firing == null && wanted && !toldAlready && (open || finding.kind().withinRun())) {
            firing = new Alert(finding, true, finding.kind(), nowMs, null);
            alerts.add(firing);
        }
        if (firing == null && before == null) {
            return alerts;
        }
        if (firing != null && !open) {
            alerts.add(new Alert(finding, false, firing.firedAs(), firing.firedMs(), null));
        }
        entries.put(
                finding.id(),
                new Entry(
                        finding.version(),
                        nowMs,
                        firing != null && open
                                ? new Alert(finding, true, firing.firedAs(), firing.firedMs(), null)
                                : null));
        return alerts;
    }

    List<Alert> firing() {
        return entries.values().stream()
                .map(Entry::firing)
                .filter(Objects::nonNull)
                .toList();
    }

    void forgetOld(long nowMs) {
        entries.values().removeIf(entry -> entry.firing() == null && entry.touchedMs() < nowMs - MEMORY.toMillis());
    }
}
