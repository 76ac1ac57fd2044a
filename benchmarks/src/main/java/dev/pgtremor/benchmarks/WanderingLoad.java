package dev.pgtremor.benchmarks;

import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Keeps a share of one core busy, which wanders between none and all of it within seconds, until it is interrupted. */
public record WanderingLoad(long seed) implements Runnable {
    private static final long CYCLE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    /** The standard deviation of the share's step in one cycle, which makes about a fifth in a second. */
    private static final double STEP = 0.045;

    @Override
    public void run() {
        Random random = new Random(seed);
        double share = random.nextDouble();
        while (!Thread.currentThread().isInterrupted()) {
            share = Math.max(0, Math.min(1, share + STEP * random.nextGaussian()));
            long busyNanos = Math.round(share * CYCLE_NANOS);
            for (long began = System.nanoTime(); System.nanoTime() - began < busyNanos; ) {
                Thread.onSpinWait();
            }
            LockSupport.parkNanos(CYCLE_NANOS - busyNanos);
        }
    }
}
