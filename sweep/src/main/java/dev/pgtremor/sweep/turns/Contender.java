package dev.pgtremor.sweep.turns;

import dev.pgtremor.programs.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The processes of one side that stop together: its clients, and its server's background work. */
public final class Contender {
    /** A process stops when it next gets a CPU. */
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(10);

    private final Switch signals;
    private final BackgroundProcesses background;
    private final List<Client> clients = new ArrayList<>();
    /** In the order in which they are continued: the server's first, so that no client finds them stopped. */
    private List<Long> stopped = List.of();

    public Contender(Switch signals, BackgroundProcesses background) {
        this.signals = signals;
        this.background = background;
    }

    public void add(Client client) {
        clients.add(client);
    }

    public List<Client> clients() {
        return List.copyOf(clients);
    }

    public List<Path> logs() {
        return clients.stream().flatMap(client -> client.logs().stream()).toList();
    }

    /** Whether it has all its clients. */
    public boolean alive() {
        return !clients.isEmpty() && clients.stream().allMatch(Client::alive);
    }

    /** Stops its clients until their first turn, and returns whether they obey. Behind a wrapper such as setsid or sudo they do not, and both sides would run at once. */
    public boolean stop() {
        stopped = groups();
        signals.change(stopped, List.of());
        return Waiting.until(TIME_TO_STOP, () -> clients.stream().noneMatch(Client::running));
    }

    /** Continues it, and tells its clients to end. */
    public void release() {
        clients.forEach(Client::askToEnd);
        signals.change(List.of(), toContinue());
    }

    /** Returns the first exit status of its clients that is not 0, or else 0. Those that take longer than this are killed. */
    public int awaitEnd(Duration patience) {
        int status = 0;
        for (Client client : clients) {
            int own = client.awaitEnd(patience);
            status = status != 0 ? status : own;
        }
        return status;
    }

    /** Continues the server alone. Outside the turns it must be whole, or a query could wait for a stopped process for ever. */
    void continueServer() {
        signals.change(List.of(), stopped.stream().filter(pid -> pid > 0).toList());
        stopped = stopped.stream().filter(pid -> pid < 0).toList();
    }

    /** The processes to stop now, which it will remember. */
    List<Long> toStop() {
        List<Long> groups = groups();
        List<Long> server = background.pids();
        stopped = Stream.concat(server.stream(), groups.stream()).toList();
        return Stream.concat(groups.stream(), server.stream()).toList();
    }

    List<Long> toContinue() {
        List<Long> all = stopped;
        stopped = List.of();
        return all;
    }

    private List<Long> groups() {
        return clients.stream().filter(Client::alive).map(Client::group).toList();
    }
}
