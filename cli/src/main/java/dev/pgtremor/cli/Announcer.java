package dev.pgtremor.cli;

import dev.pgtremor.core.results.Finding;
import dev.pgtremor.producers.live.Recorder;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Tells of a finding when it is raised, and again when it changes its kind or ends otherwise than it began. */
final class Announcer implements Recorder.Observer {
    private final Consumer<String> notes;
    private final Map<String, Finding> open = new HashMap<>();

    Announcer(Consumer<String> notes) {
        this.notes = notes;
    }

    @Override
    public void finding(Finding finding) {
        Finding told = open.get(finding.id());
        boolean ended = finding.state() != Finding.State.OPEN;
        if (told == null || told.kind() != finding.kind()) {
            notes.accept(finding.describe());
            open.put(finding.id(), finding);
        } else if (ended && !told.describe().equals(finding.describe())) {
            notes.accept("ended: " + finding.describe());
        }
        if (ended) {
            open.remove(finding.id());
        }
    }
}
