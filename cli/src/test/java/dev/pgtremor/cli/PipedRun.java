package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.regex.Pattern;

/** A live run that is fed a recording piece by piece, so that a fault can strike in the middle of a finding. */
final class PipedRun implements AutoCloseable {
    /** 75 seconds of pgbench's output, with four spikes. */
    static final String TEXT = Recordings.text("faults/select-faults.log");

    static final List<Finding> FINDINGS = Recordings.report(TEXT).findings();

    final Product.Started command;

    private final String where;
    private int charsFed;

    PipedRun(Product product, String experiment) throws IOException {
        command = product.start("run", "--sample", "off", "--experiment", experiment, "-");
        where = " WHERE experiment = '" + experiment + "'";
    }

    /** The throughput on each progress line of pgbench's output. */
    static List<Double> tpsIn(String output) {
        return Pattern.compile("progress: .* s, (\\S+) tps")
                .matcher(output)
                .results()
                .map(line -> Double.valueOf(line.group(1)))
                .toList();
    }

    /** Feeds the text up to the line that opens the finding. */
    void feedInto(Finding finding) throws IOException {
        feedUntilSecond(finding.fromS() + 1);
    }

    void feedUntilSecond(double second) throws IOException {
        feedUpTo(TEXT.indexOf('\n', TEXT.indexOf("progress: " + second + " s")) + 1);
    }

    void awaitStored(Finding finding, Influx influx) {
        Product.eventually()
                .until(() -> !influx.query("SELECT state FROM findings" + where + " AND from_s = " + finding.fromS())
                        .isEmpty());
    }

    /** Feeds the rest, and waits until the command has succeeded. */
    void finish() throws IOException {
        feedUpTo(TEXT.length());
        command.process().getOutputStream().close();
        command.succeeds();
    }

    /** Waits until InfluxDB holds each interval and finding of the recording once, and one complete run in one series. */
    void assertStoredOnce(Influx influx) {
        Product.eventually().untilAsserted(() -> {
            assertThat(influx.query("SELECT * FROM findings" + where))
                    .extracting(row -> List.of(row.get("from_s"), row.get("state"), row.get("message")))
                    .containsExactlyElementsOf(FINDINGS.stream()
                            .map(finding -> List.<Object>of(finding.fromS(), "closed", finding.message()))
                            .toList());
            assertThat(influx.query("SELECT tps FROM progress" + where))
                    .extracting(row -> row.get("tps"))
                    .containsExactlyElementsOf(tpsIn(TEXT));
            assertThat(influx.query("SELECT status FROM runs" + where))
                    .extracting(row -> row.get("status"))
                    .containsExactly("complete");
            assertThat(influx.query("SELECT runs FROM \"series\"" + where)).hasSize(1);
        });
    }

    @Override
    public void close() {
        command.process().destroyForcibly();
    }

    private void feedUpTo(int end) throws IOException {
        OutputStream in = command.process().getOutputStream();
        in.write(TEXT.substring(charsFed, end).getBytes(UTF_8));
        in.flush();
        charsFed = end;
    }
}
