package dev.pgtremor.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the shell blocks of the manual's walk-through as they stand, for a user whose patch makes the server faster. */
class WalkThroughIT {
    private static final Pattern SHELL_BLOCK = Pattern.compile("(?ms)^```sh\n(.*?)^```$");
    private static final Pattern PART_OF_A_MAIL = Pattern.compile("(?m)^[A-Z][a-z]+:");

    @TempDir
    Path user;

    @Test
    void itsCommandsLeadFromTwoBranchesToTheMailThatItShows() throws IOException {
        assumeTrue(Programs.onPath("git").isPresent(), "git is not installed");
        assumeTrue(Programs.onPath("make").isPresent(), "make is not installed");
        // Under root the server runs as nobody, who must be able to enter.
        Files.setPosixFilePermissions(user, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.createSymbolicLink(Files.createDirectory(user.resolve("pgtremor")).resolve("pgtremor"), Product.LAUNCHER);
        commit("master", StandInTree.SLOW);
        commit("patched", "");
        String page = Files.readString(Path.of("../docs/walk-through.md"));

        String said = shell(
                SHELL_BLOCK.matcher(page).results().map(block -> block.group(1)).collect(joining()));

        String mail = Files.readString(user.resolve("sorting/mail.txt"));
        String shown =
                page.substring(page.indexOf("\nMachine:"), page.indexOf("\nDetails:", page.indexOf("\nMachine:")));
        List<String> parts =
                PART_OF_A_MAIL.matcher(shown).results().map(MatchResult::group).toList();
        assertThat(parts).contains("Method:", "Improvement:");
        assertThat(mail).containsSubsequence(parts).contains("Each transaction takes", "sort.sql");
        assertThat(mail.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(72));
        assertThat(said).contains("Improvement: candidate has");
        assertThat(user.resolve("sorting/sorting.html")).content().contains("\"verdict\":\"improvement\"");
        assertThat(user.resolve("sorting/runs.csv")).content().contains(",sorting,baseline,", ",sorting,candidate,");
    }

    private void commit(String branch, String serverOptions) throws IOException {
        StandInTree.write(user.resolve("postgres"), serverOptions);
        shell("cd postgres; git init -q; git checkout -q -b " + branch
                + "; git add .; git -c user.name=test -c user.email=test@example.org commit -q -m " + branch);
    }

    /** Returns what the script printed. Each of its commands must succeed. */
    private String shell(String script) throws IOException {
        Path log = user.resolve("shell.log");
        ProcessBuilder shell = new ProcessBuilder("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script);
        Map<String, String> environment = shell.environment();
        environment.clear();
        environment.putAll(new Product(user.resolve("home")).environment);
        // Under a git hook, these would name the project's own repository.
        environment.keySet().removeIf(name -> name.startsWith("GIT_"));
        // The launcher would otherwise make its class-data archive again.
        environment.putIfAbsent("XDG_CACHE_HOME", environment.get("HOME") + "/.cache");
        environment.put("HOME", user.toString());
        int status = shell.directory(user.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .onExit()
                .join()
                .exitValue();
        String said = Files.readString(log);
        assertThat(status).as(said).isZero();
        return said;
    }
}
