package dev.pgtremor.core.runs;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.results.Conditions;
import dev.pgtremor.core.results.Finding;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers a run's {@link Conditions}. Of the hosts, only the database's counts: an agent's, or ours if the server is here. */
final class ConditionsBuilder {

    record State(SampleTotals.State server, SampleTotals.State host, SampleTotals.State agent) {}

    private final SampleTotals server = new SampleTotals();
    private final SampleTotals host = new SampleTotals();
    private final SampleTotals agent = new SampleTotals();

    void add(String source, Payload data) {
        if (data instanceof ServerSample sample) {
            server.add(sample.values(), sample.culprits());
        } else if (data instanceof HostSample sample && !source.equals(Event.CLIENT_HOST)) {
            (source.equals(Event.AGENT) ? agent : host).add(sample.values(), sample.culprits());
        }
    }

    /** Null for a run of which nothing of the kind is known. */
    @Nullable
    Conditions build(boolean serverIsLocal, Collection<Finding> findings) {
        Map<String, Double> figures = new HashMap<>();
        Map<String, Conditions.Suspect> suspects = new HashMap<>();
        server.report(figures, suspects);
        if (!agent.isEmpty() || serverIsLocal) {
            (agent.isEmpty() ? host : agent).report(figures, suspects);
        }
        List<Conditions.Flaw> flaws = findings.stream()
                .filter(finding -> Conditions.UNFIT.contains(finding.kind()))
                .sorted(Comparator.comparing(Finding::kind))
                .map(finding -> new Conditions.Flaw(finding.kind(), finding.message()))
                .toList();
        return figures.isEmpty() && suspects.isEmpty() && flaws.isEmpty()
                ? null
                : new Conditions(figures, suspects, flaws);
    }

    State state() {
        return new State(server.state(), host.state(), agent.state());
    }

    void restore(State state) {
        server.restore(state.server());
        host.restore(state.host());
        agent.restore(state.agent());
    }
}
