package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Fails when a program that was written against the public classes of a release would no longer compile or link. */
class PublicApiTest {
    /** Each class on a line of its own, and under it, indented, its {@link PublicApi facts}. */
    private static final Path RELEASED = Path.of("src/test/resources/released-api.txt");

    private static final String INDENT = "  ";
    private static final Pattern NOT_SHIPPED = Pattern.compile(".*(test-classes|-tests\\.jar|/testbed/).*");

    @Test
    void everyReleasedClassAndMemberIsStillThere() throws IOException {
        Map<String, Set<String>> released = read();

        assertThat(released).containsKey(Main.class.getName());
        assertThat(released.entrySet().stream().flatMap(type -> breaksOf(type.getKey(), type.getValue())))
                .isEmpty();
    }

    public interface Grown {
        void kept();

        void added();
    }

    @Test
    void aLostClassALostMemberAndANewAbstractMethodAreBreaks() {
        Set<String> released = Set.of(
                "interface", PublicApi.EXTENSIBLE, "void kept()", "must implement void kept()", "void removed(int)");

        assertThat(breaksOf(Grown.class, released))
                .containsExactly("lost: void removed(int)", "new: must implement void added()");
        assertThat(breaksOf("dev.pgtremor.Gone", Set.of())).containsExactly("dev.pgtremor.Gone is gone");
        assertThat(breaksOf(Nights.class.getName(), Set.of())).containsExactly(Nights.class.getName() + " is hidden");
    }

    /** Run at a release, with {@code -Dapi.release=true}. */
    @Test
    @EnabledIfSystemProperty(named = "api.release", matches = "true")
    void theSignatureFileIsWrittenForARelease() throws IOException {
        List<String> lines = new ClassFileImporter()
                .withImportOption(location -> !location.matches(NOT_SHIPPED)).importPackages("dev.pgtremor").stream()
                        .sorted(Comparator.comparing(JavaClass::getName))
                        .<Class<?>>map(JavaClass::reflect)
                        .filter(PublicApi::isVisible)
                        .flatMap(type -> Stream.concat(
                                Stream.of(type.getName()),
                                PublicApi.factsOf(type).stream().map(INDENT::concat)))
                        .toList();

        Files.write(RELEASED, lines);

        assertThat(read()).containsKey(Main.class.getName());
    }

    private static Stream<String> breaksOf(String name, Set<String> released) {
        try {
            Class<?> type = Class.forName(name, false, PublicApiTest.class.getClassLoader());
            return PublicApi.isVisible(type)
                    ? breaksOf(type, released).stream().map(problem -> name + " " + problem)
                    : Stream.of(name + " is hidden");
        } catch (ClassNotFoundException e) {
            return Stream.of(name + " is gone");
        }
    }

    private static List<String> breaksOf(Class<?> type, Set<String> released) {
        Set<String> present = PublicApi.factsOf(type);
        List<String> breaks = new ArrayList<>();
        released.stream()
                .filter(fact -> !present.contains(fact) && !fact.startsWith(PublicApi.MUST_IMPLEMENT))
                .forEach(fact -> breaks.add("lost: " + fact));
        if (released.contains(PublicApi.EXTENSIBLE)) {
            present.stream()
                    .filter(fact -> fact.startsWith(PublicApi.MUST_IMPLEMENT) && !released.contains(fact))
                    .forEach(fact -> breaks.add("new: " + fact));
        }
        return breaks;
    }

    private static Map<String, Set<String>> read() throws IOException {
        Map<String, Set<String>> classes = new TreeMap<>();
        Set<String> facts = new TreeSet<>();
        for (String line : Files.readAllLines(RELEASED)) {
            if (line.startsWith(INDENT)) {
                facts.add(line.strip());
            } else {
                facts = classes.computeIfAbsent(line, name -> new TreeSet<>());
            }
        }
        return classes;
    }
}
