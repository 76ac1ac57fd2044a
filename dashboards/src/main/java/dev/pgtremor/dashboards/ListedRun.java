package dev.pgtremor.dashboards;

import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.Note;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.runs.RunReport;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the topics and the archive say of one run. Where both have a result, the archive's holds. */
final class ListedRun {
    private final Set<String> episodes = new HashSet<>();
    private @Nullable RunResult result;
    private @Nullable Exclusion exclusion;
    private @Nullable Note note;
    private @Nullable String file;
    private int archivedFindings;
    private boolean archived;
    private boolean published;

    void accept(Snapshot snapshot) {
        if (snapshot instanceof RunResult run) {
            published = true;
            result = archived ? result : Board.newer(result, run);
        } else if (snapshot instanceof Exclusion latest) {
            exclusion = Board.newer(exclusion, latest);
        } else if (snapshot instanceof Note latest) {
            note = Board.newer(note, latest);
        } else if (snapshot instanceof Finding finding && !archived) {
            if (finding.partOf() == null) {
                episodes.add(finding.id());
            } else {
                episodes.remove(finding.id());
            }
        }
    }

    void store(RunReport report, @Nullable String importedFrom) {
        archived = true;
        result = report.result();
        archivedFindings = report.withoutParts().size();
        file = importedFrom;
        episodes.clear();
    }

    void removeArchive() {
        archived = false;
        result = null;
    }

    /** A deletion on the topics leaves an archived result alone, because the run may have been imported again since. */
    void forgetPublished() {
        published = false;
        result = archived ? result : null;
        exclusion = null;
        note = null;
        episodes.clear();
    }

    /** Null if the run was deleted, or its result has not come yet. */
    @Nullable
    RunResult result() {
        return result;
    }

    boolean onlyArchived() {
        return archived && !published;
    }

    boolean excluded() {
        return exclusion != null && exclusion.excluded();
    }

    Overview.@Nullable Row row() {
        return result == null
                ? null
                : Overview.Row.of(result, excluded(), archived ? archivedFindings : episodes.size())
                        .annotated(file, note == null || note.text().isEmpty() ? null : note.text());
    }
}
