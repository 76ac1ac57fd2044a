package dev.pgtremor.infra;

import dev.pgtremor.programs.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** One job's checkpoints on disk. They hold offsets, so they are kept under the id of the topic that it reads. */
record Checkpoints(Path folder) {
    private static final String PREFIX = "chk-";

    /** Also removes those that belong to a topic which is gone. */
    static Checkpoints of(Path jobFolder, String topicId) {
        Path folder = jobFolder.resolve(topicId);
        Folders.list(jobFolder).stream().filter(other -> !other.equals(folder)).forEach(Folders::remove);
        return new Checkpoints(folder);
    }

    /** The newest complete one. All others, such as one that a crash cut short, are removed. */
    Optional<Path> keepNewest() {
        List<Path> all = Folders.list(folder).stream()
                .flatMap(job -> Folders.list(job).stream())
                .filter(path -> path.getFileName().toString().matches(PREFIX + "\\d+"))
                .toList();
        Optional<Path> newest = all.stream()
                .filter(path -> Files.exists(path.resolve("_metadata")))
                .max(Comparator.comparingLong(
                        path -> Long.parseLong(path.getFileName().toString().substring(PREFIX.length()))));
        all.stream().filter(path -> !newest.equals(Optional.of(path))).forEach(Folders::remove);
        return newest;
    }
}
