package dev.once.shop.consumer.order;

import dev.once.shop.model.OrderLine;
import io.swagger.v3.oas.annotations.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class OrderReads {

    record OrderView(
            String orderId,
            long userId,
            String cartId,
            Order.Status status,
            @Nullable String reason,
            long total,
            long paid,
            List<OrderLine> lines) {}

    private final OrderTables tables;

    OrderReads(JdbcOperations jdbc) {
        this.tables = new OrderTables(jdbc);
    }

    @Operation(summary = "An order, with its status and what is paid; 404 until its order.placed is applied")
    @GetMapping("/api/v1/orders/{id}")
    OrderView order(@PathVariable String id) {
        Order order = tables.orders(List.of(id)).get(id);
        if (order == null) {
            throw new ResponseStatusException(
                    HttpStatus.NOT_FOUND, "No order has this id. One that was just placed may still be on its way.");
        }
        return new OrderView(
                id,
                order.cart().userId(),
                order.cart().cartId(),
                order.status(),
                order.rejection(),
                order.total(),
                order.paid(),
                order.lines());
    }
}
