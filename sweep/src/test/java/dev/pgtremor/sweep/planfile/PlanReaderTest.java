package dev.pgtremor.sweep.planfile;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Step;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.schedule.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlanReaderTest {
    private static final String SMALLEST = """
            experiment: protocol
            pgbench: [-S]
            duration: 30s
            grid: {clients: [2, 8]}
            variants:
              prepared: {pgbench: [-M, prepared]}
              simple: {pgbench: [-M, simple]}
            """;

    @TempDir
    Path folder;

    @Test
    void theSmallestPlanUsesTheEnvironmentsServerAndChangesNothingInIt() throws IOException {
        Plan plan = read(SMALLEST);

        assertThat(plan.points())
                .extracting(point -> point.values().get(Point.CLIENTS))
                .containsExactly("2", "8");
        assertThat(plan.variants()).extracting(Variant::name).containsExactly("prepared", "simple");
        assertThat(plan.variants().get(1).arguments()).containsExactly("-S", "-M", "simple");
        assertThat(plan.variants().get(1).server()).isEqualTo(new Variant.Existing(Map.of(), null));
        assertThat(plan.variants().get(1).hooks().all()).isEmpty();
        assertThat(Arrays.asList(plan.repeats(), plan.budget(), plan.warmup(), plan.rules()))
                .containsExactly(null, null, Duration.ZERO, Rules.USUAL);
    }

    @Test
    void aPlanThatWindowsSavedIsTheSamePlan() throws IOException {
        String windows = SMALLEST.replace("\n", "\r\n");

        assertThat(List.of(read("\ufeff" + windows), read(windows.getBytes(UTF_16))))
                .containsOnly(read(SMALLEST));
    }

    @Test
    void aVariantsOwnKeysComeOverOrAfterThoseAtTheTop() throws IOException {
        Variant variant = read("""
                experiment: e
                duration: 1m
                install: ${ROOT}/a
                settings: {work_mem: 1MB, jit: off}
                before_run: [VACUUM FREEZE]
                variants:
                  b:
                    install: ${UNSET:-b}
                    wrapper: numactl --interleave=all
                    settings: {work_mem: 2MB}
                    before_run: [{sql: analyze}, echo $HOME]
                """).variants().get(0);

        assertThat(variant.server())
                .isEqualTo(new Variant.Installed(
                        folder.resolve("b"),
                        List.of("numactl", "--interleave=all"),
                        Path.of(System.getProperty("java.io.tmpdir"))));
        assertThat(variant.settings()).isEqualTo(Map.of("work_mem", "2MB", "jit", "off"));
        assertThat(variant.hooks().beforeRun())
                .containsExactly(Step.BuiltIn.VACUUM_FREEZE, new Step.Sql("analyze"), new Step.Shell("echo $HOME"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            duration: 30s | duraton: 30s | :3: unknown key 'duraton'; the nearest is 'duration'
            simple: {pgbench | simple: {pgbnech | :7: unknown key 'pgbnech'; the nearest is 'pgbench'
            clients: | cleints: | :4: unknown key 'cleints'; did you mean 'clients'
            pgbench: [-S] | before_run: [vacum freeze] | did you mean 'vacuum_freeze'
            duration: 30s | warmup: 1s | lacks a line such as 'duration: 30s'
            30s | 1500ms | :3: duration: '1500ms' is not whole seconds
            [2, 8] | [2, many] | :4: clients: 'many' is not a whole number
            [2, 8] | [2, 2] | listed twice
            clients: | scale: | nothing makes prepared's tables anew
            clients: [2, 8] | script: absent.sql | :4: script: 'absent.sql' is not one of
            [-S] | [-S, -c, 4] | :2: leave out -c
            [-S] | [-i] | :2: leave out -i
            [-S] | [-h, elsewhere] | 'db' says where to connect
            pgbench: [-S] | budget: 1m | :2: budget: '1m' is not enough
            pgbench: [-S] | repeats: often | 'often' is not a number, or auto
            pgbench: [-S] | wrapper: numactl | :2: wrapper is for a server that the sweep starts
            pgbench: [-S] | install: ${UNSET} | the variable UNSET is not set
            {pgbench: [-M, simple]} | {install: auto, settings: {data_directory: /}} | the sweep chooses it
            {pgbench: [-M, simple]} | {install: auto, db: dbname=x} | either db or install
            simple: | prepared: | :7: 'prepared' is set twice
            [2, 8]} | [2, 8} | :4: not valid YAML
            """)
    void aMistakeIsNamedWithItsLine(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(SMALLEST.replace(right, wrong)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({
        "setting, 2, 3",
        "two-builds, 2, 2",
        "noise, 1, 1",
        "idle-connections, 2, 1",
        "paired, 3, 1",
        "sysbench, 2, 2"
    })
    void theExamplesAreValidAndTakeAtMostTwentyMinutes(String name, int variants, int points) {
        Plan plan = PlanReader.read(Path.of("../examples", name + ".yaml"), PlanReader.Overrides.NONE, Map.of());

        assertThat(plan.variants()).hasSize(variants);
        assertThat(plan.points()).hasSize(points);
        assertThat(new Schedule(plan).secondsLeft(List.of())).isBetween(60.0, 1200.0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[", "{a: ", "- ", "? "})
    void deepNestingIsRefusedWithItsLine(String opening) {
        assertThatThrownBy(() -> read(SMALLEST + "setup:\n  " + opening.repeat(3000)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(":9: lists and mappings are nested more than 50 deep");
    }

    @Test
    void aFileOverThreeMegabytesIsRefused() {
        assertThatThrownBy(() -> read(SMALLEST + "# a comment\n".repeat(300_000)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("larger than 3 MB");
    }

    private Plan read(String text) throws IOException {
        return read(text.getBytes(UTF_8));
    }

    private Plan read(byte[] bytes) throws IOException {
        return PlanReader.read(
                Files.write(folder.resolve("plan.yaml"), bytes), PlanReader.Overrides.NONE, Map.of("ROOT", "/root"));
    }
}
