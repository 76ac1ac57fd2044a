package dev.pgtremor.cli;

import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.transport.KafkaSettings;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalUpgradeIT {
    @Test
    void stateFromAJobOfSeveralTasksCarriesOnInTheLocalStacksOneTask(@TempDir Path home) throws IOException {
        Product product = new Product(home);
        try {
            product.up().close();
            PinnedSavepoints.publishTheRest(new KafkaSettings(
                    product.start("status", "--json").json().get("kafka").asText()));
            product.down();
            PinnedSavepoints.replaceCheckpointsIn(home);

            try (Influx influx = product.up()) {
                PinnedSavepoints.assertCarriedOn(influx);
            }
        } finally {
            product.down();
        }
    }
}
