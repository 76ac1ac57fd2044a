package dev.pgtremor.cli.sweeps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.cli.mail.Mail;
import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.core.Runs;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.tables.TableRuns;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.planfile.PlanReader;
import dev.pgtremor.sweep.results.SweepResult;
import dev.pgtremor.sweep.running.Sweep;
import dev.pgtremor.sweep.schedule.Attempt;
import dev.pgtremor.sweep.schedule.Ending;
import dev.pgtremor.sweep.schedule.Slot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepTextTest {
    private static final String PLAN = """
            experiment: study
            install: auto
            duration: 10s
            warmup: 3s
            repeats: 3
            settings: {shared_buffers: 512MB}
            grid: {clients: [8, 16]}
            before_run: [checkpoint]
            variants:
              master: {}
            """;

    private static final String MORE_VARIANTS = """
              async: {settings: {synchronous_commit: "off"}}
              standby: {settings: {primary_conninfo: "host=primary password=hunter2"}}
            """;

    @TempDir
    private Path home;

    @Test
    void aMailSaysHowTheStudyWasRunBeforeItsVerdicts() throws IOException {
        String mail = mail(plan(PLAN + MORE_VARIANTS));

        assertThat(mail)
                .containsSubsequence(
                        "Settings: shared_buffers = 512MB\n",
                        "async: synchronous_commit = off\n",
                        "standby: primary_conninfo = ",
                        "Steps:    before each run: checkpoint\n",
                        "Run by:\n  pgtremor sweep 'my plan.yaml'\n",
                        "Method: Each variant has 3 runs of 10 s at each point. Each run followed\n3 s of warm-up.",
                        "async has 100.0% more tps than master",
                        "standby has 200.0% more tps than master")
                .doesNotContain("hunter2");
        assertThat(mail.lines()).allMatch(line -> line.length() <= 72);
    }

    @Test
    void eachTableOfAMailOrOfMarkdownIsReadBackByItsNames() throws IOException {
        Plan plan = plan(PLAN + MORE_VARIANTS);

        for (String text : List.of(mail(plan), SweepText.markdown(result(plan)))) {
            assertThat(changePct(text, "async")).isCloseTo(100, within(0.05));
            assertThat(changePct(text, "standby")).isCloseTo(200, within(0.05));
        }
    }

    /** The arithmetic mean at 8 clients is 14,000, which would make that point the peak. */
    @Test
    void aPointHasOneMeanAndACurveOnePeak() throws IOException {
        SweepResult alone = result(plan(PLAN));
        SweepResult compared = result(plan(PLAN + MORE_VARIANTS));

        assertThat(SweepText.of(alone)).contains("geomean tps", "12,000").doesNotContain("14,000");
        assertThat(SweepText.markdown(alone)).contains("| clients=8 | 3 | 0 | 12,000 |");
        assertThat(SweepText.of(compared))
                .containsPattern("\n +8 +12000 ")
                .contains("master: 6 runs, peak at clients=16 with 12,500 tps");
    }

    private Plan plan(String yaml) throws IOException {
        return PlanReader.read(Files.writeString(home.resolve("plan.yaml"), yaml), PlanReader.Overrides.NONE, Map.of());
    }

    private String mail(Plan plan) {
        SweepResult result = result(plan);
        return Mail.ofSweep(
                        plan,
                        outcome(plan),
                        result.comparisons(),
                        new ArchiveStore(home),
                        List.of("sweep", "my plan.yaml"))
                .above(SweepText.of(result, ComparisonText::forMail));
    }

    private SweepResult result(Plan plan) {
        return SweepResult.of(plan, outcome(plan), List::of, home.resolve("report.html"));
    }

    /** The second variant is twice as fast as the first, and the third three times. */
    private static Sweep.Outcome outcome(Plan plan) {
        double[][] tps = {{6000, 12_000, 24_000}, {12_400, 12_500, 12_600}};
        Runs runs = new Runs();
        List<Attempt> attempts = new ArrayList<>();
        for (int repeat = 0; repeat < 3; repeat++) {
            for (int point = 0; point < 2; point++) {
                for (int variant = 0; variant < plan.variants().size(); variant++) {
                    String name = plan.variants().get(variant).name();
                    RunResult run = runs.at("clients=" + 8 * (point + 1))
                            .add(name, (variant + 1) * tps[point][repeat])
                            .all()
                            .get(attempts.size());
                    attempts.add(new Attempt(new Slot(plan.points().get(point), name, repeat), run, 13));
                }
            }
        }
        return new Sweep.Outcome(Ending.COMPLETE, attempts);
    }

    private static double changePct(String text, String candidate) {
        List<Arm> arms = TableRuns.read(
                        "saved",
                        text.lines().toList(),
                        new TableOptions(List.of("master", candidate), List.of(), null, null),
                        warning -> Assertions.fail(warning.describe()))
                .orElseThrow();
        return Comparisons.compare(arms.get(0), arms.get(1), Rules.USUAL).changePct();
    }
}
