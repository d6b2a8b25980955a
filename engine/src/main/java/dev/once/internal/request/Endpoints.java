package dev.once.internal.request;

import dev.once.Idempotent;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.env.PropertyResolver;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;

/** The application's {@link Idempotent} handlers. One that cannot be protected stops the application at its start. */
final class Endpoints implements SmartInitializingSingleton {
    private final Map<Method, Endpoint> byMethod = new ConcurrentHashMap<>();
    private final ObjectProvider<RequestMappingInfoHandlerMapping> mappings;
    private final PropertyResolver properties;

    Endpoints(ObjectProvider<RequestMappingInfoHandlerMapping> mappings, PropertyResolver properties) {
        this.mappings = mappings;
        this.properties = properties;
    }

    @Override
    public void afterSingletonsInstantiated() {
        mappings.forEach(mapping -> mapping.getHandlerMethods().values().forEach(this::of));
    }

    boolean isEmpty() {
        return byMethod.isEmpty();
    }

    @Nullable
    Endpoint of(HandlerMethod handler) {
        Idempotent options = handler.getMethodAnnotation(Idempotent.class);
        return options == null
                ? null
                : byMethod.computeIfAbsent(handler.getMethod(), method -> Endpoint.of(handler, options, properties));
    }
}
