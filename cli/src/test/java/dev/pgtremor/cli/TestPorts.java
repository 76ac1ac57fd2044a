package dev.pgtremor.cli;

import dev.pgtremor.programs.Ports;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Ports for servers that bind later, or again after a restart. They lie below the range from which the kernel hands out
 * ports, so no other test is given one meanwhile.
 */
final class TestPorts {
    /** Two suites on one machine begin at different ports. */
    private static final AtomicInteger LAST =
            new AtomicInteger(12_000 + (int) (ProcessHandle.current().pid() % 37) * 500);

    private TestPorts() {}

    static int next() {
        return IntStream.generate(LAST::incrementAndGet)
                .filter(Ports::free)
                .findFirst()
                .orElseThrow();
    }
}
