package dev.once.shop.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Positive;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.http.converter.autoconfigure.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.web.server.servlet.context.ServletWebServerApplicationContext;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

class ShopServiceTest {
    private static final String JSON = "Content-Type: application/json";
    private static ServletWebServerApplicationContext keyless;
    private static ServletWebServerApplicationContext keyed;

    @RestController
    @ImportAutoConfiguration({
        ShopServiceAutoConfiguration.class,
        TomcatServletWebServerAutoConfiguration.class,
        DispatcherServletAutoConfiguration.class,
        WebMvcAutoConfiguration.class,
        JacksonAutoConfiguration.class,
        HttpMessageConvertersAutoConfiguration.class,
        KafkaAutoConfiguration.class
    })
    static class Service {
        record Line(@Positive long quantity) {}

        record Cart(List<@Valid Line> lines) {}

        @GetMapping({"/api/caller", "/once/caller"})
        String caller(Principal caller) {
            return "caller=" + (caller == null ? "nobody" : caller.getName());
        }

        @GetMapping("/api/share/{people}")
        long share(@PathVariable long people) {
            return 10 / people;
        }

        @PostMapping("/api/cart")
        Cart cart(@Valid @RequestBody Cart cart) {
            return cart;
        }

        @PostMapping("/api/form")
        int form(@RequestParam String text) {
            return text.length();
        }
    }

    @BeforeAll
    static void startServices() {
        keyless = start();
        keyed = start("--server.address=127.0.0.1", "--shop.api-keys.web=w-key", "--shop.api-keys.batch=b-key");
    }

    @AfterAll
    static void stopServices() {
        keyless.close();
        keyed.close();
    }

    @Test
    void aKeyNamesItsClient() throws IOException {
        assertThat(send(keyed, "GET /api/caller", "", "Authorization: Bearer w-key"))
                .contains("caller=web");
        assertThat(send(keyed, "GET /api/caller", "", "Authorization: bearer b-key"))
                .contains("caller=batch");
    }

    @Test
    void onlyTheOpenPathsAnswerWithoutAKey() throws IOException {
        assertThat(send(keyed, "GET /once/caller", "")).contains("caller=nobody");
        assertProblem(send(keyed, "GET /api/caller", ""), 401, "WWW-Authenticate: Bearer");
        assertProblem(send(keyed, "GET /api/caller", "", "Authorization: Bearer w-ke"), 401, "unknown");
        assertProblem(send(keyed, "GET /once/../api/caller", ""), 401, "API key");
        assertProblem(send(keyed, "GET /api/../once/caller", ""), 401, "API key");
    }

