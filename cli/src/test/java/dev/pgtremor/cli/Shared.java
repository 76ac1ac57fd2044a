package dev.pgtremor.cli;

import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.programs.ToolCache;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Passes the suite's one stack, PostgreSQL and browser to the tests, as parameters. Each starts at its first use, and
 * stops when all tests are done.
 *
 * <p>Test classes run side by side on a busy machine, and those with the same annotation below take turns. A class that
 * needs a quiet machine is also marked {@code @Isolated}, and then adds all of its time to the suite's.
 */
final class Shared implements ParameterResolver {
    /** The class takes a {@link SharedStack}. */
    @Retention(RetentionPolicy.RUNTIME)
    @ExtendWith(Shared.class)
    @ResourceLock("stack")
    @interface UsesStack {}

    /** The class takes a {@link ThrowawayServer}, and uses pgbench's tables. One with scripts of its own needs no turn. */
    @Retention(RetentionPolicy.RUNTIME)
    @ExtendWith(Shared.class)
    @ResourceLock("pgbench's tables")
    @interface UsesPostgres {}

    /** The class takes a {@link Browser}, and may take the {@link BigHome}. */
    @Retention(RetentionPolicy.RUNTIME)
    @ExtendWith(Shared.class)
    @ResourceLock("browser")
    @interface UsesBrowser {}

    private static final Map<Class<?>, Callable<AutoCloseable>> STARTERS = Map.of(
            SharedStack.class,
            SharedStack::new,
            ThrowawayServer.class,
            Shared::postgres,
            Browser.class,
            Browser::new,
            BigHome.class,
            BigHome::new);

    private static final Settings SETTINGS = new Settings(System.getenv());

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return STARTERS.containsKey(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.create(Shared.class))
                .getOrComputeIfAbsent(parameter.getParameter().getType(), Shared::start);
    }

    static ToolCache tools() {
        return new ToolCache(SETTINGS.toolCache(), note -> {});
    }

    /** Finds or fetches influxd, in one thread at a time. */
    static synchronized Path influxd() {
        return Influxd.find(SETTINGS.influxd(), tools());
    }

    private static AutoCloseable start(Class<?> type) {
        try {
            return STARTERS.get(type).call();
        } catch (Exception e) {
            throw new IllegalStateException("the shared " + type.getSimpleName() + " did not start", e);
        }
    }

    private static ThrowawayServer postgres() {
        ThrowawayServer server = ThrowawayServer.start(Installation.find(SETTINGS.postgresBin(), tools()), List.of());
        server.initialise(1);
        return server;
    }
}
