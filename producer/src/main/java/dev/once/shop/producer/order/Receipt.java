package dev.once.shop.producer.order;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.once.shop.producer.order.Transfer.Kind;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** A transfer as the API shows it. {@code gateway} is the gateway's own answer: its JSON, or else its text. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Receipt(
        String orderId,
        @Nullable String paymentId,
        @Nullable String refundId,
        long amount,
        Transfer.Status status,
        @Nullable Object gateway) {

    static Receipt of(Transfer transfer) {
        String answer = transfer.gatewayAnswer();
        return new Receipt(
                transfer.orderId(),
                transfer.kind() == Kind.PAYMENT ? transfer.id() : null,
                transfer.kind() == Kind.REFUND ? transfer.id() : null,
                transfer.amount(),
                transfer.status(),
                answer == null || answer.isBlank() ? null : parse(answer));
    }

    /** The answer to the request that asked for this transfer, as things stand. */
    static ResponseEntity<Object> answer(Transfer transfer) {
        String noun = transfer.kind().noun();
        URI location = URI.create("/api/v1/orders/%s/%ss/%s".formatted(transfer.orderId(), noun, transfer.id()));
        return switch (transfer.status()) {
            case PENDING -> ResponseEntity.accepted().location(location).body(of(transfer));
            case SUCCEEDED -> ResponseEntity.ok(of(transfer));
            case DECLINED -> {
                ProblemDetail problem = ProblemDetail.forStatusAndDetail(
                        HttpStatus.PAYMENT_REQUIRED,
                        "The gateway declined the %s. Another try needs a new key.".formatted(noun));
                problem.setInstance(location);
                problem.setProperty(noun + "Id", transfer.id());
                yield ResponseEntity.of(problem).build();
            }
        };
    }

    private static Object parse(String answer) {
        try {
            return JsonMapper.shared().readTree(answer);
        } catch (JacksonException notJson) {
            return answer;
        }
    }
}
