package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.results.Comparison;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SharedBuffersTest {
    @Test
    void theSizeThatInitdbSetsIsNoDifferenceAcrossVersions() {
        assertThat(differences(server(14, "128MB"), server(18, null))).containsExactly("server_version");
    }

    @Test
    void anyOtherSizeIs() {
        assertThat(differences(server(14, "1GB"), server(18, null))).contains("shared_buffers");
        assertThat(differences(server(14, "128MB"), server(14, null))).containsExactly("shared_buffers");
    }

    private static ServerInfo server(int major, String buffers) {
        return new ServerInfo(
                major + ".0",
                major * 10_000,
                0,
                "socket",
                true,
                buffers == null ? Map.of() : Map.of("shared_buffers", buffers));
    }

    private static List<String> differences(ServerInfo baseline, ServerInfo candidate) {
        return new Runs()
                .with(baseline).add("a", 1000).with(candidate).add("b", 1000).compare().differences().stream()
                        .map(Comparison.Difference::name)
                        .toList();
    }
}
