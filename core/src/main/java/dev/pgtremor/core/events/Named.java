package dev.pgtremor.core.events;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** Figures by name, as samples hold them. */
final class Named {
    private Named() {}

    /** A copy that cannot change, and holds no null. One from a sorted map needs no comparisons. */
    static <T> Map<String, T> sorted(Map<String, T> figures) {
        SortedMap<String, T> copy = new TreeMap<>();
        copy.putAll(figures);
        copy.values().forEach(Objects::requireNonNull);
        return Collections.unmodifiableSortedMap(copy);
    }
}
