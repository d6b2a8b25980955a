package dev.once.internal.request;

import dev.once.Idempotent;
import dev.once.internal.json.JsonScanner;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.PropertyResolver;
import org.springframework.http.HttpEntity;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.WebAsyncTask;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** An {@link Idempotent} method's options, checked. Header names are in lower case. */
record Endpoint(
        Duration keepFor,
        boolean replays,
        Set<String> replayedHeaders,
        Set<String> ignoredParameters,
        List<List<String>> ignoredFields,
        JsonScanner scanner) {

    private static final List<String> USUAL_HEADERS = List.of(
            "location",
            "link",
            "etag",
            "last-modified",
            "content-location",
            "content-language",
            "content-encoding",
            "content-disposition");
    static final Set<String> SECRET_HEADERS = Set.of("set-cookie", "set-cookie2", "authorization");
    private static final List<Class<?>> ASYNCHRONOUS = List.of(
            Callable.class,
            Future.class,
            CompletionStage.class,
            DeferredResult.class,
            WebAsyncTask.class,
            ResponseBodyEmitter.class,
            StreamingResponseBody.class);

    static Endpoint of(HandlerMethod handler, Idempotent options, PropertyResolver properties) {
        try {
            requireInterceptable(handler);
            // Spring Security gives each rendering of a form another CSRF token.
            Set<String> ignored = Stream.concat(Arrays.stream(options.ignore()), Stream.of(KeyText.FIELD, "_csrf"))
                    .collect(Collectors.toUnmodifiableSet());
            List<List<String>> paths =
                    ignored.stream().map(name -> List.of(name.split("\\.", -1))).toList();
            return new Endpoint(
                    lifetime(properties.resolveRequiredPlaceholders(options.keepFor())),
                    options.replay(),
                    replayedHeaders(options.headers()),
                    ignored,
                    paths,
                    new JsonScanner(paths.stream().flatMap(List::stream).collect(Collectors.toSet())));
        } catch (IllegalArgumentException e) {
            throw new IllegalStateException("@Idempotent on %s: %s".formatted(handler, e.getMessage()), e);
        }
    }

    private static void requireInterceptable(HandlerMethod handler) {
        if ((handler.getMethod().getModifiers() & (Modifier.PRIVATE | Modifier.FINAL | Modifier.STATIC)) != 0) {
            throw new IllegalArgumentException("Spring cannot intercept a private, final or static method.");
        }
        ResolvableType type = ResolvableType.forMethodParameter(handler.getReturnType());
        Class<?> result = HttpEntity.class.isAssignableFrom(type.toClass())
                ? type.as(HttpEntity.class).getGeneric().toClass()
                : type.toClass();
        if (ASYNCHRONOUS.stream().anyMatch(async -> async.isAssignableFrom(result))
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(result) != null) {
            throw new IllegalArgumentException(
                    "a %s is finished on another thread, outside the transaction. Return the answer itself."
                            .formatted(result.getSimpleName()));
        }
    }

    private static Duration lifetime(String text) {
        // Boot would read a bare number as milliseconds, and the key would be gone before the first retry.
        if (text.matches("[-+]?\\d+") || DurationStyle.detectAndParse(text).toMillis() <= 0) {
            throw new IllegalArgumentException(
                    "keepFor must be a positive time with its unit, such as 30d, not " + text);
        }
        return DurationStyle.detectAndParse(text);
    }

    private static Set<String> replayedHeaders(String[] more) {
        Set<String> names = Stream.concat(USUAL_HEADERS.stream(), Arrays.stream(more))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
        if (names.stream().anyMatch(SECRET_HEADERS::contains)) {
            throw new IllegalArgumentException("cookies and credentials are never stored. Take them out of headers.");
        }
        return names;
    }
}
