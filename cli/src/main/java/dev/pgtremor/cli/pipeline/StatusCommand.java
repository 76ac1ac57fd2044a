package dev.pgtremor.cli.pipeline;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.core.Figures;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
        name = "status",
        description =
                "Tells the health and the lag of each part of the pipeline, what was rejected, and what to do. Exits with 4 when it is not ready.")
public final class StatusCommand extends Subcommand {
    @Override
    public Integer call() {
        Status status = new StatusCheck(loadHome()).status();
        print(status, () -> text(status));
        return status.ready() ? ExitStatus.DONE : ExitStatus.UNREACHABLE;
    }

    private static String text(Status status) {
        return (status.ready() ? "ready" : "not ready: " + status.problem()) + "\n"
                + line("pid", status.pid())
                + line("kafka", status.kafka())
                + line("influxdb", status.influxdb())
                + line("page", status.page())
                + line("lag", status.lag())
                + line("unpublished", status.unpublished())
                + line("rejected", status.rejected())
                + line(
                        "gaps",
                        status.gaps() == null
                                ? null
                                : status.gaps() + " seen, "
                                        + Figures.count(requireNonNullElse(status.runsWithGaps(), 0), "run")
                                        + " to send again")
                + section(
                        "parts",
                        status.parts().stream()
                                .map(part -> String.format(Locale.ROOT, "%-16s %s", part.name(), text(part))))
                + section(
                        "last rejected",
                        status.rejections().stream().map(one -> one.time() + " " + one.origin() + ": " + one.reason()))
                + section("to do", status.advice().stream());
    }

    private static String line(String name, @Nullable Object value) {
        return value == null ? "" : String.format(Locale.ROOT, "  %-12s %s%n", name, value);
    }

    private static String section(String title, Stream<String> lines) {
        String body = lines.map(line -> "  " + Figures.printable(line) + "\n").collect(joining());
        return body.isEmpty() ? "" : title + "\n" + body;
    }

    private static String text(Status.Part part) {
        return (part.healthy() == null ? "unknown" : part.healthy() ? "ok" : "FAILING")
                + (part.lag() == null || part.lag() == 0 ? "" : ", " + Figures.count(part.lag(), "record") + " behind")
                + (part.note() == null ? "" : ": " + part.note());
    }
}
