package dev.pgtremor.sweep.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Some of a machine's CPUs, by their numbers. */
public record Cpus(List<Integer> numbers) {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,4})(?:-(\\d{1,4}))?");

    public Cpus {
        numbers = List.copyOf(new TreeSet<>(numbers));
    }

    /** Reads a list as the kernel and taskset write it, such as "2-3,6". */
    public static Optional<Cpus> parse(String list) {
        List<Integer> numbers = new ArrayList<>();
        for (String part : list.split(",", -1)) {
            Matcher range = RANGE.matcher(part.strip());
            if (!range.matches()) {
                return Optional.empty();
            }
            int from = Integer.parseInt(range.group(1));
            int to = range.group(2) == null ? from : Integer.parseInt(range.group(2));
            if (to < from) {
                return Optional.empty();
            }
            IntStream.rangeClosed(from, to).forEach(numbers::add);
        }
        return Optional.of(new Cpus(numbers));
    }

    public int count() {
        return numbers.size();
    }

    /** The one at this place in the list. */
    public Cpus only(int index) {
        return new Cpus(List.of(numbers.get(index)));
    }

    public Cpus without(Cpus others) {
        return new Cpus(
                numbers.stream().filter(cpu -> !others.numbers.contains(cpu)).toList());
    }

    @Override
    public String toString() {
        StringBuilder list = new StringBuilder();
        for (int i = 0; i < count(); i++) {
            boolean follows = i > 0 && numbers.get(i - 1) + 1 == numbers.get(i);
            boolean followed = i + 1 < count() && numbers.get(i) + 1 == numbers.get(i + 1);
            if (!follows || !followed) {
                list.append(follows ? "-" : i > 0 ? "," : "").append(numbers.get(i));
            }
        }
        return list.toString();
    }
}
