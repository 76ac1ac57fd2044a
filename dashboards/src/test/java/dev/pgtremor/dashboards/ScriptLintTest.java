package dev.pgtremor.dashboards;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.javascript.jscomp.CheckLevel;
import com.google.javascript.jscomp.CommandLineRunner;
import com.google.javascript.jscomp.Compiler;
import com.google.javascript.jscomp.CompilerOptions;
import com.google.javascript.jscomp.DiagnosticGroups;
import com.google.javascript.jscomp.SourceFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The linter for the front end's scripts. Closure's is on Maven Central, so the build needs no Node.js. */
class ScriptLintTest {
    @Test
    void theScriptsAreClean() throws IOException {
        assertThat(problems(FrontEnd.SCRIPTS.stream()
                        .map(name -> SourceFile.fromCode(name, FrontEnd.resource(name)))
                        .toList()))
                .isEmpty();
    }

    @Test
    void noScriptTurnsTextIntoMarkupOrCode() {
        assertThat(FrontEnd.SCRIPTS)
                .map(FrontEnd::resource)
                .noneMatch(Pattern.compile("[iI]nnerHTML|outerHTML|insertAdjacentHTML|document\\.write|\\beval\\(")
                        .asPredicate());
    }

    @Test
    void aMisspeltNameWouldBeFound() throws IOException {
        assertThat(problems(List.of(SourceFile.fromCode("slip.js", "documnet.title = 'x';"))))
                .singleElement()
                .asString()
                .contains("documnet");
    }

    private static List<String> problems(List<SourceFile> scripts) throws IOException {
        CompilerOptions options = new CompilerOptions();
        options.setChecksOnly(true);
        options.setCheckSymbols(true);
        options.setCheckSuspiciousCode(true);
        Stream.of(
                        DiagnosticGroups.UNDEFINED_VARIABLES,
                        DiagnosticGroups.CHECK_VARIABLES,
                        DiagnosticGroups.CONST,
                        DiagnosticGroups.CHECK_USELESS_CODE,
                        DiagnosticGroups.CHECK_REGEXP)
                .forEach(group -> options.setWarningLevel(group, CheckLevel.ERROR));
        List<SourceFile> globals =
                new ArrayList<>(CommandLineRunner.getBuiltinExterns(CompilerOptions.Environment.BROWSER));
        globals.add(SourceFile.fromCode(
                "globals.js",
                Stream.of(
                                "uPlot d3 preact history devicePixelRatio getComputedStyle getSelection addEventListener matchMedia scrollTo"
                                        .split(" "))
                        .map(name -> "/** @suppress {duplicate} */ var " + name + ";")
                        .collect(joining("\n"))));
        Compiler compiler = new Compiler(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        compiler.compile(globals, scripts, options);
        return Stream.concat(compiler.getErrors().stream(), compiler.getWarnings().stream())
                .map(Object::toString)
                .toList();
    }
}
