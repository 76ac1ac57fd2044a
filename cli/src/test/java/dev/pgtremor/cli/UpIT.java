package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stack that cannot start. */
class UpIT {
    @Test
    void aBusyPortThatTheSettingsNameIsOneClearError(@TempDir Path home) throws IOException {
        Product product = new Product(home);
        product.environment.remove("PGTREMOR_INFLUXDB_PORT");
        Shared.influxd();
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            product.file("config.yaml", "influxdb_port: " + busy.getLocalPort());
            Product.Output up = product.run("up", "--detach");

            assertThat(up.exitStatus()).isEqualTo(2);
            assertThat(up.err().lines())
                    .singleElement()
                    .asString()
                    .contains("port " + busy.getLocalPort(), "influxdb_port", "in use");
        } finally {
            product.down();
        }
    }
}
