package dev.pgtremor.cli.pipeline;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.Failure;
import dev.pgtremor.infra.FlinkCluster;
import dev.pgtremor.infra.Submission;
import dev.pgtremor.jobs.Jobs;
import dev.pgtremor.transport.KafkaSettings;
import java.net.URI;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "jobs",
        description = {
            "Submits the jobs that are not yet running to the Flink cluster that PGTREMOR_FLINK names, and exits.",
            "Each resumes from its last checkpoint or savepoint."
        })
final class ServeJobsCommand extends Subcommand {
    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "Task slots for each job. Default: 1, or with --restart what it had.")
    private @Nullable Integer parallelism;

    @Option(names = "--restart", description = "Replace running jobs by way of a savepoint: to upgrade, or to rescale.")
    private boolean restart;

    @Option(names = "--stop", description = "Stop the jobs at a savepoint, and submit none.")
    private boolean stop;

    @Option(
            names = "--from",
            paramLabel = "JOB=PATH",
            description = "Start spikes or fluctuation from this savepoint or checkpoint, as the cluster sees it.")
    private Map<String, String> from = new LinkedHashMap<>();

    @Option(names = "--fresh", description = "Start without state, at the beginning of the topics.")
    private boolean fresh;

    @Override
    public Integer call() {
        if (parallelism != null && (parallelism < 1 || parallelism > 128)) {
            throw Failure.badInput("--parallelism must be from 1 to 128");
        }
        if (stop && (restart || fresh || parallelism != null || !from.isEmpty())) {
            throw Failure.badInput("--stop submits nothing, and takes no other option");
        }
        Map<Jobs, String> named = new EnumMap<>(Jobs.class);
        from.forEach((job, path) -> named.put(
                Jobs.named(job),
                path.matches("\\w+:.*") ? path : "file:" + Path.of(path).toAbsolutePath()));
        Settings settings = loadHome().settings();
        URI flink = settings.flink();
        KafkaSettings kafka = ServeCommand.kafka(settings);
        if (stop) {
            List<FlinkCluster.Stopped> jobs = FlinkCluster.stop(flink, kafka);
            print(
                    Map.of("jobs", jobs),
                    () -> jobs.isEmpty()
                            ? "no job was running\n"
                            : jobs.stream().map(ServeJobsCommand::text).collect(joining()));
        } else {
            List<FlinkCluster.Job> jobs = FlinkCluster.submit(
                    flink, kafka, new Submission(parallelism, restart, named, fresh), console()::note);
            print(
                    Map.of("jobs", jobs),
                    () -> jobs.stream().map(ServeJobsCommand::text).collect(joining()));
        }
        return ExitStatus.DONE;
    }

    private static String text(FlinkCluster.Job job) {
        return job.name() + (job.submitted() ? " runs as " : " was running already, as ") + job.id()
                + (job.from() == null ? "" : ", from " + job.from()) + "\n";
    }

    private static String text(FlinkCluster.Stopped job) {
        return job.name() + (job.savepoint() == null ? " was cancelled" : " stopped at " + job.savepoint()) + "\n";
    }
}
