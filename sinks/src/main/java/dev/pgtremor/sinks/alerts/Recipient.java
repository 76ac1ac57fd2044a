package dev.pgtremor.sinks.alerts;

import dev.pgtremor.core.results.Finding;
import java.net.URI;
import java.util.EnumSet;
import java.util.Set;

/**
 * One receiver of alerts, and what it wants to hear of. Its text form never shows the URL, which is often the secret.
 *
 * @param name stays the same across restarts: it names the consumer group and the ledger
 * @param experiments none for all
 */
public record Recipient(String name, Channel channel, URI url, Set<Finding.Kind> kinds, Set<String> experiments) {
    /** A collapse, and what makes a run unfit to publish, are properties of the set-up more than news. */
    public static final Set<Finding.Kind> USUAL_KINDS = Set.copyOf(EnumSet.complementOf(EnumSet.of(
            Finding.Kind.COLLAPSE, Finding.Kind.OLD_SNAPSHOT, Finding.Kind.BUSY_HOST, Finding.Kind.CLIENT_BOUND)));

    public Recipient {
        kinds = Set.copyOf(kinds);
        experiments = Set.copyOf(experiments);
    }

    /** The parts of a recurring finding are told by the whole, which matches their kinds. */
    boolean wants(Finding finding) {
        return finding.partOf() == null
                && finding.matches(kinds)
                && (experiments.isEmpty() || experiments.contains(finding.experiment()));
    }

    @Override
    public String toString() {
        return name + " (" + url.getHost() + ")";
    }
}
