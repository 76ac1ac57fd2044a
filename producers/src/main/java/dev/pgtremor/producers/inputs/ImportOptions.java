package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.output.Secrets;

/**
 * What a log does not say about itself.
 *
 * @param startMs epoch time to give a run whose lines carry none; 0 to leave it unknown
 */
public record ImportOptions(Labels labels, double pauseFloorMs, long startMs) {
    public ImportOptions {
        labels = Secrets.hideIn(labels);
    }
}
