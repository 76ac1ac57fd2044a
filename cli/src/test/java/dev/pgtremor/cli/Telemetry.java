package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Position;
import dev.pgtremor.transport.Sender;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import reactor.core.publisher.Flux;

/** Events that go straight into the telemetry topic. They have no archive, so nothing can send them again. */
record Telemetry(KafkaSettings kafka, Influx influx) {
    void publish(List<Event> events) {
        Sender.send(
                        kafka,
                        Flux.fromIterable(events)
                                .map(event -> new Position(event.run(), event.seq(), 0).carrying(Codec.encode(event))))
                .blockLast();
    }

    /** Removes all that the spike job has committed from the topic. */
    void truncate() throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(kafka.admin())) {
            Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
            admin.listConsumerGroupOffsets(Group.SPIKE_JOB.id())
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .forEach((partition, done) -> all.put(partition, RecordsToDelete.beforeOffset(done.offset())));
            admin.deleteRecords(all).all().get();
        }
    }

    /** Asserts that InfluxDB holds the findings, intervals and result that analyze makes of one run's events. */
    void assertStoredAsAnalysed(List<Event> events) {
        RunReport report = Recordings.report(events);
        String where = " WHERE run = '" + report.result().id() + "'";

        assertThat(influx.query("SELECT * FROM findings" + where + " AND to_s > 0"))
                .extracting(row ->
                        List.of(row.get("id"), row.get("kind"), row.get("state"), row.get("to_s"), row.get("message")))
                .containsExactlyElementsOf(report.findings().stream()
                        .map(finding -> List.<Object>of(
                                finding.id(), finding.kind().label(), "closed", finding.toS(), finding.message()))
                        .toList());
        assertThat(influx.query("SELECT tps FROM progress" + where))
                .hasSize((int) report.result().intervals());
        assertThat(influx.query("SELECT * FROM runs" + where))
                .extracting(row -> List.of(row.get("status"), row.get("tps")))
                .containsExactly(List.of(
                        report.result().status().label(), report.result().tps()));
    }
}
