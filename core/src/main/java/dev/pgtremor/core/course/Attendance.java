package dev.pgtremor.core.course;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.detection.Stateful;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.results.Finding;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Notices clients that aborted or never connected. */
public final class Attendance implements Detector, Stateful<Attendance.State> {
    private static final Pattern ABORTED =
            Pattern.compile("[Cc]lient \\d+ (?:script \\d+ )?aborted|FATAL: `thread_run' function failed");
    private static final Pattern REFUSED = Pattern.compile(
            "could not create connection for client|[Cc]onnection to database \".*\" failed|FATAL: `thread_init' function failed");
    /** So many looks at the server, while transactions complete, before its count of connections is believed. */
    private static final int SAMPLES_TO_BE_SURE = 3;
    /** Little's law holds only as well as the printed figures are rounded. */
    private static final double ROUNDING = 1.03;

    private static final int LONGEST_QUOTE = 200;

    record State(
            long aborted,
            boolean refused,
            String firstError,
            double elapsedS,
            int samples,
            double mostConnections,
            double mostInProgress,
            @Nullable Remark reported) {}

    private long aborted;
    private boolean refused;
    private String firstError = "";
    private double elapsedS;
    private int samples;
    private double mostConnections;
    private double mostInProgress;
    private @Nullable Remark reported;

    @Override
    public List<Remark> accept(Event event, RunContext run) {
        return accept(event.data(), run.start().parameters()).stream().toList();
    }

    @Override
    public List<Remark> ending(RunContext run) {
        return ending(run.workload().get()).stream().toList();
    }

    /**
     * Takes an event, and returns the finding if it is new or has grown. A thousand clients that abort at once are
     * reported twice: at the first, and at the next interval.
     *
     * @param workload its clients are those that were asked for
     */
    public Optional<Remark> accept(Payload data, Parameters workload) {
        if (data instanceof ToolLine line && line.kind() == ToolLine.Kind.ERROR) {
            count(line.text());
        } else if (data instanceof Interval interval) {
            elapsedS = Math.max(elapsedS, interval.toS());
            // Under a rate limit, idle clients may or may not hold a backend of a pooler.
            if (interval.latencyMs() != null && !interval.rateLimited()) {
                mostInProgress = Math.max(mostInProgress, interval.tps() * interval.latencyMs() / 1000);
            }
        } else if (data instanceof ServerSample sample && sample.values().containsKey("connections")) {
            samples += mostInProgress > 0 ? 1 : 0;
            mostConnections = Math.max(mostConnections, sample.values().get("connections"));
        }
        boolean mayTell = reported == null
                ? data instanceof Interval || data instanceof ToolLine || data instanceof ServerSample
                : data instanceof Interval;
        Optional<Remark> news = mayTell ? remark(workload, true) : Optional.empty();
        if (news.isEmpty() || news.get().equals(reported)) {
            return Optional.empty();
        }
        reported = news.get();
        return news;
    }

    /** @deprecated look for a finding among those of {@link #ending(RunContext)} */
    @Deprecated
    public boolean lostAny() {
        return reported != null;
    }

    /** The finding as it stands if the run ends here. Changes nothing. */
    public Optional<Remark> ending(Parameters workload) {
        return Optional.ofNullable(reported)
                .map(last -> remark(workload, false)
                        .orElse(new Remark(last.kind(), false, last.fromS(), last.toS(), last.message())));
    }

    private void count(String text) {
        Matcher abort = ABORTED.matcher(text);
        Matcher refusal = REFUSED.matcher(text);
        Matcher found = abort.find() ? abort : refusal.find() ? refusal : null;
        if (found != null) {
            firstError = firstError.isEmpty()
                    ? text.substring(found.start(), Math.min(text.length(), found.start() + LONGEST_QUOTE))
                            .strip()
                    : firstError;
            aborted += abort.reset().results().count();
            refused |= aborted == 0;
        }
    }

    private Optional<Remark> remark(Parameters workload, boolean open) {
        if (aborted == 0 && !refused && samples < SAMPLES_TO_BE_SURE) {
            return Optional.empty();
        }
        long asked = Math.round(requireNonNullElse(workload.number("clients"), 0.0));
        String message;
        if (aborted > 0) {
            message = (asked >= aborted
                            ? aborted + " of " + Figures.count(asked, "client")
                            : Figures.count(aborted, "client"))
                    + " aborted: " + firstError;
        } else if (refused) {
            message = "not every client could connect: " + firstError;
        } else if (mostConnections < asked
                && workload.get("reconnect") == null
                && mostInProgress <= ROUNDING * mostConnections) {
            // More transactions in progress than backends would mean a pooler, or that another server was sampled.
            message = "only " + Math.round(mostConnections) + " of " + Figures.count(asked, "client") + " connected";
        } else {
            return Optional.empty();
        }
        return Optional.of(
                reported == null
                        ? new Remark(Finding.Kind.CLIENTS_LOST, open, elapsedS, elapsedS + 1, message)
                        : new Remark(Finding.Kind.CLIENTS_LOST, open, reported.fromS(), reported.toS(), message));
    }

    @Override
    public State state() {
        return new State(aborted, refused, firstError, elapsedS, samples, mostConnections, mostInProgress, reported);
    }

    @Override
    public void restore(State state) {
        aborted = state.aborted();
        refused = state.refused();
        firstError = state.firstError();
        elapsedS = state.elapsedS();
        samples = state.samples();
        mostConnections = state.mostConnections();
        mostInProgress = state.mostInProgress();
        reported = state.reported();
    }
}
