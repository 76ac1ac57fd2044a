package dev.pgtremor.cli.recording;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.RunStart;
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
    private final Consumer<Event> onStart;
    private final Map<String, Finding> recent = new LinkedHashMap<>();

    /** {@code onStart} is called with the first event of each run. */
    Announcer(Consumer<String> notes, Consumer<Event> onStart) {
        this.notes = notes;
        this.onStart = onStart;
    }

    @Override
    public void event(Event event) {
        if (event.data() instanceof RunStart) {
            onStart.accept(event);
        }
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
