package dev.pgtremor.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Where the libraries' logs go. It must be settled before the first of them asks for a logger. */
final class Logs {
    private static final String SETTING = "org.slf4j.simpleLogger.";

    private Logs() {}

    static void toStandardError(boolean verbose) {
        System.setProperty(SETTING + "defaultLogLevel", verbose ? "info" : "off");
        if (!verbose) {
            java.util.logging.LogManager.getLogManager().reset();
        }
    }

    /** Keeps the log of the start before this one beside it. */
    static void toFile(Path file) throws IOException {
        if (Files.exists(file)) {
            Files.move(file, Path.of(file + ".1"), StandardCopyOption.REPLACE_EXISTING);
        }
        System.setProperty(SETTING + "logFile", file.toString());
        // Flink's Kafka sink would complain of its own metric's name at every checkpoint.
        System.setProperty(SETTING + "log.org.apache.flink.metrics.MetricGroup", "error");
        System.setProperty(SETTING + "showDateTime", "true");
        System.setProperty(SETTING + "dateTimeFormat", "yyyy-MM-dd HH:mm:ss.SSS");
        warnings();
    }

    /** For a service, whose troubles nobody would hear of otherwise. */
    static void warnings() {
        if ("off".equals(System.getProperty(SETTING + "defaultLogLevel"))) {
            System.setProperty(SETTING + "defaultLogLevel", "warn");
        }
    }
}
