package dev.pgtremor.producers.archive;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.Warning;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** The archives in a home, who is writing them, and where they have been published. */
public final class ArchiveStore {
    private static final List<String> ENDINGS = List.of(".jsonl", ".jsonl.gz");

    private static final DateTimeFormatter ID_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** Where the receipts go that stand for no topic. */
    private static final String REPLAYED = "replayed";

    private static final String HANDOVER = ".handover";
    private static final String BACKLOG_LOCK = ".backlog";

    /** A night and the day after: by then its alerts have gone out, or are of no more use. */
    private static final Duration NEWS_FOR = Duration.ofDays(1);

    private static final Pattern DISK_FULL = Pattern.compile("No space left|quota exceeded");

    private final Path home;

    public ArchiveStore(Path home) {
        this.home = home;
    }

    public Path folder() {
        return home.resolve("archives");
    }

    /** In the order of their names. */
    public List<Path> archives() {
        if (!Files.isDirectory(folder())) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder())) {
            Map<String, Path> byName = new TreeMap<>();
            // While gzip is at work both forms exist, and only the plain one is whole.
            files.filter(ArchiveStore::namedAsArchive)
                    .forEach(file -> byName.merge(nameOf(file), file, BinaryOperator.minBy(Path::compareTo)));
            return List.copyOf(byName.values());
        } catch (IOException e) {
            throw Failure.badInput("cannot list the archives: " + Failure.reason(e), e);
        }
    }

    /** The file's name without its endings, which is the run's id unless someone renamed it. */
    public static String nameOf(Path archive) {
        String name = archive.getFileName().toString();
        for (String ending : ENDINGS) {
            if (name.endsWith(ending) && name.length() > ending.length()) {
                return name.substring(0, name.length() - ending.length());
            }
        }
        return name;
    }

    /** Whether this path, as it is spelt, is that of an archive in this home. */
    public boolean holds(Path file) {
        return folder().equals(file.getParent()) && namedAsArchive(file);
    }

    private static boolean namedAsArchive(Path file) {
        return !nameOf(file).equals(file.getFileName().toString());
    }

    /** Sorts by time, and is unique among machines that share a pipeline. */
    public static String newRunId(long nowMs) {
        return ID_TIME.format(Instant.ofEpochMilli(nowMs)) + "-"
                + HexFormat.of()
                        .toHexDigits(ThreadLocalRandom.current().nextInt())
                        .substring(2);
    }

    public Optional<Path> find(String run) {
        return ENDINGS.stream()
                .map(ending -> folder().resolve(run + ending))
                .filter(Files::exists)
                .findFirst();
    }

    /** Notes that a run came by replay, so that publishing it later alerts no one. */
    public void markOldNews(String run) {
        markPublished(run, REPLAYED);
    }

    /**
     * Whether a run came by replay, or ended long ago and was published then, into a topic that is gone. A recent one may
     * have gone with that topic before its alerts were sent, and a receiver that has had them is not told twice.
     */
    public boolean oldNews(String run) {
        long endedMs = find(run).map(file -> file.toFile().lastModified()).orElse(0L);
        return published(run, REPLAYED)
                || (endedMs < System.currentTimeMillis() - NEWS_FOR.toMillis()
                        && topicIds().anyMatch(topicId -> published(run, topicId)));
    }

    /** Until the result is closed, the stack leaves archives that came by replay to this process. */
    public Closeable holdBacklog() throws IOException {
        FileChannel lock = PrivateFiles.open(lockFile(BACKLOG_LOCK), StandardOpenOption.READ, StandardOpenOption.WRITE);
        lock.lock(ProcessHandle.current().pid(), 1, false);
        return lock;
    }

    /** Whether a replay that is going on will see to this archive. */
    public boolean heldByReplay(Path archive) {
        return published(nameOf(archive), REPLAYED) && locked(BACKLOG_LOCK);
    }

    /** Begins a new archive, and marks it as being written until it is closed or this process dies. */
    public ArchiveWriter create(String run, Consumer<String> warnings) {
        Path file = folder().resolve(run + ".jsonl");
        ArchiveFile out = new ArchiveFile(file, lockFile(run));
        try {
            out.open();
        } catch (IOException e) {
            // A full disk is no reason to hold a benchmark back, and the first event warns of it.
            if (!DISK_FULL.matcher(Failure.reason(e)).find()) {
                throw Failure.badInput(
                        "cannot write an archive (" + Failure.reason(e)
                                + "); point PGTREMOR_HOME at a folder that you can write to",
                        e);
            }
        }
        return new ArchiveWriter(file, out, warnings);
    }

    /** Whether a live process is still writing this archive, or a killed one's benchmark still has lines for it. */
    public boolean beingWritten(Path archive) {
        return locked(nameOf(archive)) || Files.exists(handover(nameOf(archive)));
    }

    /** The folder of the files that belong to runs which are being recorded. */
    public Path writers() {
        return home.resolve("writers");
    }

    /** The file in which a run's writer leaves what another process needs to complete the archive. */
    public Path handover(String run) {
        return writers().resolve(run + HANDOVER);
    }

    /** The runs that have a {@link #handover} file, and whose writer is dead. */
    public List<String> abandoned() {
        return Stream.of(requireNonNullElse(writers().toFile().list(), new String[0]))
                .filter(name -> name.endsWith(HANDOVER))
                .map(name -> name.substring(0, name.length() - HANDOVER.length()))
                .filter(run -> !locked(run))
                .sorted()
                .toList();
    }

    /** Removes the marks that a dead writer left, so that its archive counts as finished. */
    public void forgetWriter(String run) throws IOException {
        Files.deleteIfExists(lockFile(run));
        Files.deleteIfExists(handover(run));
    }

    private boolean locked(String name) {
        try (FileChannel lock = FileChannel.open(lockFile(name), StandardOpenOption.READ)) {
            return lock.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (OverlappingFileLockException ours) {
            return true;
        } catch (IOException noWriter) {
            return false;
        }
    }

    public Deletions deletions() {
        return new Deletions(this, home.resolve("deletions"));
    }

    /** Removes an archive in both its forms, and all that is noted under its name. */
    void remove(String name, List<Path> furtherReceipts) throws IOException {
        for (Path file :
                List.of(folder().resolve(name + ".jsonl.gz"), folder().resolve(name + ".jsonl"), lockFile(name))) {
            Files.deleteIfExists(file);
        }
        for (Path receipt : Stream.concat(topicIds().map(id -> receipts(id).resolve(name)), furtherReceipts.stream())
                .toList()) {
            Files.deleteIfExists(receipt);
        }
        results().remove(name);
    }

    /** The receipts of exclusions and notes, by their run. */
    Map<String, List<Path>> receiptsOfAnnotations() {
        return topicIds()
                .map(this::receipts)
                .flatMap(receipts -> Stream.of(
                                requireNonNullElse(receipts.toFile().list(), new String[0]))
                        .filter(name -> name.contains("@"))
                        .map(receipts::resolve))
                .collect(Collectors.groupingBy(
                        receipt -> receipt.getFileName().toString().split("@", -1)[0]));
    }

    public ResultCache results() {
        return new ResultCache(home.resolve("cache"), () -> BuildIdentity.CURRENT, Clock.systemUTC());
    }

    public NoteStore notes() {
        return new NoteStore(home.resolve("notes"));
    }

    public SourceNames sourceNames() {
        return new SourceNames(home.resolve("sources"));
    }

    /** {@code warnings} is told of each note that is asked for and cannot be read. */
    public Annotations annotations(Consumer<Warning> warnings) {
        return new Annotations(this, warnings);
    }

    public ExclusionStore exclusions() {
        return new ExclusionStore(home.resolve("exclusions"));
    }

    /** Whether all of something, such as an archive, reached the topic with this id. A topic that was made anew has another id. */
    public boolean published(String name, String topicId) {
        return Files.exists(receipts(topicId).resolve(name));
    }

    public void markPublished(String name, String topicId) {
        Uncheck.run(() -> PrivateFiles.open(receipts(topicId).resolve(name), StandardOpenOption.WRITE)
                .close());
    }

    private Stream<String> topicIds() {
        return Stream.of(requireNonNullElse(home.resolve("published").toFile().list(), new String[0]));
    }

    Path receipts(String topicId) {
        return home.resolve("published").resolve(topicId);
    }

    private Path lockFile(String run) {
        return writers().resolve(run + ".lock");
    }
}
