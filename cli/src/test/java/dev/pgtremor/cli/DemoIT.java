package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A busy machine could hide the demo's short lock, so {@link DemoFirst} keeps the other classes waiting until then. */
class DemoIT {
    @Test
    void theDemoShowsItsFindingAndStopsItsStack(@TempDir Path home) throws IOException {
        Product product = new Product(home);
        // It alone chooses its ports as a new user's stack does.
        product.environment.keySet().removeIf(name -> name.matches("PGTREMOR_.*_PORT"));
        try {
            Product.Started demo = product.start("demo");
            awaitStage(demo, " holds, for run ");
            DemoFirst.letTheOthersStart();
            awaitStage(demo, "pgtremor versus");

            assertThat(demo.succeeds().out())
                    .containsPattern("through Kafka and Flink: spike at .* paused \\d+ ms")
                    .containsPattern("progress +1\\d points")
                    .containsPattern("the verdict, through Kafka and Flink:\\s+\\w+.*: prepared has")
                    .containsPattern(
                            "(?s)prepared has.*through Kafka and Flink:\\s+\\w+: candidate has.*plan_cache_mode")
                    .contains("page:   http://127.0.0.1:");
            assertThat(product.run("status").exitStatus()).isEqualTo(4);
            assertThat(product.home.resolve("demo.html")).content().contains("demo-lock", "prepared");
            assertThat(product.run("runs").succeeds().out()).contains("demo-lock", "complete");
        } finally {
            DemoFirst.letTheOthersStart();
            product.down();
        }
    }

    /** Beside the other tests, the whole demo takes longer than one wait allows. */
    private static void awaitStage(Product.Started demo, String text) {
        Product.eventually()
                .until(() -> (demo.out() + demo.err()).contains(text)
                        || !demo.process().isAlive());
    }
}
