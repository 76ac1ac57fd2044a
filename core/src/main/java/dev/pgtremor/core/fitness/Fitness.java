package dev.pgtremor.core.fitness;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.detection.Detection;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.detection.Stateful;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells that a condition held for much of a run. A short run is judged when it ends. A long one hears of it after the first
 * minute in which it held, so that hours are not spent on a run that is already spoilt.
 */
public final class Fitness implements Detector, Stateful<Fitness.State> {
    private static final double TOLD_EVERY_S = 60;

    /** The run's own host and an agent's are counted apart. {@code toldS} is for how long it had held when it was last told. */
    record State(Spell here, Spell atAgent, double toldS) {}

    private record Unfit(
            Finding.Kind kind,
            boolean open,
            double fromS,
            double toS,
            String message,
            @Nullable Culprit culprit) implements Detection {}

    private final Condition condition;
    private State state = new State(Spell.NONE, Spell.NONE, 0);

    private Fitness(Condition condition) {
        this.condition = condition;
    }

    public static Fitness oldSnapshot() {
        return new Fitness(new OldSnapshot());
    }

    public static Fitness busyHost() {
        return new Fitness(new BusyHost());
    }

    public static Fitness clientBound() {
        return new Fitness(new ClientBound());
    }

    @Override
    public List<Detection> accept(Event event, RunContext run) {
        boolean matters = run.start().labels().block() == null || condition.spoilsBlocks();
        Condition.Observation seen = matters && run.clock().started() ? condition.observe(event) : null;
        if (seen == null) {
            return List.of();
        }
        boolean agent = event.source().equals(Event.AGENT);
        Spell before = agent ? state.atAgent() : state.here();
        double spanS = requireNonNullElse(run.start().samplePeriodMs(), 1000L) / 1000.0;
        Spell spell = seen.holds()
                ? before.held(run.clock().seconds(event.timeMs()), spanS, seen.figure(), seen.culprit())
                : before.quiet(spanS);
        boolean due = spell.heldS() >= state.toldS() + TOLD_EVERY_S && spell.muchOfTheRun();
        state = new State(
                agent ? state.here() : spell, agent ? spell : state.atAgent(), due ? spell.heldS() : state.toldS());
        return due ? List.of(describe(true)) : List.of();
    }

    @Override
    public List<Detection> ending(RunContext run) {
        return state.toldS() > 0 || longest().muchOfTheRun() ? List.of(describe(false)) : List.of();
    }

    private Spell longest() {
        return atAgent() ? state.atAgent() : state.here();
    }

    private boolean atAgent() {
        return state.atAgent().heldS() > state.here().heldS();
    }

    /** It is about the whole run, so it begins at 0, and keeps its time whichever host it comes to be about. */
    private Detection describe(boolean open) {
        Spell spell = longest();
        return new Unfit(condition.kind(), open, 0, spell.toS(), condition.describe(spell, atAgent()), spell.culprit());
    }

    @Override
    public State state() {
        return state;
    }

    @Override
    public void restore(State state) {
        this.state = state;
    }
}
