package dev.pgtremor.cli;

import static dev.pgtremor.cli.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A run's receipt says that it was published, and Kafka lacks one of its events. */
@Shared.UsesStack
class GapIT {
    @Test
    void theGapIsCountedAndTheRunIsSentAgainWithItsAlerts(SharedStack stack, @TempDir Path folder) throws IOException {
        Product product = stack.product(folder);
        SharedStack.Webhook webhook = stack.newWebhook();
        Labels labels = new Labels(webhook.experiment(), Labels.DEFAULT, null, false, Parameters.NONE);
        List<Event> events = Recordings.events(
                "holed", labels, Recordings.parse(PipedRun.TEXT).get(0));
        ArchiveStore store = new ArchiveStore(product.home);
        try (Cluster cluster = new Cluster(product.kafka());
                ArchiveWriter archive = store.create("holed", warning -> {})) {
            store.markPublished("holed", cluster.topicId(Topic.TELEMETRY));
            events.forEach(archive::append);
            archive.finish();
        }
        Telemetry telemetry = new Telemetry(product.kafka(), stack.influx);

        telemetry.publish(events.stream().filter(event -> event.seq() != 5).toList());

        eventually().untilAsserted(() -> telemetry.assertStoredAsAnalysed(events));
        eventually()
                .untilAsserted(() -> assertThat(webhook.mailbox().alerts())
                        .filteredOn("resolved spike"::equals)
                        .hasSameSizeAs(PipedRun.FINDINGS));
        JsonNode status = product.run("status", "--json").json();
        assertThat(status.get("gaps").asInt()).isPositive();
        assertThat(status.get("runs_with_gaps").asInt(-1)).isZero();
        assertThat(status.get("rejections").toString()).doesNotContain("holed");
    }
}
