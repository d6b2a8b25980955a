package dev.once;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a Spring MVC handler method safe to retry under an {@code Idempotency-Key}: its writes commit once, and every
 * retry gets the first answer.
 *
 * <p>The method runs in a transaction that also stores its answer, and the client sees nothing before that commits. A
 * refusal (a 4xx such as 402, 404, 409 or 422, returned or thrown) rolls the writes back, and is stored. An invalid or
 * unauthorized request, an answer with {@code Retry-After} and a 5xx roll back, store nothing and leave the key free.
 *
 * <p>The method may run more than once and commits once, so anything outside the database goes through the outbox. A
 * replay skips the method's body, but not the filters, interceptors, aspects and method security in front of it.
 *
 * @see Answers
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
public @interface Idempotent {

    /** How long a key is remembered, such as {@code 90m}, {@code 30d} or a {@code ${property}}. */
    String keepFor() default "24h";

    /**
     * What a retry may change and still be the same request: names of query or form parameters, and JSON fields such as
     * {@code sentAt} or {@code client.sentAt}.
     */
    String[] ignore() default {};

    /** Response headers to replay besides those that describe the body and {@code Location}. Never a cookie. */
    String[] headers() default {};

    /** False answers a repeated request with 409 in place of the first answer. */
    boolean replay() default true;
}
