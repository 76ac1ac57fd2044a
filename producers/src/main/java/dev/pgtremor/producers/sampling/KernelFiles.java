package dev.pgtremor.producers.sampling;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Linux's /proc and /sys under some root. A file that is not there reads as empty, since kernels and containers differ. */
record KernelFiles(Path root) {
    String text(String path) {
        try (InputStream in = new FileInputStream(root.resolve(path).toFile())) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException absent) {
            return "";
        }
    }

    @Nullable
    String line(String path) {
        String text = text(path).strip();
        return text.isEmpty() ? null : text;
    }

    List<String> names(String folder) {
        return Stream.of(requireNonNullElse(root.resolve(folder).toFile().list(), new String[0]))
                .sorted()
                .toList();
    }

    /** The names in a folder that are numbers, such as the pids in /proc, in the kernel's order. */
    long[] numberedNames(String folder) {
        return Stream.of(requireNonNullElse(root.resolve(folder).toFile().list(), new String[0]))
                .filter(name -> Character.isDigit(name.charAt(0)))
                .mapToLong(Long::parseLong)
                .toArray();
    }

    boolean exists(String path) {
        return Files.exists(root.resolve(path));
    }

    /** The numbers on the rest of the line after the first place where a key stands; none if it is absent. */
    static double[] numbersAfter(String text, String key) {
        int at = text.indexOf(key);
        if (at < 0) {
            return new double[0];
        }
        int end = text.indexOf('\n', at + key.length());
        StringTokenizer words =
                new StringTokenizer(text.substring(at + key.length(), end < 0 ? text.length() : end), " \t=");
        double[] numbers = new double[words.countTokens()];
        int count = 0;
        while (words.hasMoreTokens()) {
            String word = words.nextToken();
            if (Character.isDigit(word.charAt(0))) {
                numbers[count++] = Double.parseDouble(word);
            }
        }
        return Arrays.copyOf(numbers, count);
    }

    /** Adds one of a line's numbers, times a factor, to the named sum. A column that this kernel lacks adds nothing. */
    static void addColumn(Map<String, Double> sums, String name, double[] columns, int index, double factor) {
        if (index < columns.length) {
            sums.merge(name, columns[index] * factor, Double::sum);
        }
    }
}
