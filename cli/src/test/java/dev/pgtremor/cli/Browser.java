package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium, which can reach nothing but loopback. Its screenshots go to target/screenshots. */
final class Browser implements AutoCloseable {
    /** A label that would run a script, set {@code x} or load an image, if a page took it for markup. */
    static final String HOSTILE = "<script>x=1</script> <img src=//e.example onerror=x=1> \"a\" 'b' \\ & %";

    /** Lower it with -Dbrowser.patience=SECONDS while working on the page. */
    private static final Duration PATIENCE =
            Duration.ofSeconds(Long.getLong("browser.patience", Product.PATIENCE.toSeconds()));

    /** Lists what reaches beyond the screen or its card, and each word that is broken over two lines. */
    private static final String MISFITS = """
            const misfits = [document.documentElement, ...document.querySelectorAll('.card, .chart')]
                .filter(box => box.scrollWidth > box.clientWidth)
                .map(box => 'spills: ' + box.innerText.slice(0, 40));
            const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
            const range = document.createRange();
            while (texts.nextNode()) {
              for (const word of texts.currentNode.data.matchAll(/[\\p{L}\\p{N}]{2,}/gu)) {
                range.setStart(texts.currentNode, word.index);
                range.setEnd(texts.currentNode, word.index + word[0].length);
                const lines = new Set([...range.getClientRects()].map(rect => Math.round(rect.top)));
                if (lines.size > 1 && !texts.currentNode.parentElement.closest('.flame')) misfits.push('broken: ' + word[0]);
              }
            }
            return misfits""";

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
        eventually().untilAsserted(() -> assertThat(text()).containsPattern(pattern));
    }

    void awaitValue(String expression, Object expected) {
        eventually()
                .untilAsserted(() -> assertThat(script("return " + expression))
                        .as(expression)
                        .isEqualTo(expected));
    }

    /** Leaves the screen 360 px wide. */
    void assertFitsAPhone(String screenshot, String scheme) throws IOException {
        screen(360, scheme);
        awaitValue("[...document.querySelectorAll('canvas')].every(canvas => canvas.width < 360)", true);
        screenshot(screenshot);
        assertThat(script(MISFITS)).isEqualTo(List.of());
    }

    /** An empty name gives the machine's own zone back. */
    void zone(String name) {
        driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", name));
    }

    String address() {
        return driver.getCurrentUrl();
    }

    void reload() {
        driver.navigate().refresh();
    }

    void click(String selector) {
        driver.findElement(By.cssSelector(selector)).click();
    }

    /** Types over what the field holds. */
    void type(String selector, String text) {
        driver.findElement(By.cssSelector(selector)).sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
    }

    void choose(String menu, String value) {
        click("select[aria-label='" + menu + "'] option[value='" + value + "']");
    }

    /** Here and below, a place is a share of the element's width. */
    void hover(String selector, double place) {
        mouse("mouseMoved", point(selector, place), 0);
    }

    void drag(String selector, double from, double to) {
        mouse("mousePressed", point(selector, from), 1);
        mouse("mouseMoved", point(selector, to), 1);
        mouse("mouseReleased", point(selector, to), 0);
    }

    /** Moves one finger for each place. */
    void touch(String selector, List<Double> from, List<Double> to) {
        for (int step = 0; step <= 3; step++) {
            List<Map<String, Object>> fingers = new ArrayList<>();
            for (int i = 0; i < from.size(); i++) {
                fingers.add(point(selector, from.get(i) + (to.get(i) - from.get(i)) * step / 3));
                fingers.get(i).put("id", i);
            }
            driver.executeCdpCommand(
                    "Input.dispatchTouchEvent",
                    Map.of("type", step == 0 ? "touchStart" : "touchMove", "touchPoints", fingers));
        }
        driver.executeCdpCommand("Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
    }

    /** Opens each address in a tab of its own, and waits for the text there. All stay open until the last has loaded. */
    List<String> titlesInTabs(List<String> urls, String pattern) {
        String first = driver.getWindowHandle();
        List<String> titles = new ArrayList<>();
        try {
            for (String url : urls) {
                driver.switchTo().newWindow(WindowType.TAB).get(url);
                awaitText(pattern);
                titles.add(driver.getTitle());
            }
        } finally {
            driver.getWindowHandles().stream()
                    .filter(tab -> !tab.equals(first))
                    .forEach(tab -> driver.switchTo().window(tab).close());
            driver.switchTo().window(first);
        }
        return titles;
    }

    String text() {
        return (String) script("return document.body.innerText");
    }

    void follow(String linkStart) {
        String link = "document.querySelector('main a[href^=\"" + linkStart + "\"]')";
        awaitValue(link + " !== null", true);
        script(link + ".click()");
    }

    /** Errors of scripts, and whatever the page's own policy refused to load. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("/events"))
                .toList();
    }

    /** Of the whole page, or of the top of a very long one. */
    void screenshot(String name) throws IOException {
        Object clip = script(
                "return {x: 0, y: 0, width: innerWidth, height: Math.min(2400, document.body.offsetHeight), scale: 1}");
        Map<String, Object> shot =
                driver.executeCdpCommand("Page.captureScreenshot", Map.of("clip", clip, "captureBeyondViewport", true));
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                Base64.getDecoder().decode((String) shot.get("data")));
    }

    /** Leaves the page, which would otherwise go on drawing or reconnecting beside other tests. */
    void leave() {
        driver.get("about:blank");
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static ConditionFactory eventually() {
        return Product.eventually().pollInterval(Duration.ofMillis(40)).atMost(PATIENCE);
    }

    private Map<String, Object> point(String selector, double place) {
        Rectangle box = driver.findElement(By.cssSelector(selector)).getRect();
        double top = box.y - ((Number) script("return scrollY")).doubleValue();
        return new HashMap<>(Map.of("x", box.x + place * box.width, "y", top + 0.8 * box.height));
    }

    private void mouse(String type, Map<String, Object> point, int buttons) {
        boolean hovering = type.equals("mouseMoved") && buttons == 0;
        point.putAll(Map.of("type", type, "button", hovering ? "none" : "left", "buttons", buttons, "clickCount", 1));
        driver.executeCdpCommand("Input.dispatchMouseEvent", point);
    }
}
