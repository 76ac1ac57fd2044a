package dev.pgtremor.benchmarks.faults;

import dev.pgtremor.core.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** What can go wrong. Faults of one lane come one after another, and the lanes overlap. */
enum Fault {
    STACK_KILLED(Lane.LOCAL_STACK, 2),
    INFLUXD_KILLED(Lane.LOCAL_STACK, 10),
    KAFKA_AWAY_FOR_A_RUN(Lane.LOCAL_STACK, 2),
    KAFKA_WIPED(Lane.LOCAL_STACK, 2),
    UP_TWICE(Lane.LOCAL_STACK, 2),
    INFLUXD_ORPHANED(Lane.LOCAL_STACK, 2),
    UNREADABLE_RECORD(Lane.LOCAL_STACK, 4),
    POWER_CUT(Lane.LOCAL_STACK, 2),
    SEGMENTS_DAMAGED(Lane.LOCAL_STACK, 2),
    LEDGER_LOST(Lane.LOCAL_STACK, 2),
    TASKMANAGER_KILLED(Lane.CLUSTER, 4),
    JOBMANAGER_KILLED(Lane.CLUSTER, 2),
    CLUSTER_KAFKA_WIPED(Lane.CLUSTER, 2),
    SINKS_KILLED(Lane.CLUSTERS_INFLUXDB, 8),
    INFLUXDB_AWAY(Lane.CLUSTERS_INFLUXDB, 8),
    INFLUXDB_400(Lane.CLUSTERS_INFLUXDB, 14),
    INFLUXDB_404(Lane.CLUSTERS_INFLUXDB, 14),
    INFLUXDB_413(Lane.CLUSTERS_INFLUXDB, 14),
    INFLUXDB_429(Lane.CLUSTERS_INFLUXDB, 10),
    INFLUXDB_500(Lane.CLUSTERS_INFLUXDB, 14),
    RUN_KILLED(Lane.KILLED_RUNS, 14),
    RUN_AND_BENCHMARK_KILLED(Lane.KILLED_RUNS, 12),
    POSTGRES_RESTARTED(Lane.TROUBLED_RUNS, 10),
    DISK_FULL(Lane.TROUBLED_RUNS, 12),
    CLOCK_STEPPED(Lane.TROUBLED_RUNS, 22),
    REPLAY_INTERRUPTED(Lane.REPLAYS, 10);

    enum Lane {
        LOCAL_STACK,
        CLUSTER,
        CLUSTERS_INFLUXDB,
        KILLED_RUNS,
        TROUBLED_RUNS,
        REPLAYS
    }

    /** Each kind comes this often before any comes more often. */
    static final int ROUNDS = 2;

    final Lane lane;

    /** How many of 200 faults are of this kind. Kinds that start a JVM of Kafka or Flink are rare, so that two cores keep up. */
    private final int share;

    Fault(Lane lane, int share) {
        this.lane = lane;
        this.share = share;
    }

    /** Each of the kinds once, then each again, then by their shares: as many as are asked for, shuffled. */
    static List<Fault> schedule(Random random, int count, List<Fault> kinds) {
        List<Fault> faults = new ArrayList<>();
        while (faults.size() < count) {
            for (int round = 0; round < ROUNDS; round++) {
                faults.addAll(shuffled(kinds.stream(), random));
            }
            faults.addAll(shuffled(
                    kinds.stream().flatMap(kind -> Collections.nCopies(kind.share - ROUNDS, kind).stream()), random));
        }
        return shuffled(faults.stream().limit(count), random);
    }

    static Fault named(String label) {
        return Stream.of(values())
                .filter(kind -> kind.label().equals(label))
                .findFirst()
                .orElseThrow(() -> Failure.badInput("no fault is named " + label + "; the kinds are "
                        + Stream.of(values()).map(Fault::label).toList()));
    }

    boolean needsCluster() {
        return lane == Lane.CLUSTER || lane == Lane.CLUSTERS_INFLUXDB;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static List<Fault> shuffled(Stream<Fault> faults, Random random) {
        List<Fault> list = new ArrayList<>(faults.toList());
        Collections.shuffle(list, random);
        return list;
    }
}
