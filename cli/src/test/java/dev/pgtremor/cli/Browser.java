package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium, which can reach nothing but loopback. Its screenshots go to target/screenshots. */
final class Browser implements AutoCloseable {
    /** A label that would run a script, set {@code x} or load an image, if a page took it for markup. */
    static final String HOSTILE = "<script>x=1</script> <img src=//e.example onerror=x=1> \"a\" 'b' \\ & %";

    private final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.onPath("chromium").orElseThrow().toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--hide-scrollbars",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                Programs.onPath("chromedriver").orElseThrow().toFile())
                        .build(),
                options);
    }

    /** Opens a page on a wide, light screen, and forgets the errors of the page before. */
    void open(String url) {
        leave();
        errors();
        screen(1100, "light");
        driver.get(url);
    }

    void screen(int width, String scheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 1000, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    Object script(String code) {
        return driver.executeScript(code);
    }

    void awaitText(String pattern) {
        Product.eventually().untilAsserted(() -> assertThat(text()).containsPattern(pattern));
    }

    String text() {
        return (String) script("return document.body.innerText");
    }

    void follow(String linkStart) {
        script("document.querySelector('main a[href^=\"" + linkStart + "\"]').click()");
    }

    /** Errors of scripts, and whatever the page's own policy refused to load. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("/events"))
                .toList();
    }

    void screenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
    }

    /** Leaves the page, which would otherwise go on drawing or reconnecting beside other tests. */
    void leave() {
        driver.get("about:blank");
    }

    @Override
    public void close() {
        driver.quit();
    }
}
