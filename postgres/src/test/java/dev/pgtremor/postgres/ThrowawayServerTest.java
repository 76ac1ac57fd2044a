package dev.pgtremor.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.ToolCache;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThrowawayServerTest {
    @TempDir
    Path folder;

    @Test
    void aFetchedInstallationRunsFromAPrivateCacheAndLeavesNothingBehind() {
        Assumptions.assumeTrue(Programs.onPath("apt-get").isPresent(), "only Debian and Ubuntu can fetch");
        Installation fetched = Installation.fetched(new ToolCache(folder.resolve("cache"), note -> {}));
        ThrowawayServer server = ThrowawayServer.start(fetched, List.of());
        try (server) {
            server.initialise(1);
            assertThat(server.pgbench()).startsWith(folder.toString());
            assertThat(Ports.free(server.port())).isFalse();
        }

        assertThat(server.socketFolder()).doesNotExist();
        assertThat(Ports.free(server.port())).isTrue();
    }

    @Test
    void aNamedFolderWithoutTheProgramsIsNamedInTheError() {
        assertThatThrownBy(() -> Installation.find(folder, new ToolCache(folder, note -> {})))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll(folder.toString(), "postgres_bin");
    }
}
