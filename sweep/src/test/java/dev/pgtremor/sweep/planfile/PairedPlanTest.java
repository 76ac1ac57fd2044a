package dev.pgtremor.sweep.planfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.pgbench.PgbenchInTurns;
import dev.pgtremor.sweep.plan.Hooks;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.schedule.Schedule;
import dev.pgtremor.sweep.schedule.Slot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairedPlanTest {
    private static final String PAIRED = "experiment: e\ndesign: paired\nvariants: {a: {}, b: {}, c: {}}\n";

    @TempDir
    Path folder;

    @Test
    void eachVariantIsPairedWithTheBaselineAndGoesFirstInHalfOfItsBlocks() throws IOException {
        List<Slot> slots = new Schedule(read(PAIRED + "repeats: 6")).fixedSlots();

        assertThat(IntStream.range(0, slots.size() / 2)
                        .mapToObj(block -> slots.get(2 * block).variant()
                                + slots.get(2 * block + 1).variant()))
                .containsExactlyInAnyOrder("ab ab ab ba ba ba ac ac ac ca ca ca".split(" "));
    }

    @Test
    void theReferenceIsTheBaselineAndDoesNotGetTheNightsRevision() throws IOException {
        Plan plan = read(PAIRED + "reference: c");

        assertThat(plan.variants()).extracting(Variant::name).containsExactly("c", "a", "b");
        assertThat(plan.variants()).extracting(Variant::revision).containsExactly(null, "tonight", "tonight");
        assertThat(plan.repeats()).isEqualTo(10);
    }

    @ParameterizedTest
    @CsvSource({"3, 3", "'[0, 1]', 0-1", "'6,2-4', '2-4,6'"})
    void cpusAreNamedAsForTaskset(String given, String kept) throws IOException {
        assertThat(read(PAIRED + "cpus: " + given).paired().cpus()).hasToString(kept);
    }

    @Test
    void eachCpuGetsItsShareOfTheClientsAndThreads() {
        assertThat(new PgbenchInTurns(List.of("-c", "7", "-j", "4")).shares(3))
                .containsExactly(
                        new PgbenchInTurns.Share(3, 2), new PgbenchInTurns.Share(2, 1), new PgbenchInTurns.Share(2, 1));
        assertThat(new PgbenchInTurns(List.of("-S")).shares(3)).containsExactly(new PgbenchInTurns.Share(1, 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pgbench: [-R, 100]           | plan.yaml:2: this study cannot be paired: a rate limit
            grid: {rate: [5]}            | leave out the rate, or use 'design: interleaved'
            pgbench: [-L, 5]             | judge by the metric p99
            pgbench: [--sampling-rate=1] | leave out --sampling-rate
            cpus: 3-1                    | plan.yaml:4: cpus: '3-1' is not a list of CPUs
            turn: 20                     | is not a time from 10ms to 2s
            reference: d                 | 'd' is not the name of a variant
            profile: yes                 | is not true, false, flat, fp or dwarf
            during_run: [checkpoint]     | during_run takes only commands
            """)
    void aMistakeIsNamed(String line, String message) {
        assertThatThrownBy(() -> read(PAIRED + line))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    @Test
    void theKeysOfPairsNeedTheDesignAndTwoVariants() {
        assertThatThrownBy(() -> read(PAIRED.replace("design: paired", "cpus: 1")))
                .hasMessageContaining("cpus needs 'design: paired'");
        assertThatThrownBy(() -> read(PAIRED.replace(", b: {}, c: {}", "")))
                .hasMessageContaining("a pair takes two variants");
    }

    @Test
    void hooksThatAPlanDoesNotUseLeaveItsJournalsNameAlone() {
        assertThat(new Hooks(List.of(), List.of(), List.of(), List.of()))
                .hasToString("Hooks[setup=[], beforeVariant=[], beforePoint=[], beforeRun=[]]");
    }

    @Test
    void aSideOfVersusIsAFolderSettingsOrBoth() {
        Plan plan = versus("~/pg/master,jit=off", "shared_preload_libraries=a,b,work_mem=8MB", "pgbench -S -s 5");

        assertThat(plan.variants())
                .extracting(variant -> ((Variant.Installed) variant.server()).folder())
                .containsOnly(Path.of("/home/user/pg/master"));
        assertThat(plan.variants())
                .extracting(Variant::settings)
                .containsExactly(
                        Map.of("fsync", "off", "jit", "off"),
                        Map.of("fsync", "off", "shared_preload_libraries", "a,b", "work_mem", "8MB"));
        assertThat(plan.points()).extracting(Point::scale).containsExactly(5);
        assertThat(plan.budget()).isEqualTo(Duration.ofMinutes(3));
        assertThat(versus("", "jit=off,./patched", "pgbench").variants())
                .extracting(variant -> ((Variant.Installed) variant.server()).folder())
                .containsExactly(null, folder.resolve("patched"));
    }

    @Test
    void theSameVersusHasTheSameNameAndAnotherHasAnother() {
        assertThat(versus("", "jit=off", "pgbench -S").experiment())
                .isEqualTo(versus("", "jit=off", "pgbench -S").experiment())
                .isNotEqualTo(versus("", "jit=off", "pgbench -N").experiment());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a,b       | pgbench         | --candidate: 'a,b' is not one installation's folder
            port=1    | pgbench         | the sweep chooses it
            jit=off   | psql            | needs a pgbench command
            jit=off   | sysbench cpu run | runs it interleaved
            jit=off   | pgbench -T 60   | --budget limits the study
            jit=off   | pgbench -S mydb | makes its own servers
            """)
    void aMistakeOfVersusIsNamed(String candidate, String command, String message) {
        assertThatThrownBy(() -> versus("", candidate, command))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    private Plan versus(String baseline, String candidate, String command) {
        return new Versus(baseline, candidate, List.of("fsync=off"), List.of(command.split(" ")), Map.of(), Map.of())
                .plan(folder, Map.of("HOME", "/home/user"));
    }

    private Plan read(String text) throws IOException {
        return PlanReader.read(
                Files.writeString(folder.resolve("plan.yaml"), text),
                new PlanReader.Overrides(null, "tonight", null, null),
                Map.of());
    }
}
