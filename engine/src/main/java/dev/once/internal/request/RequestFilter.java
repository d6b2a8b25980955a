package dev.once.internal.request;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** Lets the answer of an idempotent request out once its transaction has ended, and never one whose commit failed. */
final class RequestFilter extends OncePerRequestFilter {
    private final Map<Verdict, Counter> counters = new ConcurrentHashMap<>();
    private final Supplier<HandlerExceptionResolver> errorHandlers;
    private final Supplier<MeterRegistry> meters;

    RequestFilter(Supplier<HandlerExceptionResolver> errorHandlers, Supplier<MeterRegistry> meters) {
        this.errorHandlers = errorHandlers;
        this.meters = meters;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Passage passage = new Passage(request, response);
        Passage.CURRENT.set(passage);
        try {
            chain.doFilter(passage.request, passage.response);
            passage.requireConcluded();
        } catch (ServletException | IOException | RuntimeException | Error e) {
            Exchange failed = passage.exchange();
            if (failed != null) {
                count(failed.verdict());
                failed.discard();
                failed.conclude(false);
            }
            throw e;
        } finally {
            Passage.CURRENT.remove();
        }
        Exchange exchange = passage.exchange();
        if (exchange != null) {
            count(exchange.verdict());
            answer(passage, exchange);
        }
    }

    private void answer(Passage passage, Exchange exchange) throws IOException {
        RuntimeException failure = passage.failure();
        if (failure == null) {
            exchange.deliver();
            return;
        }
        // The application answers a failed commit as it would under @Transactional.
        ModelAndView handled =
                errorHandlers.get().resolveException(passage.request, exchange.discard(), passage.handler(), failure);
        if (handled == null || !handled.isEmpty()) {
            throw failure;
        }
    }

    private void count(Verdict verdict) {
        counters.computeIfAbsent(verdict, this::counter).increment();
    }

    private Counter counter(Verdict verdict) {
        return Counter.builder("once.requests")
                .description("Requests to idempotent endpoints")
                .tag("outcome", verdict.name().toLowerCase(Locale.ROOT))
                .register(meters.get());
    }
}
