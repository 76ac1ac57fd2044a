package dev.pgtremor.infra;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.programs.Waiting;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StackFolderTest {
    /** Claims a folder and announces a ready stack under the given pid, until its standard input ends. */
    static final class Holder {
        private Holder() {}

        public static void main(String[] args) throws IOException {
            StackFolder folder = new StackFolder(Path.of(args[0]));
            try (Closeable claim = folder.claim().orElseThrow()) {
                folder.announce(new StackAddress(Long.parseLong(args[1]), true, "", "", ""));
                System.out.println("held");
                System.in.readAllBytes();
            }
        }
    }

    @Test
    void aKilledStackIsNotReadyWhileItsLocksLinger(@TempDir Path root) throws IOException {
        // This parent never collects its child, which so stays as a process is in the moments after kill -9.
        Process parent = new ProcessBuilder("sh", "-c", "sleep 60 & echo $!; exec cat").start();
        ProcessHandle stack = ProcessHandle.of(
                        Long.parseLong(parent.inputReader().readLine()))
                .orElseThrow();
        Process holder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        root.toString(),
                        String.valueOf(stack.pid()))
                .start();
        try {
            StackFolder folder = new StackFolder(root);
            assertThat(holder.inputReader().readLine()).isEqualTo("held");
            assertThat(folder.ready()).isPresent();

            stack.destroyForcibly();

            assertThat(Waiting.until(
                            Duration.ofSeconds(30), () -> folder.ready().isEmpty()))
                    .isTrue();
            assertThat(folder.claimed()).isTrue();
        } finally {
            stack.destroyForcibly();
            holder.destroy();
            parent.destroy();
        }
    }
}
