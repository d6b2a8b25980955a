package dev.once;

import org.springframework.http.ResponseEntity;

/** Ties the stored answer of an {@link Idempotent} request to the resource that it is about. Inject it. */
public interface Answers {

    /**
     * Notes on the current request's key what the request made, for operators to see.
     *
     * @throws IllegalStateException outside an {@link Idempotent} method
     */
    void about(String resourceType, String resourceId);

    /**
     * As {@link #about}, and makes the method's answer (a 202, say) provisional until {@link #settle}. The key is {@code
     * PROCESSING} until then, and does not expire. After its commit the request waits a moment for the final answer.
     *
     * @throws IllegalStateException outside an {@link Idempotent} method
     */
    void await(String resourceType, String resourceId);

    /**
     * Gives its final answer, with a JSON body, to each key that awaits this resource. Call it in the transaction that
     * records the outcome, such as a reply handler's: it holds if that commits. The key's lifetime starts anew.
     *
     * @throws IllegalStateException outside a transaction
     */
    void settle(String resourceType, String resourceId, ResponseEntity<?> answer);
}
