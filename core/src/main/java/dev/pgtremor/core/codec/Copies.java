package dev.pgtremor.core.codec;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies analysis state as encoding and decoding it would, in a small part of the time. A property test holds the two
 * equal.
 *
 * <p>Most of such state is records, which never change and so are shared. A record is copied only if one of its
 * components is itself of a class that changes; collections within records must not change.
 */
final class Copies {
    /** How to make an object of a class: a constructor whose parameters are named after fields, and then the other fields. */
    private record Plan(@Nullable Constructor<?> constructor, List<Field> given, List<Field> others) {}

    private static final Plan SHARED = new Plan(null, List.of(), List.of());

    private static final ClassValue<Plan> PLANS = new ClassValue<>() {
        @Override
        protected Plan computeValue(Class<?> type) {
            return changes(type) ? plan(type) : SHARED;
        }
    };

    private Copies() {}

    static @Nullable Object of(@Nullable Object value) throws ReflectiveOperationException {
        if (value instanceof List<?> list) {
            List<@Nullable Object> copy = new ArrayList<>(list.size() + 1);
            for (Object element : list) {
                copy.add(of(element));
            }
            return copy;
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> copy = map instanceof SortedMap ? new TreeMap<>() : new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                copy.put(entry.getKey(), of(entry.getValue()));
            }
            return copy;
        }
        Plan plan = value == null ? SHARED : PLANS.get(value.getClass());
        if (plan.constructor() == null) {
            return value;
        }
        List<@Nullable Object> arguments = new ArrayList<>();
        for (Field field : plan.given()) {
            arguments.add(of(field.get(value)));
        }
        Object copy = plan.constructor().newInstance(arguments.toArray());
        for (Field field : plan.others()) {
            field.set(copy, of(field.get(value)));
        }
        return copy;
    }

    private static boolean changes(Class<?> type) {
        if (type.isRecord()) {
            return Stream.of(type.getRecordComponents())
                    .anyMatch(part -> part.getType().getName().startsWith("dev.pgtremor.")
                            && !part.getType().isInterface()
                            && changes(part.getType()));
        }
        return !type.isEnum() && type != String.class && type != Boolean.class && type.getSuperclass() != Number.class;
    }

    /** It fails for an array or a set, and for any class of the JDK's that it does not know. */
    private static Plan plan(Class<?> type) {
        Constructor<?> constructor = Stream.of(type.getDeclaredConstructors())
                .max(Comparator.comparingInt(Constructor::getParameterCount))
                .orElseThrow(() -> new IllegalArgumentException("state cannot hold a " + type.getSimpleName()));
        constructor.setAccessible(true);
        Map<String, Field> fields = new LinkedHashMap<>();
        for (Field field : type.getDeclaredFields()) {
            if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
                field.setAccessible(true);
                fields.put(field.getName(), field);
            }
        }
        List<Field> given = Stream.of(constructor.getParameters())
                .map(parameter ->
                        requireNonNull(fields.remove(parameter.getName()), parameter + " is no field of " + type))
                .toList();
        return new Plan(constructor, given, List.copyOf(fields.values()));
    }
}
