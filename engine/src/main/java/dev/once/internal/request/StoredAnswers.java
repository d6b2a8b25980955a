package dev.once.internal.request;

import dev.once.Answers;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import tools.jackson.databind.json.JsonMapper;

/** {@link Answers} on the key table. */
final class StoredAnswers implements Answers {
    private final KeyTable keys;
    private final JsonMapper json;

    StoredAnswers(KeyTable keys, JsonMapper json) {
        this.keys = keys;
        this.json = json;
    }

    @Override
    public void about(String resourceType, String resourceId) {
        exchange().about(new Resource(resourceType, resourceId, false));
    }

    @Override
    public void await(String resourceType, String resourceId) {
        exchange().about(new Resource(resourceType, resourceId, true));
    }

    @Override
    public void settle(String resourceType, String resourceId, ResponseEntity<?> response) {
        if (!TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException("Answers.settle belongs in the transaction that records the outcome.");
        }
        Object body = response.getBody();
        HttpHeaders headers = HttpHeaders.copyOf(response.getHeaders());
        Endpoint.SECRET_HEADERS.forEach(headers::remove);
        if (body != null && headers.getContentType() == null) {
            headers.setContentType(
                    body instanceof ProblemDetail ? MediaType.APPLICATION_PROBLEM_JSON : MediaType.APPLICATION_JSON);
        }
        StringBuilder lines = new StringBuilder();
        headers.forEach((name, values) -> values.forEach(value -> lines.append(Answer.line(name, value))));
        byte[] bytes = body == null ? new byte[0] : json.writeValueAsBytes(body);
        keys.settle(
                resourceType, resourceId, new Answer(response.getStatusCode().value(), lines.toString(), bytes));
    }

    private static Exchange exchange() {
        Exchange exchange = Passage.currentExchange();
        if (exchange == null) {
            throw new IllegalStateException("Answers.about and Answers.await belong in an @Idempotent request.");
        }
        return exchange;
    }
}
