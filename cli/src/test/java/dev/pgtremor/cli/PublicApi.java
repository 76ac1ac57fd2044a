package dev.pgtremor.cli;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.Arrays;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes a class by what a program outside its package may rely on, one fact a line. */
final class PublicApi {
    /** Begins a line about a method that implementations must have. A new one breaks them. */
    static final String MUST_IMPLEMENT = "must implement ";

    static final String EXTENSIBLE = "may be extended";

    private PublicApi() {}

    static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getDeclaringClass() == null || isVisible(type.getDeclaringClass()));
    }

    static SortedSet<String> factsOf(Class<?> type) {
        SortedSet<String> facts = new TreeSet<>();
        facts.add(kindOf(type));
        boolean extensible = !Modifier.isFinal(type.getModifiers()) && !type.isSealed() && !type.isEnum();
        if (extensible) {
            facts.add(EXTENSIBLE);
        }
        ancestry(type)
                .filter(ancestor -> ancestor != type && ancestor != Object.class && isVisible(ancestor))
                .filter(ancestor -> ancestor != Record.class && !(type.isEnum() && !isOurs(ancestor)))
                .forEach(ancestor -> facts.add("is a " + nameOf(ancestor)));
        visible(type.getDeclaredConstructors()).forEach(constructor -> facts.add("new" + parametersOf(constructor)));
        ancestry(type).filter(PublicApi::isOurs).forEach(ancestor -> {
            visible(ancestor.getDeclaredFields()).forEach(field -> facts.add(describe(field)));
            visible(ancestor.getDeclaredMethods())
                    .filter(method -> !overridesObject(method))
                    .forEach(method -> facts.add(describe(method)));
        });
        if (extensible) {
            Stream.of(type.getMethods())
                    .filter(method -> Modifier.isAbstract(method.getModifiers()))
                    .forEach(method -> facts.add(MUST_IMPLEMENT + describe(method)));
        }
        return facts;
    }

    private static String kindOf(Class<?> type) {
        if (type.isInterface()) {
            return "interface";
        }
        return type.isEnum() ? "enum" : type.isRecord() ? "record" : "class";
    }

    /** The type itself, and all that it extends or implements. */
    private static Stream<Class<?>> ancestry(Class<?> type) {
        return Stream.concat(
                Stream.of(type),
                Stream.concat(Stream.<Class<?>>ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .flatMap(PublicApi::ancestry));
    }

    private static boolean isOurs(Class<?> type) {
        return type.getName().startsWith("dev.pgtremor.");
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static <M extends Member> Stream<M> visible(M[] members) {
        return Arrays.stream(members).filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic());
    }

    private static boolean overridesObject(Method method) {
        return Stream.of(Object.class.getMethods())
                .anyMatch(own -> own.getName().equals(method.getName())
                        && Arrays.equals(own.getParameterTypes(), method.getParameterTypes()));
    }

    private static String describe(Field field) {
        return modifiersOf(field) + nameOf(field.getGenericType()) + " " + field.getName();
    }

    private static String describe(Method method) {
        String variables =
                Stream.of(method.getTypeParameters()).map(PublicApi::describe).collect(Collectors.joining());
        return modifiersOf(method) + variables + nameOf(method.getGenericReturnType()) + " " + method.getName()
                + parametersOf(method);
    }

    private static String describe(TypeVariable<?> variable) {
        return "<" + variable.getName() + " extends " + namesOf(variable.getBounds()) + "> ";
    }

    private static String modifiersOf(Member member) {
        int modifiers = member.getModifiers() & (Modifier.PROTECTED | Modifier.STATIC);
        return modifiers == 0 ? "" : Modifier.toString(modifiers) + " ";
    }

    private static String parametersOf(Executable executable) {
        Type[] thrown = executable.getGenericExceptionTypes();
        return "(" + namesOf(executable.getGenericParameterTypes()) + (executable.isVarArgs() ? "...)" : ")")
                + (thrown.length == 0 ? "" : " throws " + namesOf(thrown));
    }

    private static String namesOf(Type[] types) {
        return Stream.of(types).map(PublicApi::nameOf).collect(Collectors.joining(", "));
    }

    private static String nameOf(Type type) {
        return type.getTypeName().replaceAll("\\b(dev\\.pgtremor|java\\.lang|java\\.util)\\.", "");
    }
}
