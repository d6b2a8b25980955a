package dev.once.internal.request;

import dev.once.internal.database.Failures;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The way of one idempotent request through Spring MVC: {@link #run} at the controller's method, {@link #conclude} once
 * the answer is rendered, and {@link #deliver} to the client.
 */
final class Exchange {
    private static final Logger log = LoggerFactory.getLogger(Exchange.class);

    // These speak of the request's form, its credentials or its timing. They are no decision of the business.
    private static final Set<Integer> INVALID = Set.of(400, 401, 403, 405, 406, 407, 408, 411, 413, 414, 415, 425, 429);

    private enum Stage {
        NOT_RUN,
        RUNNING,
        RETURNED,
        THREW,
        BROKEN
    }

    private final Attempt.Means means;
    private final Endpoint endpoint;
    private final HttpServletRequest request;
    private final byte[] body;
    private final HeldResponse response;

    private Stage stage = Stage.NOT_RUN;
    private Verdict verdict = Verdict.UNSTORED;
    private @Nullable Attempt attempt;
    private @Nullable Resource resource;
    private @Nullable Answer substitute;

    Exchange(Attempt.Means means, Endpoint endpoint, HttpServletRequest request, byte[] body, HeldResponse response) {
        this.means = means;
        this.endpoint = endpoint;
        this.request = request;
        this.body = body;
        this.response = response;
    }

    /** Runs the controller's method under the key. If it returns, its transaction stays open for the answer. */
    @Nullable
    Object run(MethodInvocation method) throws Throwable {
        if (stage == Stage.RUNNING) {
            // One idempotent method calls another, as part of the same request.
            return method.proceed();
        }
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException("An @Idempotent request begins its own transaction, but one is open.");
        }
        stage = Stage.BROKEN;
        resource = null;
        try {
            if (attempt == null) {
                attempt = new Attempt(means, KeyedRequest.of(request, body, endpoint), endpoint);
            }
            attempt.claim();
        } catch (Answered answered) {
            substitute(answered);
            throw answered;
        }
        return runClaimed(method, attempt);
    }

    private @Nullable Object runClaimed(MethodInvocation method, Attempt claimed) throws Throwable {
        stage = Stage.RUNNING;
        try {
            Object result = method.proceed();
            claimed.flush();
            stage = Stage.RETURNED;
            return result;
        } catch (Throwable failure) {
            // Now, so that the application's exception handlers run outside a transaction that is doomed.
            stage = Stage.BROKEN;
            try {
                claimed.rollBack();
                // A lost race or an outage may be shown as a 409, but the same request can succeed next time.
                stage = Failures.of(failure, List.of()) == Failures.Kind.OWN ? Stage.THREW : Stage.BROKEN;
            } catch (RuntimeException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
    }

    void about(Resource about) {
        if (stage != Stage.RUNNING) {
            throw new IllegalStateException("The @Idempotent method of this request is not running.");
        }
        resource = about;
    }

    /** Spring MVC caught an exception. After the method's return, that leaves an answer that is not the method's. */
    void sawException() {
        if (stage == Stage.RETURNED) {
            stage = Stage.BROKEN;
        }
    }

    /** Ends the transaction as the answer demands. If this throws, the answer must not be delivered. */
    void conclude(boolean rendered) {
        try (Attempt ending = attempt) {
            if (ending != null && rendered && (stage == Stage.RETURNED || stage == Stage.THREW)) {
                store(ending);
            }
        } catch (Answered answered) {
            substitute(answered);
        }
    }

    private void store(Attempt ending) {
        int status = response.getStatus();
        boolean success = stage == Stage.RETURNED && status < 400;
        if (status >= 500
                || INVALID.contains(status)
                || (!success && response.containsHeader(HttpHeaders.RETRY_AFTER))) {
            return;
        }
        Answer answer = response.toAnswer(endpoint.replayedHeaders());
        if (success) {
            ending.commit(answer, resource);
            verdict = Verdict.APPLIED;
        } else {
            ending.refuse(answer);
            verdict = Verdict.REFUSED;
        }
        if (response.isErrorSent()) {
            substitute = answer;
        }
    }

    private void substitute(Answered answered) {
        substitute = answered.answer();
        verdict = answered.verdict();
    }

    void deliver() throws IOException {
        if (attempt != null && verdict == Verdict.APPLIED && resource != null && resource.awaited()) {
            try {
                substitute = attempt.awaitSettlement();
            } catch (DataAccessException e) {
                log.debug("The provisional answer is committed, and stands", e);
            }
        }
        if (substitute == null) {
            response.release();
        } else {
            substitute.writeTo(response.discard());
        }
    }

    HttpServletResponse discard() {
        return response.discard();
    }

    Verdict verdict() {
        return verdict;
    }
}
