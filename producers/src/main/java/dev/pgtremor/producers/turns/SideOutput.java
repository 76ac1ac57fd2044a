package dev.pgtremor.producers.turns;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.OutputParser;
import dev.pgtremor.core.output.PgbenchDialect;
import dev.pgtremor.core.output.SummaryDraft;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a side's pgbench processes printed: the first one's lines, and the others' errors.
 *
 * @param summary only says what ran and whether all of them came to an end, for pgbench's figures include the pauses
 */
public record SideOutput(List<ToolLine> lines, Summary summary) {
    /** Debugging output has many lines for each transaction. */
    private static final int MOST_LINES = 2000;

    public SideOutput {
        lines = List.copyOf(lines);
    }

    /** Takes the parameters and the threads of all the processes together. */
    public static SideOutput read(List<Path> files, Parameters given, int threads) throws IOException {
        List<ToolLine> lines = new ArrayList<>();
        List<Summary> summaries = new ArrayList<>();
        OutputParser.Listener listener = new OutputParser.Listener() {
            @Override
            public void payload(Payload payload) {
                if (payload instanceof ToolLine line
                        && (line.kind() == ToolLine.Kind.ERROR || summaries.isEmpty())
                        && lines.size() < MOST_LINES) {
                    lines.add(line);
                }
            }

            @Override
            public void runEnded(Summary summary, boolean recognised, @Nullable Long zeroMs, boolean last) {
                summaries.add(summary);
            }
        };
        for (Path file : files) {
            OutputParser parser = OutputParser.ofOneRun(List.of(new PgbenchDialect()), listener, 0);
            try (BufferedReader text = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
                for (String line = text.readLine(); line != null; line = text.readLine()) {
                    parser.line(line);
                }
            }
            parser.finish();
        }
        SummaryDraft all = new SummaryDraft();
        Summary first = summaries.get(0);
        all.tool = first.tool();
        all.toolVersion = first.toolVersion();
        all.failed = first.failed();
        all.tps = summaries.stream().allMatch(Summary::whole) ? first.tps() : null;
        all.parameters.putAll(first.parameters().values());
        all.parameters.computeIfPresent("clients", (name, ofOne) -> given.get(name));
        all.parameters.computeIfPresent("threads", (name, ofOne) -> String.valueOf(threads));
        return new SideOutput(lines, all.build());
    }
}
