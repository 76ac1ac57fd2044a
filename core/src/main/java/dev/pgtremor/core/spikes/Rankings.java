package dev.pgtremor.core.spikes;

import java.util.List;

/** The figures of a window that make its {@link Normal}, but for the scatter, which depends on the median latency. */
record Rankings(Ranking tps, Ranking latency, Ranking clients, Ranking span) {
    static Rankings of(List<Reading> readings) {
        return new Rankings(
                new Ranking(readings, Reading::tps),
                new Ranking(readings, Reading::latencyMs),
                new Ranking(readings, Reading::busyClients),
                new Ranking(readings, Reading::spanS));
    }

    void add(Reading reading) {
        tps.add(reading);
        latency.add(reading);
        clients.add(reading);
        span.add(reading);
    }

    void remove(Reading reading) {
        tps.remove(reading);
        latency.remove(reading);
        clients.remove(reading);
        span.remove(reading);
    }
}
