package dev.once.console;

import static dev.once.console.Shop.TOKEN;
import static dev.once.console.Shop.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.once.console.web.OperatorServlet;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;

class AccessTest {

    @Test
    void withoutATokenThereIsNoConsole() {
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(OperatorAutoConfiguration.class))
                .withPropertyValues("once.operator.token=")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(OperatorAutoConfiguration.class));
    }

    @Test
    void aShortTokenIsRefusedAndNotShown() {
        assertThatIllegalStateException()
                .isThrownBy(() -> new OperatorServlet("hunter2", "shop", List::of))
                .withMessageContaining("at least 8")
                .withMessageNotContaining("hunter2");
    }

    @Test
    void theApiTakesOnlyTheToken() {
        assertThat(send("GET", "api/status").statusCode()).isEqualTo(401);
        assertThat(send("GET", "api/status", "Authorization", "Bearer " + TOKEN + "x")
                        .statusCode())
                .isEqualTo(401);
        assertThat(send("POST", "api/pause?all=true", "Cookie", signIn()).statusCode())
                .isEqualTo(401);
        assertThat(Shop.api("GET", "pause?all=true").statusCode()).isEqualTo(405);
    }

    @Test
    void theApplicationKeepsItsOwnSecurity() {
        assertThat(send("GET", "../app/orders", "Accept", "application/json").statusCode())
                .isEqualTo(401);
        assertThat(Shop.context.containsBean("defaultSecurityFilterChain")).isTrue();
        assertThat(Shop.context.containsBean("thymeleafViewResolver")).isTrue();
    }

    @Test
    void aPageNeedsASessionThatThisTokenSigned() {
        String cookie = signIn();
        HttpResponse<String> page = send("GET", "audit", "Cookie", cookie);

        assertThat(page.statusCode()).isEqualTo(200);
        assertThat(header(page, "Content-Security-Policy")).startsWith("default-src 'none'");
        assertThat(header(send("GET", "parked.csv"), "Location")).isEqualTo("/shop/once/sign-in?next=parked.csv");
        assertThat(send("GET", "audit", "Cookie", cookie.replace("=", "=9")).statusCode())
                .isEqualTo(303);
        assertThat(send("GET", "sign-in?token=wrong").statusCode()).isEqualTo(403);
    }

    @Test
    void aFormFromElsewhereDoesNothing() {
        String othersToken = send("GET", "audit", "Cookie", signIn())
                .body()
                .replaceAll("(?s).*name=\"csrf\" value=\"([^\"]+).*", "$1");

        assertThat(send("POST", "pause?all=true", "Cookie", signIn()).statusCode())
                .isEqualTo(403);
        assertThat(send("POST", "pause?all=true&csrf=" + othersToken, "Cookie", signIn())
                        .statusCode())
                .isEqualTo(403);
        assertThat(Shop.number("select count(*) from once.consumer where paused"))
                .isZero();
    }

    @Test
    void signingInLeadsToNoOtherSite() {
        HttpResponse<String> answer = send("GET", "sign-in?token=" + TOKEN + "&next=//example.invalid/");

        assertThat(header(answer, "Location")).isEqualTo("/shop/once/");
        assertThat(header(answer, "Set-Cookie"))
                .contains("HttpOnly", "SameSite=Lax", "Path=/shop/once")
                .doesNotContain(TOKEN);
    }

    private static String signIn() {
        return header(send("GET", "sign-in?token=" + TOKEN), "Set-Cookie").replaceFirst(";.*", "");
    }

    private static String header(HttpResponse<String> response, String name) {
        return response.headers().firstValue(name).orElseThrow();
    }
}
