package dev.once.shop.producer;

import static dev.once.shop.producer.Shop.producer;
import static dev.once.shop.producer.Shop.producerDatabase;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.once.stack.Chromium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The storefront in Chromium. Screenshots go to {@code target/screenshots}. */
class StorefrontTest {
    private static final Dimension DESKTOP = new Dimension(1280, 1080);
    private static ChromeDriver browser;
    private long ordersBefore;

    @BeforeAll
    static void openBrowser() {
        assumeTrue(Chromium.isThereOrRequired(), Chromium.MISSING);
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Chromium.driver())
                        .build(),
                new ChromeOptions().setBinary(Chromium.program()).addArguments(Chromium.arguments()));
        browser.manage().timeouts().implicitlyWait(Shop.AT_MOST);
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void openShop() {
        browser.manage().window().setSize(DESKTOP);
        browser.get(producer.url() + "/");
        ordersBefore = Shop.count(producerDatabase, "placed_order");
    }

    @Test
    void aDoubleClickGivesOneOrderAndOnePayment() throws IOException {
        browser.manage().logs().get(LogType.BROWSER);
        browser.navigate().refresh();
        assertThat(find("#cart .primary").isEnabled()).isFalse();
        add(1, 1, 3);
        assertThat(find("#total").getText()).isEqualTo("₩57,000");
        screenshot("shop");

        new Actions(browser).doubleClick(find("#cart .primary")).perform();
        WebElement pay = find("#pay .primary");
        screenshot("order");
        new Actions(browser).doubleClick(pay).perform();
        find("[data-stage=paid]");
        screenshot("paid");

        assertOneOrder();
        assertThat(Shop.gateway.charged(orderId())).isEqualTo(57_000);
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
                .filteredOn(entry -> entry.getLevel().equals(Level.SEVERE))
                .extracting(LogEntry::getMessage)
                .isEmpty();
    }

    @Test
    void aPendingFormIsDisabledAndLocked() {
        add(2);

        Object seen = browser.executeScript("""
            const cart = document.querySelector('#cart'), button = cart.querySelector('.primary'), stopped = [];
            addEventListener('submit', event => stopped.push(event.defaultPrevented));
            cart.requestSubmit();
            cart.requestSubmit();
            return [button.disabled, button.textContent, ...stopped];
            """);

        assertThat(seen).isEqualTo(List.of(true, "Placing your order…", false, true));
        find("#order");
        assertOneOrder();
    }

    @Test
    void aReloadAndBackWithResubmitGiveOneOrder() throws IOException {
        add(4);
        String order = placeOrder();

        browser.navigate().refresh();
        assertThat(orderId()).isEqualTo(order);
        browser.navigate().back();
        assertThat(placeOrder()).isEqualTo(order);
        // Back again, this time to a page that the browser fetches anew.
        browser.navigate().back();
        browser.navigate().refresh();
        assertThat(find(".notice").getText()).contains("You have ordered this cart");
        assertThat(placeOrder()).isEqualTo(order);

        browser.navigate().back();
        add(5);
        find("#cart .primary").click();
        assertThat(find("#refusal").getText()).contains("A new order needs a new cart");
        screenshot("refusal");
        assertOneOrder();
    }

    @Test
    void twoTabsOnOneCartGiveOneOrder() {
        String firstTab = browser.getWindowHandle();
        add(6);
        browser.switchTo().newWindow(WindowType.TAB).get(producer.url() + "/");
        add(6);

        String order = placeOrder();
        browser.close();
        browser.switchTo().window(firstTab);

        assertThat(placeOrder()).isEqualTo(order);
        assertOneOrder();
        find("#order > a").click();
        add(6);
        assertThat(placeOrder()).isNotEqualTo(order);
    }

    @Test
    void tenQuickClicksOnALikeSendAtMostTwoRequestsAndEndRight() {
        click(find("#product-2 .like"), 10);
        assertThat(like(2)).isEqualTo("false 0");
        click(find("#product-3 .like"), 11);
        assertThat(like(3)).isEqualTo("true 1");

        Shop.until(() -> likesAtConsumer(3).equals("1") && likesAtConsumer(2).equals("0") && requestsFor(3) > 0);
        assertThat(requestsFor(2)).isLessThanOrEqualTo(2);
        assertThat(requestsFor(3)).isBetween(1L, 2L);
        browser.executeScript("sessionStorage.clear()");
        browser.navigate().refresh();
        assertThat(List.of(like(2), like(3))).containsExactly("false 0", "true 1");
    }

    @Test
    void aLikeIsFreshAfterAReloadThatOvertakesTheConsumer() throws Exception {
        try (var connection = Shop.consumerDatabase.connect();
                var statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("lock table product_like in share mode");
            find("#product-5 .like").click();
            Shop.until(() -> requestsFor(5) == 1);
            browser.navigate().refresh();

            assertThat(likesAtConsumer(5)).isEqualTo("0");
            assertThat(like(5)).isEqualTo("true 1");
        }
    }

    @Test
    void aLikeThatFailsIsRolledBack() throws IOException {
        browser.manage().window().setSize(new Dimension(500, 900));
        browser.executeCdpCommand("Network.enable", Map.of());
        browser.executeCdpCommand("Network.setBlockedURLs", Map.of("urls", List.of("*/likes/*")));
        try {
            assertThat(browser.executeScript(
                            "arguments[0].click(); return arguments[0].ariaPressed", find("#product-1 .like")))
                    .isEqualTo("true");

            assertThat(find("#toast:not([hidden])").getText()).contains("not saved");
            assertThat(like(1)).isEqualTo("false 0");
            screenshot("phone");
        } finally {
            browser.executeCdpCommand("Network.setBlockedURLs", Map.of("urls", List.of()));
        }
    }

    @Test
    void readsWriteNothingAndShowTextAsText() {
        long keys = Shop.count(producerDatabase, "once.idempotency_key");

        browser.get(producer.url() + "/orders/%3Cb%3Ebold");

        assertThat(find("#refusal").getText()).contains("There is no order <b>bold.");
        assertThat(producer.get("/").header("Content-Security-Policy")).startsWith("default-src 'none'");
        assertThat(Shop.count(producerDatabase, "once.idempotency_key")).isEqualTo(keys);
        assertThat(Shop.count(producerDatabase, "placed_order")).isEqualTo(ordersBefore);
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static void add(int... products) {
        for (int product : products) {
            find("#product-" + product + " [data-step='1']").click();
        }
    }

    private static void click(WebElement button, int times) {
        Actions clicks = new Actions(browser, Duration.ZERO).moveToElement(button);
        for (int i = 0; i < times; i++) {
            clicks.click();
        }
        clicks.perform();
    }

    private static String placeOrder() {
        find("#cart .primary").click();
        return orderId();
    }

    private static String orderId() {
        find("#order");
        return browser.getCurrentUrl().substring(browser.getCurrentUrl().lastIndexOf('/') + 1);
    }

    private void assertOneOrder() {
        assertThat(Shop.count(producerDatabase, "placed_order")).isEqualTo(ordersBefore + 1);
    }

    private static String like(int product) {
        WebElement button = find("#product-" + product + " .like");
        return button.getDomAttribute("aria-pressed") + " " + button.getText();
    }

    private static String likesAtConsumer(int product) {
        return Shop.consumer.get("/api/v1/products/" + product).text("likes");
    }

    private static long requestsFor(int product) {
        return (Long) browser.executeScript(
                "return performance.getEntriesByType('resource').filter(r => r.name.includes(arguments[0])).length",
                "/products/" + product + "/likes/");
    }

    private static void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
    }
}
