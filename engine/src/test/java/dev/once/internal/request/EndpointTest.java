package dev.once.internal.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.once.Idempotent;
import dev.once.stack.Stack;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;
import reactor.core.publisher.Mono;

class EndpointTest {

    @RestController
    static class Asynchronous {
        @Idempotent
        @PostMapping("/future")
        CompletableFuture<String> future() {
            return new CompletableFuture<>();
        }
    }

    static class Mistakes {
        @Idempotent
        ResponseEntity<StreamingResponseBody> streamed() {
            return ResponseEntity.ok().build();
        }

        @Idempotent
        Mono<String> reactive() {
            return Mono.empty();
        }

        @Idempotent
        final void sealed() {}

        @Idempotent(keepFor = "30")
        void noUnit() {}

        @Idempotent(headers = "Set-Cookie")
        void cookie() {}
    }

    @Test
    void anAsynchronousHandlerStopsTheApplicationAtItsStart() {
        assertThatThrownBy(() -> new Instance(Stack.shared().freshDatabase(), List.of(Asynchronous.class)))
                .hasMessageContainingAll("Asynchronous#future", "CompletableFuture is finished on another thread");
    }

    @ParameterizedTest
    @CsvSource({
        "streamed, another thread",
        "reactive, another thread",
        "sealed, cannot intercept",
        "noUnit, with its unit",
        "cookie, never stored"
    })
    void aHandlerThatCannotBeProtectedIsRefused(String name, String why) throws NoSuchMethodException {
        var handler = new HandlerMethod(new Mistakes(), Mistakes.class.getDeclaredMethod(name));
        Idempotent options = handler.getMethodAnnotation(Idempotent.class);

        assertThatThrownBy(() -> Endpoint.of(handler, options, new StandardEnvironment()))
                .hasMessageContainingAll(name, why);
    }

    // Stored ids must still match after an upgrade. The value is that of Python's hashlib for the same bytes.
    @Test
    void theDigestIsPinned() {
        assertThat(new Digest().add("ann").add(7).finish()).hasToString("2b7f7e16-0b1c-930e-8922-4dfdbb701b2d");
    }
}
