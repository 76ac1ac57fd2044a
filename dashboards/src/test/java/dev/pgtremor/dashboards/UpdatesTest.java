package dev.pgtremor.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Note;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.runs.RunReport;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class UpdatesTest {
    private final Board board = new Board(() -> {});
    private final Updates updates = new Updates(board, new OpenRuns(run -> Flux.never()), run -> false);

    @Test
    void aTabGetsEveryRunOnceAndThenOnlyWhatChanges() {
        IntStream.range(0, 1500).forEach(i -> board.accept(run("run-" + i, "a")));
        Updates.Update first = updates.since("", null, true);
        board.accept(new Note("run-7", 1, "default", "a", 0, "cold cache"));
        board.forget("run-8");

        Updates.Update second = updates.since(first.cursor(), null, true);
        Updates.Update third = updates.since(second.cursor(), null, true);

        assertThat(first.runs()).hasSize(1500);
        assertThat(second.runs()).extracting(Overview.Row::note).containsExactly("cold cache");
        assertThat(second.removed()).containsExactly("run-8");
        assertThat(third).isEqualTo(new Updates.Update(second.cursor(), false, true, List.of(), List.of(), null, null));
    }

    @Test
    void theCursorOfAnotherServerGetsEverything() {
        board.accept(run("one", "a"));
        String cursor = updates.since("", null, true).cursor();

        Updates.Update update =
                new Updates(board, new OpenRuns(run -> Flux.never()), run -> false).since(cursor, null, true);

        assertThat(update.reset()).isTrue();
        assertThat(update.runs()).hasSize(1);
    }

    @Test
    void runsThatTheTopicsNoLongerHoldGetTheirVerdictOnceAllAreRead() {
        board.stored(new RunReport(run("one", "a"), List.of()), "a.log");
        board.stored(new RunReport(run("two", "b"), List.of()), null);

        Updates.Update loading = updates.since("", null, false);
        Updates.Update loaded = updates.since(loading.cursor(), null, true);

        assertThat(loading.runs()).extracting(Overview.Row::file).containsExactly(null, "a.log");
        assertThat(loading.conclusions().verdicts()).isEmpty();
        assertThat(loaded.conclusions().verdicts()).hasSize(1);
    }

    private static RunResult run(String id, String variant) {
        return RunResult.ofFigures(id, variant, Parameters.NONE, 1.0, null, null);
    }
}
