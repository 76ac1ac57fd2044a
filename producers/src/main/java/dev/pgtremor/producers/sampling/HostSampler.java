package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Payload;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Samples this host with the collectors of kernel files. Elsewhere than on Linux it only describes the host. */
public final class HostSampler implements Sampler {
    private final KernelFiles files;
    private final LongSupplier nanos;
    private final List<StatCollector.KernelFile> collectors;
    private final SampleDraft sample = new SampleDraft();
    private final Isolation isolation;
    private boolean described;

    /**
     * Makes one that switches a failing collector off without a warning.
     *
     * @deprecated use {@link #HostSampler(Consumer)}
     */
    @Deprecated
    public HostSampler() {
        this(warning -> {});
    }

    public HostSampler(Consumer<String> warnings) {
        this(Subject.elsewhere(false), warnings);
    }

    /** The server's sampler must have the same subject. */
    public HostSampler(Subject subject, Consumer<String> warnings) {
        this(Path.of("/"), System::nanoTime, subject, warnings);
    }

    HostSampler(Path root, LongSupplier nanos, Subject subject, Consumer<String> warnings) {
        collectors = StatCollector.all(StatCollector.KernelFile.class, subject);
        files = new KernelFiles(root);
        this.nanos = nanos;
        isolation = new Isolation(warnings);
    }

    @Override
    public String source() {
        return Event.HOST;
    }

    @Override
    public List<Payload> sample() {
        long now = nanos.getAsLong();
        collectors.forEach(collector -> isolation.run(collector.name(), () -> collector.read(files, now, sample)));
        List<Payload> samples = sample.finish(HostSample::new, now);
        if (described) {
            return samples;
        }
        described = true;
        return List.of(HostDescription.of(files));
    }

    @Override
    public void glance() {
        collectors.forEach(collector -> isolation.run(collector.name(), () -> collector.glance(files)));
    }

    @Override
    public void close() {}
}
