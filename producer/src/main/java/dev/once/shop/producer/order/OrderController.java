package dev.once.shop.producer.order;

import dev.once.Answers;
import dev.once.Idempotent;
import dev.once.shop.model.Require;
import dev.once.shop.producer.Refusal;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.responses.ApiResponses;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.jspecify.annotations.Nullable;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/orders")
class OrderController {
    private final Orders orders;
    private final Transfers transfers;
    private final Answers answers;

    record Placed(String orderId) {}

    record Cancelled(String orderId, String status) {}

    record Payment(@Nullable Long amount) {
        Payment {
            if (amount != null) {
                Require.positive("amount", amount);
            }
        }
    }

    record Refund(long amount) {
        Refund {
            Require.positive("amount", amount);
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @ApiResponses({
        @ApiResponse(
                responseCode = "200",
                description = "The gateway has done it.",
                content = @Content(schema = @Schema(implementation = Receipt.class))),
        @ApiResponse(
                responseCode = "202",
                description = "The gateway has not answered yet. Read Location, or send the request again.",
                content = @Content(schema = @Schema(implementation = Receipt.class))),
        @ApiResponse(responseCode = "402", description = "The gateway declined.", content = @Content)
    })
    @interface AnsweredByGateway {}

    OrderController(Orders orders, Transfers transfers, Answers answers) {
        this.orders = orders;
        this.transfers = transfers;
        this.answers = answers;
    }

    @Idempotent(keepFor = "30d")
    @PostMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    Placed place(@RequestBody Cart cart) {
        String id = orders.place(cart);
        answers.about("order", id);
        return new Placed(id);
    }

    @Idempotent(keepFor = "30d")
    @PostMapping("/{id}/cancel")
    Cancelled cancel(@PathVariable String id) {
        orders.cancel(id);
        answers.about("order", id);
        return new Cancelled(id, "CANCELLED");
    }

    @Idempotent(keepFor = "30d")
    @PostMapping("/{id}/payments")
    @AnsweredByGateway
    ResponseEntity<Object> pay(@PathVariable String id, @RequestBody(required = false) @Nullable Payment payment) {
        return await(transfers.pay(id, payment == null ? null : payment.amount()));
    }

    @Idempotent(keepFor = "30d")
    @PostMapping("/{id}/refunds")
    @AnsweredByGateway
    ResponseEntity<Object> refund(@PathVariable String id, @RequestBody Refund refund) {
        return await(transfers.refund(id, refund.amount()));
    }

    @GetMapping({"/{id}/payments/{transferId}", "/{id}/refunds/{transferId}"})
    ResponseEntity<Receipt> receipt(@PathVariable String id, @PathVariable String transferId) {
        Transfer transfer = orders.get(id).transfers().stream()
                .filter(each -> each.id().equals(transferId))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("Order %s has no payment or refund %s.".formatted(id, transferId)));
        return ResponseEntity.ok().cacheControl(CacheControl.noStore()).body(Receipt.of(transfer));
    }

    private ResponseEntity<Object> await(Transfer transfer) {
        answers.await(transfer.kind().noun(), transfer.id());
        return Receipt.answer(transfer);
    }
}
