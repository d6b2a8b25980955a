package dev.once.console;

import static dev.once.console.Shop.broken;
import static dev.once.console.Shop.erp;
import static dev.once.console.Shop.order;
import static dev.once.console.Shop.settle;
import static dev.once.console.Shop.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.once.stack.Chromium;
import dev.once.stack.sandbox.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The console in Chromium. Screenshots go to {@code target/screenshots}. */
class PagesTest {
    private static ChromeDriver browser;

    @BeforeAll
    static void openBrowser() {
        assumeTrue(Chromium.isThereOrRequired(), Chromium.MISSING);
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Chromium.driver())
                        .build(),
                new ChromeOptions().setBinary(Chromium.program()).addArguments(Chromium.arguments()));
        browser.manage().timeouts().implicitlyWait(Shop.AT_MOST);
        resize(1280);
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void signIn() {
        open("sign-in?token=" + Shop.TOKEN);
    }

    @AfterEach
    void tidy() {
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
                .extracting(LogEntry::getMessage)
                .isEmpty();
        Shop.tidy();
    }

    @Test
    void anOperatorSignsInAndPausesByKeyboardAlone() throws IOException {
        find("header button").click();
        find(".door");
        open("jobs");
        look("sign-in");

        find("[name=name]").sendKeys("night shift", Keys.TAB, Shop.TOKEN, Keys.ENTER);
        find("#replay");
        open("");
        for (int i = 0;
                i < 30
                        && !"Pause orders"
                                .equals(browser.switchTo().activeElement().getAccessibleName());
                i++) {
            new Actions(browser).sendKeys(Keys.TAB).perform();
        }
        new Actions(browser).sendKeys(Keys.ENTER).perform();

        find(".is-paused");
        assertThat(find(".notice").getText()).contains("once resume --consumer orders");
        look("overview");
        find("[aria-label='Resume orders']").sendKeys(Keys.ENTER);
        find("[aria-label='Pause orders']");
        open("audit");
        assertThat(find("tbody").getText()).contains("once pause --consumer orders", "night shift");
        look("audit");
    }

    @Test
    void aCauseIsRedrivenBehindAPreview() throws IOException {
        broken.add("teapot");
        order("p-1", "p-1", "teapot");
        order("p-2", "p-2", "teapot");
        order("p-3", "p-2", "cup");
        Shop.publish("orders", "p-4", "{\"eventId\": \"p-4\", \"type\": \"order.placed\"");
        settle();
        broken.clear();
        open("parked");
        look("parked");

        find("[name=reason]").sendKeys("failed");
        find(".filters button").click();
        browser.findElement(By.linkText("Clear"));
        assertThat(browser.getCurrentUrl()).contains("reason=failed");
        find("#causes").findElement(By.linkText("Redrive")).click();
        assertThat(find(".summary").getText()).startsWith("3 to attempt");
        assertThat(Shop.effects("p-2")).isEmpty();
        look("preview");
        find("#confirm").click();

        find("#status.is-done");
        assertThat(find(".summary").getText()).startsWith("3 applied");
        assertThat(Shop.effects("p-2")).containsExactly("p-2", "p-3");
        look("job");
    }

    @Test
    void aConflictShowsBothSidesAsTextAndCanOnlyBeDiscarded() throws IOException {
        String id = "<img src=x onerror=alert(1)>\"'";
        order(id, "<b>key", "<script>first()</script>");
        order(id, "<b>key", "</pre><h1>second");
        settle();
        open("parked");
        assertThat(texts("#causes .button")).containsExactly("Discard");

        browser.findElement(By.linkText(id)).click();

        assertThat(texts(".timeline pre"))
                .satisfiesExactly(
                        first -> assertThat(first).contains("<script>first()</script>"),
                        second -> assertThat(second).contains("</pre><h1>second"));
        assertThat(browser.executeScript("return document.querySelectorAll('main :is(img, script, b)').length"))
                .isEqualTo(0L);
        look("trace");
        browser.findElement(By.linkText("Discard")).click();
        find("#confirm").click();
        find("#status.is-done");
        assertThat(Shop.number("select count(*) from once.parked_event")).isZero();
    }

    @Test
    void anUnknownDeliveryIsMarkedDelivered() throws IOException {
        erp.faults(Faults.seeded(1).losingAnswers(1));
        order("d-1", "d-1", "invoice");
        until(() -> Shop.get("deliveries?status=unknown").path("total").asLong() == 1);
        erp.faults(Faults.NONE);
        open("deliveries");
        assertThat(texts("#causes .button")).containsExactly("Resend", "Mark delivered", "Discard");
        look("deliveries");

        browser.findElement(By.linkText("Mark delivered")).click();
        find("#confirm").click();
        find("#status.is-done");

        open("trace?id=d-1");
        assertThat(texts(".timeline .badge")).containsExactly("applied", "queued", "delivered");
    }

    @Test
    void aProjectionIsRebuiltAfterItsDifferenceWasShown() throws IOException {
        Shop.like("l-1", "lamp");
        Shop.like("l-2", "lamp");
        settle();
        Shop.jdbc.update("update liked set likes = 99");
        open("jobs");
        look("jobs");

        find("#rebuild").click();
        assertThat(texts("figure pre")).containsExactly("(lamp,99)", "(lamp,2)");
        look("rebuild");
        find("#confirm").click();
        find("#status.is-done");

        assertThat(Shop.number("select likes from liked")).isEqualTo(2);
        open("jobs");
        find("#replay").click();
        assertThat(find(".summary").getText()).startsWith("0 to attempt");
    }

    private static void open(String page) {
        browser.get(Shop.URL + page);
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static List<String> texts(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .map(element -> element.getText().strip())
                .toList();
    }

    /** At the width of a phone and of a desktop, neither of which may need scrolling sideways. */
    private static void look(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        for (int width : new int[] {360, 1280}) {
            resize(width);
            Files.write(folder.resolve(name + "-" + width + ".png"), browser.getScreenshotAs(OutputType.BYTES));
            assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
                    .as(name)
                    .isLessThanOrEqualTo(width);
        }
    }

    private static void resize(int width) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    }
}
