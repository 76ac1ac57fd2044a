package dev.pgtremor.cli.console;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Catches the signals that would otherwise end the JVM at once. */
final class Signals {
    private Signals() {}

    static void onStop(Consumer<String> handler) {
        for (String name : List.of("INT", "TERM", "HUP")) {
            install(
                    name,
                    type -> java.lang.reflect.Proxy.newProxyInstance(
                            Signals.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                                handler.accept(name);
                                return null;
                            }));
        }
    }

    /**
     * Dies of Ctrl-C, if a terminal can have sent it. A shell leaves its loop only when the command died of the signal,
     * and not when it merely exited with 130.
     */
    static void dieOfCtrlC() throws IOException, InterruptedException {
        Path stat = Path.of("/proc/self/stat");
        String[] fields = Files.exists(stat)
                ? Files.readString(stat).replaceFirst("(?s).*\\) ", "").split(" ", -1)
                : new String[0];
        boolean inForeground = fields.length > 5 && fields[2].equals(fields[5]);
        if (inForeground) {
            install("INT", type -> type.getField("SIG_DFL").get(null));
            new ProcessBuilder(
                            "/bin/sh",
                            "-c",
                            "kill -s INT " + ProcessHandle.current().pid())
                    .start()
                    .waitFor();
        }
    }

    private interface HandlerMaker {
        Object make(Class<?> handlerType) throws ReflectiveOperationException;
    }

    /** By reflection, because javac's warning about sun.misc.Signal cannot be turned off, and there is no other API. */
    private static void install(String name, HandlerMaker handler) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            signal.getMethod("handle", signal, handlerType)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), handler.make(handlerType));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this JVM cannot catch SIG" + name, e);
        }
    }
}
