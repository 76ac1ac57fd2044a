package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A workload: clients, scale, script and so on. Names are in lower snake case, and numbers are numbers in JSON. */
public record Parameters(SortedMap<String, String> values) {
    public static final Parameters NONE = new Parameters(new TreeMap<>());

    /** Only spellings that come back from JSON unchanged. */
    private static final Pattern NUMBER = Pattern.compile("0|-?[1-9]\\d{0,17}|-?(0|[1-9]\\d{0,8})\\.\\d{0,5}[1-9]");

    /** Most names are in their final form already. */
    private static final Pattern NAME = Pattern.compile("[a-z]{1,40}(_[a-z]{1,40}){0,9}");

    /** Numbers by size, and before words. */
    public static final Comparator<String> VALUE_ORDER = Comparator.<String>comparingDouble(
                    value -> NUMBER.matcher(value).matches() ? Double.parseDouble(value) : Double.POSITIVE_INFINITY)
            .thenComparing(Comparator.naturalOrder());

    private static final Comparator<String> NAME_ORDER = Comparator.<String>comparingInt(
                    List.of("clients", "threads")::indexOf)
            .thenComparing(Comparator.naturalOrder());

    /** The order of a sweep's points, in which clients change fastest. */
    public static final Comparator<Parameters> ORDER = Parameters::compare;

    public Parameters {
        values = Collections.unmodifiableSortedMap(new TreeMap<>(values));
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Parameters of(Map<String, String> values) {
        SortedMap<String, String> named = new TreeMap<>();
        values.forEach((name, value) -> named.put(name(name), requireNonNull(value, "a parameter has no value")));
        return new Parameters(named);
    }

    /** "Idle Connections" and "idle-connections" are both idle_connections. */
    public static String name(String spelling) {
        return NAME.matcher(spelling).matches()
                ? spelling
                : spelling.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N}]+", "_")
                        .replaceAll("^_|_$", "");
    }

    private static int compare(Parameters first, Parameters second) {
        String deciding = null;
        for (Parameters either : List.of(first, second)) {
            for (String name : either.values.keySet()) {
                if (!first.valueOrEmpty(name).equals(second.valueOrEmpty(name))
                        && (deciding == null || NAME_ORDER.compare(name, deciding) < 0)) {
                    deciding = name;
                }
            }
        }
        return deciding == null ? 0 : VALUE_ORDER.compare(first.valueOrEmpty(deciding), second.valueOrEmpty(deciding));
    }

    private String valueOrEmpty(String name) {
        return values.getOrDefault(name, "");
    }

    public @Nullable String get(String name) {
        return values.get(name);
    }

    public @Nullable Double number(String name) {
        String value = values.get(name);
        return value != null && NUMBER.matcher(value).matches() ? Double.valueOf(value) : null;
    }

    /** The names whose values are not the same in all of these. */
    public static SortedSet<String> varying(List<Parameters> all) {
        return all.stream()
                .flatMap(one -> one.values.keySet().stream())
                .distinct()
                .filter(name ->
                        all.stream().map(one -> one.get(name)).distinct().count() > 1)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public Parameters only(Predicate<String> names) {
        SortedMap<String, String> kept = new TreeMap<>(values);
        kept.keySet().removeIf(names.negate());
        return new Parameters(kept);
    }

    /** These parameters, and those of the others that these lack. */
    public Parameters over(Parameters others) {
        SortedMap<String, String> merged = new TreeMap<>(others.values);
        merged.putAll(values);
        return new Parameters(merged);
    }

    @JsonValue
    Map<String, Object> json() {
        Map<String, Object> json = new TreeMap<>();
        values.forEach(
                (name, value) -> json.put(name, NUMBER.matcher(value).matches() ? new BigDecimal(value) : value));
        return json;
    }

    // Written out for a quick start: the generated ones take a JVM 20 ms to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Parameters that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(joining(" "));
    }
}
