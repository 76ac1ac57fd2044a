package dev.pgtremor.cli.recording;

import dev.pgtremor.core.results.Finding;
import dev.pgtremor.producers.live.Recorder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Prints a finding of a live run when it is raised, when its kind or cause changes, and when it ends with a new description. */
final class Announcer implements Recorder.Observer {
    /** A cause may be revised for a few seconds after the end. */
    private static final int MOST_REMEMBERED = 100;

    private final Consumer<String> notes;
    private final Map<String, Finding> recent = new LinkedHashMap<>();

    Announcer(Consumer<String> notes) {
        this.notes = notes;
    }

    @Override
    public void finding(Finding finding) {
        Finding previous = recent.get(finding.id());
        // The recurring finding speaks for its parts.
        if (finding.partOf() != null) {
            return;
        }
        boolean ends =
                previous != null && previous.state() == Finding.State.OPEN && finding.state() != Finding.State.OPEN;
        if (previous == null
                || previous.kind() != finding.kind()
                || (!ends && !Objects.equals(previous.cause(), finding.cause()))) {
            notes.accept(finding.describe());
        } else if (!ends) {
            return;
        } else if (!previous.describe().equals(finding.describe())) {
            notes.accept("ended: " + finding.describe());
        }
        recent.put(finding.id(), finding);
        if (recent.size() > MOST_REMEMBERED) {
            recent.remove(recent.keySet().iterator().next());
        }
    }
}
