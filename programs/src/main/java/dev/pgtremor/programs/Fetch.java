package dev.pgtremor.programs;

import java.nio.file.Path;

/** For the project's scripts: unpacks a Debian package with the libraries that it lacks, and prints where. */
public final class Fetch {
    private Fetch() {}

    /** Takes the cache folder and the package's name. */
    public static void main(String[] arguments) {
        String name = arguments[1];
        System.out.println(new ToolCache(Path.of(arguments[0]), System.err::println)
                .unpacked(name, dependency -> dependency.startsWith("lib"), "Install " + name + "."));
    }
}
