package dev.pgtremor.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.slf4j.LoggerFactory;

/** Where the libraries' logs go. It must be settled before the first of them asks for a logger. */
public final class Logs {
    private static final String SETTING = "org.slf4j.simpleLogger.";

    private Logs() {}

    public static void toStandardError(boolean verbose) {
        System.setProperty(SETTING + "defaultLogLevel", verbose ? "info" : "off");
        if (!verbose) {
            // This silences java.util.logging without loading it.
            System.setProperty("java.util.logging.config.file", "/dev/null");
        }
    }

    /** Keeps the log of the start before this one beside it. */
    public static void toFile(Path file) throws IOException {
        if (Files.exists(file)) {
            Files.move(file, Path.of(file + ".1"), StandardCopyOption.REPLACE_EXISTING);
        }

        // Flink's Kafka sink would complain of its own metric's name at every checkpoint.
        System.setProperty(SETTING + "log.org.apache.flink.metrics.MetricGroup", "error");
        System.setProperty(SETTING + "showDateTime", "true");
        System.setProperty(SETTING + "dateTimeFormat", "yyyy-MM-dd HH:mm:ss.SSS");
        warnings();
        // The logger's own way to a file does not append, and then could not be trimmed while it is open. It keeps the
        // standard error that it finds at its first use.
        System.setProperty(SETTING + "cacheOutputStream", "true");
        PrintStream standard = System.err;
        System.setErr(new PrintStream(new FileOutputStream(file.toFile(), true), true, UTF_8));
        LoggerFactory.getLogger(Logs.class);
        System.setErr(standard);
    }

    /** Turns on the warnings of one package. */
    public static void warnings(String name) {
        System.setProperty(SETTING + "log." + name, "warn");
    }

    /** Turns on all warnings. A service needs them, because nobody would hear of its troubles otherwise. */
    public static void warnings() {
        if ("off".equals(System.getProperty(SETTING + "defaultLogLevel"))) {
            System.setProperty(SETTING + "defaultLogLevel", "warn");
        }
    }
}
