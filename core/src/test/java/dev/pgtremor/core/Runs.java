package dev.pgtremor.core;

import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Criteria;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.runs.Numbering;
import dev.pgtremor.core.runs.RunFollower;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Made-up results, each starting a minute after the one before. */
public final class Runs {
    private final List<RunResult> all = new ArrayList<>();
    private Map<String, String> parameters = Map.of();
    private List<Payload> extras = List.of();
    private String revision;
    private boolean asBaseline;
    private Criteria criteria;
    private String build;
    private Block block;

    /** Sets the parameters of the runs that follow, from "clients=8 scale=10". */
    public Runs at(String point) {
        parameters = Stream.of(point.split(" "))
                .collect(Collectors.toMap(pair -> pair.split("=")[0], pair -> pair.split("=")[1]));
        return this;
    }

    /** Sets further events of the runs that follow. */
    public Runs with(Payload... payloads) {
        extras = List.of(payloads);
        return this;
    }

    public Runs labelled(String newRevision, boolean baseline) {
        revision = newRevision;
        asBaseline = baseline;
        return this;
    }

    /** Sets what the runs that follow are to be judged by; null for nothing. */
    public Runs judgedBy(Criteria newCriteria) {
        criteria = newCriteria;
        return this;
    }

    /** Sets the identity of the server's build for the runs that follow. */
    public Runs built(String identity) {
        build = identity;
        return this;
    }

    /** Makes the runs that follow sides of this block; null for none. */
    public Runs in(Block newBlock) {
        block = newBlock;
        return this;
    }

    /** Adds a block on one CPU, of "a" and this variant. */
    public Runs block(String variant, double baselineTps, double tps) {
        String id = "block-" + all.size();
        return in(new Block(id, variant, "1", 20, true))
                .add("a", baselineTps)
                .in(new Block(id, "a", "1", 20, true))
                .add(variant, tps)
                .in(null);
    }

    /** Adds complete runs of ten steady seconds. */
    public Runs add(String variant, double... tps) {
        for (double each : tps) {
            add(
                    variant,
                    each,
                    List.of(
                            new Summary(
                                    "pgbench",
                                    "18",
                                    Parameters.NONE,
                                    10.0,
                                    1L,
                                    null,
                                    each,
                                    null,
                                    null,
                                    4000 / each,
                                    1.0,
                                    null,
                                    null),
                            new RunEnd(0, false)));
        }
        return this;
    }

    /** Adds a run of ten steady seconds that ends with these events, or goes on if none ends it. */
    public Runs add(String variant, double tps, List<Payload> ending) {
        Labels labels = new Labels("study", variant, revision, asBaseline, Parameters.NONE, criteria, build, block);
        long startMs = Recordings.START_MS + 60_000L * all.size();
        Numbering numbering = new Numbering("run-%04d".formatted(all.size()), labels).startingAt(startMs);
        RunFollower run = new RunFollower(numbering.next(
                startMs,
                Event.CLIENT,
                new RunStart("pgbench", labels, Parameters.of(parameters), List.of(), 75, null, RunStart.Origin.LIVE)));
        List<Payload> payloads = new ArrayList<>();
        IntStream.range(0, 10).forEach(i -> payloads.add(Interval.of(i, i + 1, tps, 4000 / tps, 1.0)));
        payloads.addAll(extras);
        payloads.addAll(ending);
        payloads.forEach(payload -> run.accept(numbering.next(startMs, Event.CLIENT, payload)));
        all.add(run.soFar().result());
        return this;
    }

    public List<RunResult> all() {
        return List.copyOf(all);
    }

    public Arm arm(String variant) {
        return new Arm(
                variant,
                all.stream().filter(run -> run.variant().equals(variant)).toList());
    }

    /** Variant "b" against "a". */
    public Comparison compare() {
        return Comparisons.compare(arm("a"), arm("b"), Rules.USUAL);
    }

    public Experiment experiment() {
        Experiment experiment = new Experiment("study");
        all.forEach(experiment::accept);
        return experiment;
    }

    public List<Finding> findings() {
        return experiment().conclusions(Rules.USUAL).stream()
                .filter(Finding.class::isInstance)
                .map(Finding.class::cast)
                .toList();
    }

    /** The lines of one of the published studies. */
    public static List<String> study(String name) {
        return Recordings.resource("/studies/" + name).lines().toList();
    }
}
