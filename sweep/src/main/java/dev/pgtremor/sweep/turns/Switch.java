package dev.pgtremor.sweep.turns;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sweep.plan.Cpus;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Stops and continues processes, through one shell that lives as long as the block. Java cannot send those signals, and a new
 * process for each would take longer than a turn's settling.
 *
 * <p>When its pipe closes, also because this JVM was killed, the shell kills the clients and continues the servers' processes.
 * That guarantee is lost only if the shell is killed together with the JVM. A negative number stands for a process group.
 */
public final class Switch implements AutoCloseable {
    private static final String SHELL = """
            trap '' INT HUP TERM PIPE
            while read -r word pids; do
              case $word in
                clients) clients=$pids ;;
                stopped) stopped=$pids ;;
                answer) echo ;;
                *) kill -s "$word" -- $pids ;;
              esac
            done
            kill -s KILL -- $clients
            kill -s CONT -- $stopped
            """;

    private final Process shell;
    private final Set<Long> clients = new HashSet<>();
    private final Set<Long> stopped = new LinkedHashSet<>();

    /** The shell runs on these CPUs. */
    public Switch(Cpus cpus) {
        try {
            shell = new ProcessBuilder(Programs.inOwnSession(
                            Pinning.command(cpus, List.of("/bin/sh", "-c", SHELL, "pgtremor-switch"))))
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw broken(e);
        }
    }

    /** From now on, this process group does not outlive the switch. */
    synchronized void adopt(long group) {
        clients.add(group);
        send(line("clients", clients));
    }

    /** For a process group that has ended, whose number may go to another. */
    synchronized void forget(long group) {
        clients.remove(group);
        stopped.remove(group);
        send(line("clients", clients) + line("stopped", stopped));
    }

    /** Stops some processes and then continues others, each in their order. Returns when the signals have been sent. */
    synchronized void change(List<Long> toStop, List<Long> toContinue) {
        stopped.addAll(toStop);
        String lines = line("stopped", stopped) + line("STOP", toStop) + line("CONT", toContinue);
        toContinue.forEach(stopped::remove);
        send(lines);
    }

    synchronized void signal(String name, List<Long> pids) {
        send(line(name, pids));
    }

    @Override
    public synchronized void close() {
        try {
            shell.getOutputStream().close();
        } catch (IOException shellIsGone) {
            // What it left undone is done below.
        }
        if (shell.onExit().join().exitValue() > 128) {
            clients.forEach(group -> ProcessHandle.of(-group).ifPresent(ProcessHandle::destroyForcibly));
            Programs.run(new ProcessBuilder("/bin/sh", "-c", "kill -s CONT --" + line("", stopped)));
        }
    }

    private void send(String lines) {
        try {
            shell.getOutputStream().write((lines + "answer\n").getBytes(US_ASCII));
            shell.getOutputStream().flush();
            if (shell.getInputStream().read() < 0) {
                throw new IOException("it has ended");
            }
        } catch (IOException e) {
            throw broken(e);
        }
    }

    private static String line(String word, Collection<Long> pids) {
        return pids.stream().map(pid -> " " + pid).collect(joining("", word, "\n"));
    }

    private static Failure broken(IOException cause) {
        return Failure.unreachable("the shell that switches turns failed: " + Failure.reason(cause), cause);
    }
}
