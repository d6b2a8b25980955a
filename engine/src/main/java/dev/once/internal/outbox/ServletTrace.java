package dev.once.internal.outbox;

import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** The trace context of the HTTP request on this thread. Loaded only in a service that has a web layer. */
final class ServletTrace {

    private ServletTrace() {}

    static @Nullable TraceContext current() {
        if (RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes attributes) {
            HttpServletRequest request = attributes.getRequest();
            return TraceContext.of(request.getHeader(TraceContext.PARENT), request.getHeader(TraceContext.STATE));
        }
        return null;
    }
}
