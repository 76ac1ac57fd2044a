package dev.pgtremor.core.course;

import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Summary;
import java.util.List;

/** Notices a run whose tps depends on whether connecting is counted. A run that reconnects does so on purpose. */
public final class ConnectTime implements Detector {
    @Override
    public List<Remark> accept(Event event, RunContext run) {
        return event.data() instanceof Summary summary
                        && event.source().equals(Event.CLIENT)
                        && run.start().parameters().get("reconnect") == null
                ? Remark.connectTime(summary).stream().toList()
                : List.of();
    }
}
