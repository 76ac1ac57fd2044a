package dev.pgtremor.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Holds a stored state's records to the shape that is pinned for their version, in {@code resources/state-shapes}. */
public final class StoredShape {
    /** Events and results are the topics' format, which has its own tests and may gain fields without a new version. */
    private static final Set<String> OWN_FORMAT = Set.of("dev.pgtremor.core.events", "dev.pgtremor.core.results");

    private final List<Class<?>> ownVersion;

    private StoredShape(List<Class<?>> ownVersion) {
        this.ownVersion = ownVersion;
    }

    /** {@code ownVersion} lists the types within the state that carry a version of their own. */
    public static void assertPinned(String name, int version, Class<?> state, Class<?>... ownVersion) {
        String file = "state-shapes/" + name + "-" + version + ".txt";
        String shape =
                new StoredShape(List.of(ownVersion)).lines("", state).sorted().collect(joining("\n", "", "\n"));
        try (InputStream pinned = StoredShape.class.getResourceAsStream("/" + file)) {
            if (pinned == null && System.getProperty("shapes.pin") != null) {
                Files.writeString(Path.of("src/test/resources", file), shape);
                return;
            }
            assertThat(pinned)
                    .withFailMessage("A new version needs the test resource %s, which -Dshapes.pin writes", file)
                    .isNotNull();
            assertThat(shape)
                    .as("The stored form of %s has changed. Raise its version and migrate; never edit %s", name, file)
                    .isEqualTo(new String(pinned.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One line for each leaf, with no names of the state's own classes, since those are not stored. */
    private Stream<String> lines(String path, Type type) {
        if (type instanceof ParameterizedType collection) {
            Type[] of = collection.getActualTypeArguments();
            return lines(
                    path + (of.length == 1 ? "[]" : "{" + ((Class<?>) of[0]).getSimpleName() + "}"), of[of.length - 1]);
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isPrimitive()
                || Set.of(String.class, Long.class, Integer.class, Double.class, Boolean.class)
                        .contains(plain)
                || OWN_FORMAT.contains(plain.getPackageName())
                || ownVersion.contains(plain)) {
            return Stream.of(path + " " + plain.getSimpleName());
        }
        if (plain.isEnum()) {
            return Stream.of(path + " " + Arrays.toString(plain.getEnumConstants()));
        }
        assertThat(plain.isRecord())
                .withFailMessage("%s is a %s, but stored state must be made of records", path, plain.getName())
                .isTrue();
        return Stream.of(plain.getRecordComponents())
                .flatMap(part -> lines(path + "." + part.getName(), part.getGenericType()));
    }
}
