package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Figures by name, as samples hold them: sorted, without nulls, and unchangeable. A sampler gives the same names every
 * second, so its samples can share one {@link Names} and each hold only its values.
 */
public final class SortedFigures<T> extends AbstractMap<String, T> {
    /** Names in ascending order, with the place of each. */
    public static final class Names {
        private final List<String> sorted;
        private final Map<String, Integer> places = new HashMap<>();

        /** Throws {@link IllegalArgumentException} unless each name sorts after the one before it. */
        public Names(List<String> sorted) {
            this.sorted = List.copyOf(sorted);
            for (int i = 0; i < sorted.size(); i++) {
                if (i > 0 && sorted.get(i - 1).compareTo(sorted.get(i)) >= 0) {
                    throw new IllegalArgumentException("the names are not in ascending order");
                }
                places.put(sorted.get(i), i);
            }
        }
    }

    private final Names names;
    private final List<T> values;

    /** The values are in the order of their names. */
    public SortedFigures(Names names, List<T> values) {
        if (values.size() != names.sorted.size()) {
            throw new IllegalArgumentException("each name needs one value");
        }
        this.names = names;
        this.values = List.copyOf(values);
    }

    static <T> Map<String, T> copyOf(Map<String, T> figures) {
        if (figures instanceof SortedFigures) {
            return figures;
        }
        Map<String, T> sorted = new TreeMap<>(requireNonNull(figures));
        return new SortedFigures<>(new Names(List.copyOf(sorted.keySet())), List.copyOf(sorted.values()));
    }

    @Override
    public @Nullable T get(Object name) {
        Integer place = names.places.get(name);
        return place == null ? null : values.get(place);
    }

    @Override
    public boolean containsKey(Object name) {
        return names.places.containsKey(name);
    }

    @Override
    public int size() {
        return values.size();
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super T> action) {
        for (int i = 0; i < values.size(); i++) {
            action.accept(names.sorted.get(i), values.get(i));
        }
    }

    @Override
    public Set<Entry<String, T>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return values.size();
            }

            @Override
            public Iterator<Entry<String, T>> iterator() {
                Iterator<String> name = names.sorted.iterator();
                Iterator<T> value = values.iterator();
                return new Iterator<>() {
                    @Override
                    public boolean hasNext() {
                        return name.hasNext();
                    }

                    @Override
                    public Entry<String, T> next() {
                        return Map.entry(name.next(), value.next());
                    }
                };
            }
        };
    }
}
