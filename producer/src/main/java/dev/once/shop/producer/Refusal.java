package dev.once.shop.producer;

import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponseException;

/** The shop will not do what a valid request asks. */
public final class Refusal extends ErrorResponseException {
    private static final long serialVersionUID = 1L;

    private Refusal(HttpStatus status, String why) {
        super(status, ProblemDetail.forStatusAndDetail(status, why), null);
    }

    /** Stays the answer under the request's key. */
    public static Refusal clash(String why) {
        return new Refusal(HttpStatus.CONFLICT, why);
    }

    public static Refusal notFound(String why) {
        return new Refusal(HttpStatus.NOT_FOUND, why);
    }

    /** Leaves the request's key free, since the same request may soon succeed. */
    public static Refusal notYet(HttpStatus status, String why) {
        Refusal refusal = new Refusal(status, why);
        refusal.getHeaders().set(HttpHeaders.RETRY_AFTER, "1");
        return refusal;
    }
}