    @Test
    void keysComeFromEitherSpellingOfTheVariable() {
        var environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        Map<String, Object> variables = Map.of("SHOP_APIKEYS_WEB", "one", "SHOP_API_KEYS_BATCH", "two");
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));

        assertThat(ApiKeys.from(environment).clientOf("one")).isEqualTo("web");
        assertThat(ApiKeys.from(environment).clientOf("two")).isEqualTo("batch");
    }

    @Test
    void anEmptyOrSharedKeyIsRefused() {
        assertThatThrownBy(() -> new ApiKeys(Map.of("web", ""))).hasMessageContaining("shop.api-keys.web is empty");
        assertThatThrownBy(() -> new ApiKeys(Map.of("a", "key", "b", "key"))).hasMessageContaining("the same key");
    }

    @Test
    void withoutKeysTheServiceListensOnLoopbackOnly() {
        var connector = ((TomcatWebServer) keyless.getWebServer()).getTomcat().getConnector();
        assertThat(connector.getProperty("address")).isEqualTo(InetAddress.getLoopbackAddress());
        assertThatThrownBy(() -> start("--server.address=0.0.0.0")).hasStackTraceContaining("Set shop.api-keys.CLIENT");
    }

    @Test
    void withoutKeysAnotherSiteIsRefused() throws IOException {
        String cart = "{\"lines\":[]}";
        assertProblem(send(keyless, "GET /api/caller", "", "Host: localhost.shop.example"), 403, "only as localhost");
        assertProblem(send(keyless, "POST /api/cart", cart, JSON, "Sec-Fetch-Site: same-site"), 403, "another origin");
        assertProblem(send(keyless, "POST /api/cart", cart, JSON, "Origin: null"), 403, "another origin");
        assertThat(send(keyless, "POST /api/cart", cart, JSON, "Origin: http://localhost"))
                .startsWith("HTTP/1.1 200");
        assertThat(send(keyless, "GET /api/caller", "", "Sec-Fetch-Site: cross-site"))
                .contains("caller=local");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            GET /nowhere     ;                                         ; 404; nowhere
            GET /api/cart    ;                                         ; 405; GET
            GET /api/%zz     ;                                         ; 400; Bad Request
            GET /api/a|b     ;                                         ; 400; Bad Request
            GET /api/share/x ;                                         ; 400; people must be a whole number
            GET /api/share/0 ;                                         ; 500; log says why
            POST /api/cart   ;                                         ; 400; needs a JSON body
            POST /api/cart   ; {"lines":                               ; 400; not valid JSON
            POST /api/cart   ; {"lines":[],"lines":[]}                 ; 400; Duplicate
            POST /api/cart   ; {"lines":[{"quantity":0}]}              ; 400; lines[0].quantity must be greater than 0
            POST /api/cart   ; {"lines":[{"quantity":null}]}           ; 400; lines[0].quantity is missing or null
            POST /api/cart   ; {"lines":[{"quantity":10.9}]}           ; 400; lines[0].quantity must be a whole number
            POST /api/cart   ; {"lines":7}                             ; 400; lines must be an array
            POST /api/cart   ; {"lines":[{"quantity":9223372036854775808}]} ; 400; does not fit in 64 bits
            """)
    void everyErrorIsAProblemThatNamesItsCause(String line, String body, int status, String cause) throws IOException {
        assertProblem(send(keyless, line, body == null ? "" : body, JSON, "Accept: text/html"), status, cause);
    }

    @Test
    void aBodyMayHaveOneMebibyteAndNoMore() throws IOException {
        String full = "{\"lines\":[]" + " ".repeat(1024 * 1024 - 12) + "}";
        String chunked = "Transfer-Encoding: chunked";
        assertThat(send(keyless, "POST /api/cart", full, JSON)).startsWith("HTTP/1.1 200");
        assertThat(send(keyless, "POST /api/cart", full, JSON, chunked)).startsWith("HTTP/1.1 200");
        assertProblem(send(keyless, "POST /api/cart", " " + full, JSON), 413, "1 MiB");
        assertProblem(send(keyless, "POST /api/cart", " " + full, JSON, chunked), 413, "1 MiB");
        String form = "Content-Type: application/x-www-form-urlencoded";
        assertProblem(send(keyless, "POST /api/form", "text=" + full, form, chunked), 413, "too big");
    }

    private static void assertProblem(String response, int status, String text) {
        assertThat(response)
                .startsWith("HTTP/1.1 " + status)
                .contains("Content-Type: application/problem+json", "\"status\":" + status, text);
    }

    private static ServletWebServerApplicationContext start(String... arguments) {
        return (ServletWebServerApplicationContext) new SpringApplicationBuilder(Service.class)
                .initializers(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource(
                                "test", Map.of("server.port", 0, "shop.topics", ""))))
                .run(arguments);
    }

    // A socket, since an HTTP client would refuse to send half of these.
    private static String send(ServletWebServerApplicationContext service, String line, String body, String... headers)
            throws IOException {
        String head = String.join("\r\n", headers) + (headers.length == 0 ? "" : "\r\n");
        head += head.contains("Host:") ? "" : "Host: localhost\r\n";
        String rest = head.contains("chunked")
                ? "\r\n%x\r\n%s\r\n0\r\n\r\n".formatted(body.length(), body)
                : "Content-Length: %d\r\n\r\n%s".formatted(body.length(), body);
        try (var socket = new Socket(
                InetAddress.getLoopbackAddress(), service.getWebServer().getPort())) {
            socket.getOutputStream().write((line + " HTTP/1.1\r\nConnection: close\r\n" + head + rest).getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
