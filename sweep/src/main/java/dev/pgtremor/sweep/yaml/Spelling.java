package dev.pgtremor.sweep.yaml;

import dev.pgtremor.core.events.Parameters;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds the word that someone probably meant. */
public final class Spelling {
    private Spelling() {}

    /** The known word that has the smallest edit distance. */
    public static String nearest(String word, List<String> known) {
        return Collections.min(known, Comparator.comparingInt(other -> editDistance(Parameters.name(word), other)));
    }

    /** The nearest known word, if it is so near that this one is hardly a word of its own. */
    public static Optional<String> meant(String word, List<String> known) {
        String nearest = nearest(word, known);
        return editDistance(Parameters.name(word), nearest) <= (nearest.length() > 6 ? 2 : 1)
                ? Optional.of(nearest)
                : Optional.empty();
    }

    /** The Damerau-Levenshtein distance: letters that were added, left out, mistyped or swapped. */
    private static int editDistance(String typed, String right) {
        int[][] table = new int[typed.length() + 1][right.length() + 1];
        for (int i = 0; i <= typed.length(); i++) {
            for (int k = 0; k <= right.length(); k++) {
                if (i == 0 || k == 0) {
                    table[i][k] = i + k;
                    continue;
                }
                table[i][k] = Math.min(
                        Math.min(table[i - 1][k], table[i][k - 1]) + 1,
                        table[i - 1][k - 1] + (typed.charAt(i - 1) == right.charAt(k - 1) ? 0 : 1));
                if (i > 1
                        && k > 1
                        && typed.charAt(i - 1) == right.charAt(k - 2)
                        && typed.charAt(i - 2) == right.charAt(k - 1)) {
                    table[i][k] = Math.min(table[i][k], table[i - 2][k - 2] + 1);
                }
            }
        }
        return table[typed.length()][right.length()];
    }
}
