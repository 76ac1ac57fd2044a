package dev.pgtremor.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.pgtremor.infra.FlinkCluster;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Sender;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final String TESTS = ArchitectureTest.class
            .getProtectionDomain()
            .getCodeSource()
            .getLocation()
            .getPath();

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location ->
                    !location.contains(TESTS) && !location.contains("test-classes") && !location.contains("-tests.jar"))
            .importPackages("dev.pgtremor");

    @ParameterizedTest
    @CsvSource({
        "core, ''",
        "programs, core",
        "postgres, core programs",
        "transport, core",
        "producers, core programs transport",
        "sweep, core programs postgres transport producers",
        "jobs, core transport",
        "sinks, core transport",
        "dashboards, core",
        "infra, core programs transport jobs sinks dashboards"
    })
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        String[] forbidden = Stream.of(
                        "core programs postgres transport producers sweep jobs sinks dashboards infra cli".split(" "))
                .filter(other -> !other.equals(module) && !allowed.contains(other))
                .map(other -> "dev.pgtremor." + other + "..")
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideInAPackage("dev.pgtremor." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(forbidden)
                .check(PRODUCT);
    }

    @Test
    void coreKnowsNoKafkaFlinkReactorJdbcOrFileSystem() {
        noClasses()
                .that()
                .resideInAPackage("dev.pgtremor.core..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.kafka..",
                        "org.apache.flink..",
                        "reactor..",
                        "java.sql..",
                        "java.nio.file..",
                        "java.nio.channels..",
                        "java.net..")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("java\\.io\\.(RandomAccess)?File.*")
                .check(PRODUCT);
    }

    @Test
    void theJobsUseTransportsNamesButNotItsClients() {
        noClasses()
                .that()
                .resideInAPackage("dev.pgtremor.jobs..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Sender.class, Receiver.class, Cluster.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAPackage("reactor..")
                .check(PRODUCT);
    }

    /** Flink has its own classes and SLF4J. JSpecify has only annotations, which need not be there. */
    @Test
    void everyLibraryThatTheJobsJarsReferToTravelsWithThemOrIsFlinks() {
        assertThat(PRODUCT
                        .that(resideInAnyPackage(
                                "dev.pgtremor.core..", "dev.pgtremor.transport..", "dev.pgtremor.jobs.."))
                        .stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                        .filter(type -> !type.getPackageName().startsWith("dev.pgtremor"))
                        .distinct()
                        .flatMap(type -> Stream.ofNullable(
                                type.reflect().getProtectionDomain().getCodeSource()))
                        .map(source -> Path.of(source.getLocation().getPath()).getFileName())
                        .distinct())
                .filteredOn(jar -> !jar.toString().matches("(flink-(?!connector-kafka)|slf4j-api|jspecify).*"))
                .isNotEmpty()
                .allMatch(FlinkCluster::shipped);
    }

    @Test
    void flinkAndTheBrokerStayOutOfWhatRunLoads() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.pgtremor.jobs..", "dev.pgtremor.infra..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.flink..", "kafka..")
                .check(PRODUCT);
    }

    /** Each package is a slice, also a module's top one. Modules form no cycle, so any that is found lies within one. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "core",
                "programs",
                "postgres",
                "transport",
                "producers",
                "sweep",
                "jobs",
                "sinks",
                "dashboards",
                "infra",
                "cli"
            })
    void aModulesPackagesFormNoCycle(String module) {
        slices().matching("dev.pgtremor.(**)")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT.that(resideInAPackage("dev.pgtremor." + module + "..")));
    }
}
