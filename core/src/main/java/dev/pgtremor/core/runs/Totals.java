package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.results.Course;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums over a run's intervals, for when the tool's summary is missing or still to come. */
final class Totals {
    private long intervals;
    private double elapsedS;
    private double coveredS;
    private double transactions;
    private double timedTransactions;
    private double latencySum;
    private double latencySquares;
    private double tpsSquares;
    private boolean rateLimited;
    private final List<Double> stageTps = new ArrayList<>();

    void add(Interval interval) {
        intervals++;
        elapsedS = Math.max(elapsedS, interval.toS());
        rateLimited |= interval.rateLimited();
        sum(interval);
        while (elapsedS >= Course.stageEndS(stageTps.size())) {
            stageTps.add(requireNonNullElse(tps(), 0.0));
        }
    }

    private void sum(Interval interval) {
        if (transactions == 0 && interval.tps() == 0) {
            return; // still connecting
        }
        coveredS += interval.spanS();
        transactions += interval.transactions();
        tpsSquares += interval.transactions() * interval.tps();
        Double latencyMs = interval.latencyMs();
        if (latencyMs != null) {
            double stddevMs = requireNonNullElse(interval.stddevMs(), 0.0);
            timedTransactions += interval.transactions();
            latencySum += interval.transactions() * latencyMs;
            latencySquares += interval.transactions() * (stddevMs * stddevMs + latencyMs * latencyMs);
        }
    }

    boolean rateLimited() {
        return rateLimited;
    }

    int stages() {
        return stageTps.size();
    }

    List<Double> stageTps() {
        return List.copyOf(stageTps);
    }

    @Nullable
    Double tpsCvPct() {
        return intervals < 2 || transactions == 0
                ? null
                : 100 * Math.sqrt(Math.max(0, tpsSquares * coveredS / (transactions * transactions) - 1));
    }

    long intervals() {
        return intervals;
    }

    double elapsedS() {
        return elapsedS;
    }

    @Nullable
    Long transactions() {
        return intervals == 0 ? null : Math.round(transactions);
    }

    @Nullable
    Double tps() {
        return coveredS == 0 ? null : transactions / coveredS;
    }

    @Nullable
    Double latencyMs() {
        return timedTransactions == 0 ? null : latencySum / timedTransactions;
    }

    @Nullable
    Double stddevMs() {
        Double meanMs = latencyMs();
        return meanMs == null ? null : Math.sqrt(Math.max(0, latencySquares / timedTransactions - meanMs * meanMs));
    }
}
