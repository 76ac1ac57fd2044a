package dev.pgtremor.core.events;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The machine that was sampled.
 *
 * @param hypervisor null on bare metal
 * @param numaNodes each node's CPUs, such as "0-15,32-47"
 */
public record HostInfo(
        @Nullable String name,
        @Nullable String kernel,
        @Nullable String hypervisor,
        @Nullable String cpu,
        int cpus,
        @Nullable Long memoryBytes,
        List<String> numaNodes,
        @Nullable Long hugePages,
        @Nullable Long hugePageBytes,
        @Nullable String transparentHugePages)
        implements Payload {
    public HostInfo {
        numaNodes = List.copyOf(numaNodes);
    }
}
