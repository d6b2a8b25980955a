package dev.once.internal.request;

import dev.once.Idempotent;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.autoproxy.AbstractBeanFactoryAwareAdvisingPostProcessor;
import org.springframework.aop.support.ComposablePointcut;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.MethodMatchers;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/**
 * Puts the key's check behind all of a controller's other advice. Method security and the application's own aspects
 * then run before a replay, whatever their order. Only {@code @Transactional} moves further in, to join the request's
 * transaction.
 */
final class IdempotentAdvising extends AbstractBeanFactoryAwareAdvisingPostProcessor {
    private static final long serialVersionUID = 1L;
    private static final Pointcut IDEMPOTENT = new AnnotationMatchingPointcut(null, Idempotent.class, true);

    IdempotentAdvising() {
        advisor = new DefaultPointcutAdvisor(IDEMPOTENT, (MethodInterceptor) IdempotentAdvising::run);
        setProxyTargetClass(true);
    }

    private static @Nullable Object run(MethodInvocation method) throws Throwable {
        Exchange exchange = Passage.currentExchange();
        if (exchange == null) {
            throw new IllegalStateException(("%s is @Idempotent, so it runs only as the handler of an HTTP request that"
                            + " has passed Once's filter and interceptor. Elsewhere, use Ledger.once.")
                    .formatted(method.getMethod()));
        }
        return exchange.run(method);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        Object processed = super.postProcessAfterInitialization(bean, name);
        if (advisor != null && processed instanceof Advised proxy && proxy.indexOf(advisor) > 0) {
            for (Advisor outer : proxy.getAdvisors()) {
                if (outer instanceof PointcutAdvisor matching && outer.getAdvice() instanceof TransactionInterceptor) {
                    moveInside(proxy, matching);
                }
            }
        }
        return processed;
    }

    private static void moveInside(Advised proxy, PointcutAdvisor transactional) {
        Pointcut elsewhere = new ComposablePointcut(transactional.getPointcut())
                .intersection(MethodMatchers.negate(IDEMPOTENT.getMethodMatcher()));
        Pointcut here = new ComposablePointcut(transactional.getPointcut()).intersection(IDEMPOTENT);
        proxy.replaceAdvisor(transactional, new DefaultPointcutAdvisor(elsewhere, transactional.getAdvice()));
        proxy.addAdvisor(new DefaultPointcutAdvisor(here, transactional.getAdvice()));
    }
}
