package dev.pgtremor.core.profiles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Profile;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StacksTest {
    private static final String HOTTEST = "backend;main;PostgresMain;PortalRun;hash_bytes";

    @Test
    void aFunctionsOwnTimeIsThatOfTheStacksThatEndInIt() {
        assertThat(Stacks.own(Map.of("a;f", 2L, "b;f", 3L, "a;f;g", 7L, "h", 1L)))
                .isEqualTo(Map.of("f", 5L, "g", 7L, "h", 1L));
    }

    @Test
    void theRestOfTheLargestIsSummedUp() {
        assertThat(Stacks.largest(Map.of("a", 9L, "b", 5L, "c", 2L, "d", 1L), 2))
                .isEqualTo(Map.of("a", 9L, "b", 5L, Profile.OTHER, 3L));
    }

    @ParameterizedTest
    @ValueSource(ints = {500, 5_000, 50_000, 5_000_000})
    void aBoundedProfileFitsAndLosesNeitherASampleNorItsHottestStack(int mostChars) {
        Map<String, Long> stacks = deepStacks();

        Map<String, Long> bounded = Stacks.bounded(stacks, mostChars);

        assertThat(Stacks.chars(bounded)).isLessThan(mostChars + 20L);
        assertThat(sum(bounded)).isEqualTo(sum(stacks));
        assertThat(bounded).containsEntry(HOTTEST, 1000L);
    }

    @Test
    void callersGoBeforeAnyFunctionDoes() {
        Map<String, Long> stacks = deepStacks();

        Map<String, Long> bounded = Stacks.bounded(stacks, 50_000);

        assertThat(bounded.size()).isLessThan(stacks.size() / 2);
        assertThat(Stacks.own(bounded)).isEqualTo(Stacks.own(stacks));
    }

    private static Map<String, Long> deepStacks() {
        Random random = new Random(1);
        Map<String, Long> stacks = new HashMap<>(Map.of(HOTTEST, 1000L));
        for (int i = 0; i < 5000; i++) {
            StringBuilder stack = new StringBuilder("backend");
            random.ints(12, 0, 400).forEach(frame -> stack.append(";function_").append(frame));
            stacks.put(stack.toString(), 1L + random.nextInt(20));
        }
        return stacks;
    }

    private static long sum(Map<String, Long> stacks) {
        return stacks.values().stream().mapToLong(Long::longValue).sum();
    }
}
