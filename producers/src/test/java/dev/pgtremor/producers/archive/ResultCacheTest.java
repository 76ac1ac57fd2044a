package dev.pgtremor.producers.archive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.results.Warning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultCacheTest {
    private static final ResultCache.Analysis ANALYSIS = new ResultCache.Analysis(
            List.of(Recordings.report(Recordings.faultEvents("select-faults"))),
            List.of(new Warning("one.jsonl", 7L, "this event cannot be read")));
    private static final Clock LATER = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(1));

    private final Path home;
    private final Path archive;
    private final Path entry;

    ResultCacheTest(@TempDir Path home) throws IOException {
        this.home = home;
        archive = Files.writeString(home.resolve("one.jsonl"), "first");
        entry = home.resolve("cache/one.result");
    }

    @Test
    void anEntryGivesBackWhatWasKept() {
        fill(cache("build", LATER));

        ResultCache.Entry found = cache("build", LATER).find(archive).orElseThrow();

        assertThat(ANALYSIS.reports().get(0).findings()).isNotEmpty();
        assertThat(found.analysis().get()).isEqualTo(ANALYSIS);
        assertThat(found.heads().get())
                .containsExactly(RunHead.of(ANALYSIS.reports().get(0).result()));
    }

    @Test
    void anArchiveThatIsRewrittenWithItsSizeAndItsTimeHasNoEntry() throws IOException {
        ResultCache cache = cache("build", Clock.systemUTC());
        while (!FileStamp.of(archive).orElseThrow().settledAt(Instant.now())) {
            Thread.onSpinWait();
        }
        fill(cache);
        assertThat(cache.find(archive)).isPresent();
        FileTime modified = Files.getLastModifiedTime(archive);

        Files.setLastModifiedTime(Files.writeString(archive, "other"), modified);

        assertThat(cache.find(archive)).isEmpty();
    }

    @Test
    void anArchiveThatGrowsWhileItIsReadHasNoEntry() {
        ResultCache cache = cache("build", LATER);

        cache.fill(archive, () -> {
            Uncheck.run(() -> Files.writeString(archive, "first and second"));
            return Optional.of(ANALYSIS);
        });

        assertThat(cache.find(archive)).isEmpty();
    }

    @Test
    void anArchiveThatChangedWithinTheClocksLastTickIsNotKept() {
        Instant changed = FileStamp.of(archive).orElseThrow().changed();

        fill(cache("build", Clock.fixed(changed.plusMillis(5), ZoneOffset.UTC)));

        assertThat(entry).doesNotExist();
    }

    @Test
    void anotherBuildUsesNoEntry() {
        fill(cache("build", LATER));

        assertThat(cache("newer", LATER).find(archive)).isEmpty();
    }

    @Test
    void aBuildIsToldByTheContentOfItsJarsAndByItsLibraries() throws IOException {
        Path jar = Files.writeString(Files.createDirectory(home.resolve("lib")).resolve("core.jar"), "old");
        String first = BuildIdentity.of(List.of(jar));
        String copied = BuildIdentity.of(List.of(Files.setLastModifiedTime(jar, FileTime.fromMillis(0))));
        String changed = BuildIdentity.of(List.of(Files.writeString(jar, "new")));
        Files.createFile(jar.resolveSibling("statistics-2.jar"));

        assertThat(copied).isEqualTo(first);
        assertThat(List.of(first, changed, BuildIdentity.of(List.of(jar)))).doesNotHaveDuplicates();
    }

    @Test
    void anEntryThatIsCutOffOrHasAWrongBitIsNotUsed() throws IOException {
        ResultCache cache = cache("build", LATER);
        fill(cache);
        byte[] whole = Files.readAllBytes(entry);

        for (int at = 0; at < whole.length; at += at < 100 ? 1 : 37) {
            byte[] garbled = whole.clone();
            garbled[at] ^= 1;
            for (byte[] damaged : List.of(garbled, Arrays.copyOf(whole, at))) {
                Files.write(entry, damaged);
                assertThat(cache.find(archive)).as("damaged at %d", at).isEmpty();
            }
        }
    }

    @Test
    void aCacheThatCannotBeWrittenStillGivesTheAnalysis() throws IOException {
        Files.createFile(home.resolve("cache"));
        ResultCache cache = cache("build", LATER);

        assertThat(fill(cache).analysis().get()).isEqualTo(ANALYSIS);
        cache.keepOnly(List.of());
        cache.remove("one");
        assertThat(cache.find(archive)).isEmpty();
    }

    @Test
    void theEntryOfAnArchiveThatIsGoneIsRemoved() {
        ResultCache cache = cache("build", LATER);
        fill(cache);

        cache.keepOnly(List.of(archive));
        assertThat(entry).exists();
        cache.keepOnly(List.of());
        assertThat(entry).doesNotExist();
    }

    private ResultCache cache(String build, Clock clock) {
        return new ResultCache(home.resolve("cache"), () -> Optional.of(build), clock);
    }

    private ResultCache.Entry fill(ResultCache cache) {
        return cache.fill(archive, () -> Optional.of(ANALYSIS)).orElseThrow();
    }
}
