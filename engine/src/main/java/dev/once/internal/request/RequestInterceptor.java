package dev.once.internal.request;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.Ordered;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Holds back the answer of an idempotent handler, and ends its transaction. It is the last interceptor, so that it
 * commits before JPA's open-in-view closes the session, and the first exception resolver, so that it sees every failure.
 */
final class RequestInterceptor implements HandlerInterceptor, HandlerExceptionResolver, WebMvcConfigurer, Ordered {
    private final Endpoints endpoints;
    private final Attempt.Means means;
    private final int maxBody;

    RequestInterceptor(Endpoints endpoints, Attempt.Means means, int maxBody) {
        this.endpoints = endpoints;
        this.means = means;
        this.maxBody = maxBody;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).order(LOWEST_PRECEDENCE);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        Passage passage = Passage.CURRENT.get();
        if (passage == null || passage.exchange() != null || !(handler instanceof HandlerMethod method)) {
            return true;
        }
        Endpoint endpoint = endpoints.of(method);
        if (endpoint == null) {
            return true;
        } else if (!AopUtils.isAopProxy(method.getBean())) {
            throw new IllegalStateException("@Idempotent on %s: the controller must be a bean.".formatted(method));
        }
        try {
            passage.hold(request, handler, endpoint, means, maxBody);
            return true;
        } catch (Answered tooLarge) {
            tooLarge.answer().writeTo(response);
            return false;
        }
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        Exchange exchange = Passage.currentExchange();
        if (exchange != null) {
            exchange.sawException();
        }
        return failure instanceof Answered ? new ModelAndView() : null;
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception unhandled) {
        Passage passage = Passage.CURRENT.get();
        if (passage != null) {
            passage.conclude(handler, unhandled == null);
        }
    }
}
