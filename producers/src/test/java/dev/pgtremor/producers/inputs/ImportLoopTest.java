package dev.pgtremor.producers.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.formats.ImportTarget;
import dev.pgtremor.producers.formats.InputFormat;
import dev.pgtremor.producers.formats.SavedFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImportLoopTest {
    private static final String LOG = Recordings.text("faults/select-faults.log");

    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({
        "faults/select-faults.log, false",
        "faults/select-faults.log, true",
        "/studies/threshold-sweep.txt, false",
        "formats/pg18/txlog-skipped/pgbench_log.20381, false"
    })
    void aPipeAndStandardInputGiveTheRunsOfTheFile(String recording, boolean gzipped) throws Exception {
        byte[] text = (recording.startsWith("/") ? Recordings.resource(recording) : Recordings.text(recording))
                .getBytes(UTF_8);
        byte[] content = gzipped ? gzip(text) : text;
        Path pipe = home.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        CompletableFuture.runAsync(() -> write(pipe, content));
        List<Double> expected = tps(past().add(write(home.resolve("file"), content)));

        assertThat(expected).isNotEmpty();
        assertThat(tps(past().add(pipe.toString()))).isEqualTo(expected);
        assertThat(tps(past().readingFrom(new ByteArrayInputStream(content)).add("-")))
                .isEqualTo(expected);
    }

    @Test
    void aLabelWithAReplacementCharacterComesBackFromAnArchive() {
        Labels labels = new Labels("größe", "a\ufffdb", null, false, Parameters.NONE);
        try (ArchiveWriter archive = new ArchiveStore(home).create("run", warning -> {})) {
            Recordings.events("run", labels, Recordings.parse(LOG).get(0)).forEach(archive::append);
        }

        assertThat(past().add("run").counting())
                .extracting(RunResult::experiment, RunResult::variant)
                .containsExactly(tuple("größe", "a\ufffdb"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "windows-1252", "UTF-16", "UTF-16LE", "UTF-16BE"})
    void aLetterFarIntoATableIsReadInEachEncoding(String charset) {
        String table = "variant,run,tps\n" + "master,1,100\n".repeat(3000) + "\"größe, €\",1,90\n";

        assertThat(past().add(write(home.resolve("table"), table.getBytes(Charset.forName(charset))))
                        .requireAll()
                        .reports())
                .extracting(report -> report.result().variant())
                .containsOnly("master", "größe, €");
    }

    @Test
    void aCompressedLogThatBreaksOffIsReadUpToThere() throws IOException {
        byte[] whole = gzip(LOG.getBytes(UTF_8));
        PastRuns past = past().add(write(home.resolve("cut"), Arrays.copyOf(whole, whole.length / 2)));

        assertThat(past.counting().get(0).intervals()).isBetween(15L, 45L);
        assertThat(past.warnings()).extracting(Warning::message).contains("the compressed file breaks off here");
    }

    @Test
    void aFormatThatThrowsFailsAlone() {
        List<String> said = new ArrayList<>();
        List<Input> inputs = Stream.of("a", "b", "c")
                .map(name -> new Input(Path.of(write(home.resolve(name), (name + "\n" + LOG).getBytes(UTF_8))), true))
                .toList();
        InputFormat cannotRecognise = new Broken(head -> head.charAt(-1) == 'a');
        InputFormat cannotRead = new Broken(head -> head.startsWith("b"));

        new ImportLoop(new ArchiveStore(home), TableOptions.USUAL, InputStream.nullInputStream(), new ImportListener() {
                    @Override
                    public ImportOptions options() {
                        return new ImportOptions(Labels.NONE, 75, 0);
                    }

                    @Override
                    public RunVisitor visitor(Input input) {
                        said.add("a run in " + input.file().getFileName());
                        return RunVisitor.ofEach(event -> {});
                    }

                    @Override
                    public void rows(Input input, List<RunResult> rows) {}

                    @Override
                    public void warn(Warning warning) {
                        said.add(warning.message().replaceFirst(":.*", ""));
                    }

                    @Override
                    public void fail(Failure failure) {
                        said.add(failure.getMessage().replace(home + "/", ""));
                    }
                })
                .read(inputs, List.of(cannotRecognise, cannotRead, new ToolOutputFormat()));

        assertThat(said)
                .containsExactly(
                        "Broken failed, and is switched off", "a run in a", "cannot read b (a bug)", "a run in c");
    }

    private record Broken(Predicate<String> test) implements InputFormat {
        @Override
        public boolean recognises(String head) {
            return test.test(head);
        }

        @Override
        public boolean read(List<SavedFile> files, ImportTarget target) {
            throw new IllegalStateException("a bug");
        }
    }

    private static List<Double> tps(PastRuns past) {
        return past.requireAll().reports().stream()
                .map(report -> report.result().tps())
                .toList();
    }

    private static byte[] gzip(byte[] content) throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(content);
        }
        return zipped.toByteArray();
    }

    private static String write(Path file, byte[] content) {
        try {
            return Files.write(file, content).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private PastRuns past() {
        return new PastRuns(new ArchiveStore(home), new ImportOptions(Labels.NONE, 75, 0), TableOptions.USUAL, 0);
    }
}
