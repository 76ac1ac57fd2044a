package dev.pgtremor.cli;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Starts {@link DemoIT} first, and holds the other classes back until the demo's locked run is over. That run needs a
 * quiet machine, but the longer experiment after it does not.
 */
public final class DemoFirst implements ClassOrderer, BeforeAllCallback {
    /** After the demo come the longest classes, so that none of them runs alone at the end. */
    private static final List<Class<?>> FIRST = List.of(DemoIT.class, ServeIT.class, RestartIT.class, CrashIT.class);

    private static final CountDownLatch LOCKED_RUN_OVER = new CountDownLatch(1);
    private static volatile boolean demoIsSelected;

    static void letTheOthersStart() {
        LOCKED_RUN_OVER.countDown();
    }

    @Override
    public void orderClasses(ClassOrdererContext context) {
        context.getClassDescriptors().sort(Comparator.comparingInt(each -> rank(each.getTestClass())));
        if (context.getClassDescriptors().stream().anyMatch(each -> each.getTestClass() == DemoIT.class)) {
            demoIsSelected = true;
        }
    }

    @Override
    public void beforeAll(ExtensionContext context) throws InterruptedException {
        if (demoIsSelected && context.getRequiredTestClass() != DemoIT.class) {
            LOCKED_RUN_OVER.await(Product.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
    }

    private static int rank(Class<?> type) {
        return FIRST.contains(type) ? FIRST.indexOf(type) : FIRST.size();
    }
}
