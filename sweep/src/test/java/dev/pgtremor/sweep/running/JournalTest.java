package dev.pgtremor.sweep.running;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.sweep.plan.Hooks;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Step;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.schedule.Slot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    private static final Slot SLOT = new Slot(new Point(Parameters.of(Map.of("clients", "8"))), "a", 2);

    @TempDir
    Path folder;

    @Test
    void aStoredLineOpensAndOneThatWasCutOffSpoilsNoOther() throws IOException {
        Files.writeString(folder.resolve("study.journal"), """
                {"v":1,"run":"first","slot":{"point":{"values":{"clients":8}},"variant":"a","repeat":2}}
                {"v":1,"run":"first","slot":{"point":{"values":{"clients":8}},"variant":"a","repeat":2},"seconds":1.5}
                {"v":1,"run":"second","sl""");

        try (Journal journal = new Journal(folder, "study")) {
            journal.note(new Journal.Entry("third", SLOT, null));
        }

        assertThat(Journal.read(folder, "study"))
                .containsExactly(new Journal.Entry("first", SLOT, 1.5), new Journal.Entry("third", SLOT, null));
    }

    /** The release gave this name to the plan's journal. Under another, an interrupted sweep would begin anew. */
    @Test
    void aPlanFindsTheJournalThatTheReleaseWroteForIt() {
        Variant variant = new Variant(
                "a",
                "r1",
                new Variant.Existing(
                        Map.of("PGHOST", "127.0.0.1", "PGPORT", "5432", "PGUSER", "bench", "PGDATABASE", "bench"),
                        null),
                Map.of("jit", "off"),
                List.of(),
                List.of("-S"),
                new Hooks(List.of(Step.BuiltIn.INIT), List.of(), List.of(), List.of()));
        Plan plan = new Plan(
                folder,
                "e",
                List.of(variant),
                List.of(SLOT.point()),
                Duration.ofSeconds(5),
                Duration.ZERO,
                3,
                null,
                1,
                List.of(),
                Rules.USUAL);

        assertThat(Fingerprint.of(plan, new Host(Map.of(), () -> null))).isEqualTo("b48dcbdb177b6474");
    }

    @Test
    void anotherPlansRunsAreNotResumedAndForgettingLeavesThem() {
        try (Journal other = new Journal(folder, "other")) {
            other.note(new Journal.Entry("theirs", SLOT, null));
        }
        try (Journal journal = new Journal(folder, "study")) {
            journal.note(new Journal.Entry("ours", SLOT, null));
            journal.forget();
            assertThat(journal.hasOthers()).isTrue();
        }

        assertThat(Journal.read(folder, "study")).isEmpty();
        assertThat(Journal.read(folder, "other")).hasSize(1);
    }
}
