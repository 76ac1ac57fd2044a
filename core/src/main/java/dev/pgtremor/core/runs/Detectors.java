package dev.pgtremor.core.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgtremor.core.course.Attendance;
import dev.pgtremor.core.course.BehindRate;
import dev.pgtremor.core.course.CheckpointCycles;
import dev.pgtremor.core.course.ConnectTime;
import dev.pgtremor.core.course.Trend;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.FaultIsolation;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.detection.Stateful;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.fitness.Fitness;
import dev.pgtremor.core.spikes.LockDetector;
import dev.pgtremor.core.spikes.SagDetector;
import dev.pgtremor.core.spikes.SpikeDetector;
import dev.pgtremor.core.spikes.TailDetector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The list of detectors, and one run's instances of them. */
final class Detectors {
    /** They are called in this order. */
    static final List<Member> ALL = List.of(
            new Member("spike", Interval.class, start -> new SpikeDetector(start.pauseFloorMs())),
            new Member("p99", Latencies.class, start -> new TailDetector(start.pauseFloorMs())),
            new Member("sag", Interval.class, start -> new SagDetector()),
            new Member("lock", null, start -> new LockDetector(start.pauseFloorMs())),
            new Member("rate", null, start -> new BehindRate()),
            new Member("connect-time", null, start -> new ConnectTime()),
            new Member("trend", null, start -> new Trend()),
            new Member("checkpoints", null, start -> new CheckpointCycles()),
            new Member("clients", null, start -> new Attendance()),
            new Member("old-snapshot", null, start -> Fitness.oldSnapshot()),
            new Member("busy-host", null, start -> Fitness.busyHost()),
            new Member("client-bound", null, start -> Fitness.clientBound()));

    /**
     * @param name is stored with its state and in the ids of its episodes, so it must never change
     * @param perSource each source of such events gets an instance, which takes only those; if null, one takes all
     */
    record Member(String name, @Nullable Class<? extends Payload> perSource, Function<RunStart, Detector> create) {
        /** An instance's part of its episodes' ids. Those of the first detector have never held its name. */
        String origin(String source) {
            return perSource == null ? name : name.equals("spike") ? source : source + "." + name;
        }
    }

    /** One instance's state: its record, or that record's JSON until the instance has been made that knows its class. */
    record Stored(
            String name,
            String source,
            int version,
            @JsonDeserialize(as = JsonNode.class) Object state) {}

    record State(List<Stored> instances, FaultIsolation.State isolation) {}

    /** Turns JSON into a record, and throws an unchecked exception if it does not fit. */
    interface Binder {
        Record bind(JsonNode json, Class<? extends Record> type);
    }

    final FaultIsolation isolation = new FaultIsolation("detector");
    final List<Member> members;

    /** By the member's name, and then by source, which is empty for an instance that takes all events. */
    private final Map<String, Map<String, Detector>> instances = new HashMap<>();

    Detectors(List<Member> members) {
        this.members = members;
    }

    /** Calls each instance that takes this event, with its origin. An instance is made when it is first needed. */
    void forEvent(Event event, RunContext run, BiConsumer<String, Detector> call) {
        for (Member member : members) {
            Class<? extends Payload> perSource = member.perSource();
            if ((perSource == null || perSource.isInstance(event.data())) && isolation.isOn(member.name())) {
                String source = perSource == null ? "" : event.source();
                // A lambda for each detector and event would take a tenth of the time of analysing a long run.
                try {
                    call.accept(member.origin(source), instance(member, source, run));
                } catch (RuntimeException | StackOverflowError e) {
                    isolation.switchOff(member.name(), e);
                }
            }
        }
    }

    private Detector instance(Member member, String source, RunContext run) {
        Map<String, Detector> bySource = instances.get(member.name());
        Detector known = bySource == null ? null : bySource.get(source);
        return known != null
                ? known
                : instancesOf(member)
                        .computeIfAbsent(source, absent -> member.create().apply(run.start()));
    }

    /** Calls every instance, with its origin. */
    void forEach(BiConsumer<String, Detector> call) {
        for (Member member : members) {
            isolated(member, bySource -> bySource.forEach((source, one) -> call.accept(member.origin(source), one)));
        }
    }

    /** Changes nothing, so an instance that cannot give its state is switched off in the result alone. */
    State state() {
        FaultIsolation after = new FaultIsolation("detector");
        after.restore(isolation.state());
        List<Stored> stored = new ArrayList<>();
        new TreeMap<>(instances)
                .forEach((name, bySource) -> bySource.forEach((source, detector) -> {
                    if (detector instanceof Stateful<?> stateful) {
                        after.run(
                                name,
                                () -> stored.add(new Stored(name, source, stateful.stateVersion(), stateful.state())));
                    }
                }));
        return new State(List.copyOf(stored), after.state());
    }

    /** A member that has no stored state starts afresh, and the state of one that is no longer listed is dropped. */
    void restore(State state, RunStart start, Binder binder) {
        isolation.restore(state.isolation());
        for (Member member : members) {
            for (Stored stored : state.instances()) {
                if (stored.name().equals(member.name())) {
                    isolated(member, bySource -> {
                        Detector detector = member.create().apply(start);
                        bySource.put(stored.source(), detector);
                        if (detector instanceof Stateful<?> stateful) {
                            restore(stateful, stored, binder);
                        }
                    });
                }
            }
        }
    }

    @SuppressWarnings("unchecked") // the record is of the class that this detector's state() returns
    private <S extends Record> void restore(Stateful<S> detector, Stored stored, Binder binder) {
        if (!(stored.state() instanceof ObjectNode json)) {
            detector.restore((S) stored.state());
        } else if (stored.version() == detector.stateVersion()
                || (stored.version() < detector.stateVersion() && detector.migrate(stored.version(), json))) {
            detector.restore((S) binder.bind(json, detector.state().getClass()));
        } else {
            isolation.warn(
                    stored.name(),
                    "starts afresh, because it cannot use its stored state of version " + stored.version());
        }
    }

    private void isolated(Member member, Consumer<Map<String, Detector>> work) {
        isolation.run(member.name(), () -> work.accept(instancesOf(member)));
    }

    private Map<String, Detector> instancesOf(Member member) {
        return instances.computeIfAbsent(member.name(), absent -> new TreeMap<>());
    }
}
