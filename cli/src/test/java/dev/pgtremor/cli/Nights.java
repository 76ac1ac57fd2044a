package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A made-up history of master: 12 revisions of three runs, which lose a tenth of their tps at one of them. */
final class Nights {
    static final String SLOWER = revision(7);

    private static final int RUNS = 36;

    private Nights() {}

    static void archive(Path home, String experiment) throws IOException {
        Random random = new Random(1);
        for (int run = 0; run < RUNS; run++) {
            write(home, experiment, run, (run / 3 < 7 ? 1000 : 900) * (1 + 0.01 * random.nextGaussian()));
        }
    }

    /** Adds the first run of one more revision, which is far slower. */
    static void addABadNight(Path home, String experiment) throws IOException {
        write(home, experiment, RUNS, 600);
    }

    private static void write(Path home, String experiment, int run, double tps) throws IOException {
        Labels labels =
                new Labels(experiment, "master", revision(run / 3), false, Parameters.of(Map.of("clients", "4")));
        Summary summary = new Summary(
                "pgbench", "18", Parameters.NONE, 1.0, 1L, null, tps, null, null, 4000 / tps, 1.0, null, null);
        String id = "night-%02d".formatted(run);
        Files.write(
                Files.createDirectories(home.resolve("archives")).resolve(id + ".jsonl"),
                Recordings.events(id, labels, List.of(summary)).stream()
                        .map(event -> new String(Codec.encode(event), UTF_8))
                        .toList());
    }

    /** A user's text, which must stay text in pages and queries. */
    private static String revision(int number) {
        return "r" + number + " <b>\"x\"";
    }
}
