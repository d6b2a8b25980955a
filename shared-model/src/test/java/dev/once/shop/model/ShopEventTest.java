package dev.once.shop.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class ShopEventTest {
    private static final OrderLine LINE = new OrderLine(7, 2, 50);
    private static final List<ShopEvent> SAMPLES = List.of(
            new StockReceived(7, 5),
            new OrderPlaced("o", 1, "c", List.of(LINE)),
            new OrderPaid("o", "p", 100),
            new OrderRefunded("o", "r", 100),
            new OrderCancelled("o"),
            new LikeAdded(1, 7),
            new LikeRemoved(1, 7),
            new OrderConfirmed("o", 1, 100),
            new OrderRejected("o", 1, OrderRejected.OUT_OF_STOCK),
            new RefundDue("o", "p", 1),
            new VoucherBooked("o", VoucherBooked.REFUND, "r", -100, Instant.EPOCH),
            new ShipmentRequested("o", 1, List.of(LINE)));

    @Test
    void everySchemaRequiresExactlyTheFieldsOfItsRecord() {
        assertThat(SAMPLES).map(EventType::of).containsExactly(EventType.values());
        SchemaRegistry registry = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
        for (ShopEvent sample : SAMPLES) {
            Schema schema = registry.getSchema(EventType.of(sample).schema(), InputFormat.JSON);
            ObjectNode json = JsonMapper.shared().valueToTree(sample);
            assertThat(schema.validate(json)).isEmpty();
            for (String field : json.propertyNames()) {
                assertThat(schema.validate(json.deepCopy().without(field))).hasSize(1);
            }
        }
    }

    @Test
    void aRefusalNamesItsField() {
        refused(() -> new StockReceived(1, 0), "quantity");
        refused(() -> new OrderLine(1, 1, -1), "unitPrice");
        refused(() -> new OrderPaid("o", null, 1), "paymentId");
        refused(() -> new OrderRefunded("o", "r", 0), "amount");
        for (String id : List.of("", "a\0", "a\ud83d", "\ude00a", "x".repeat(1025))) {
            refused(() -> new OrderCancelled(id), "orderId");
        }
        refused(() -> new OrderPlaced("o", 1, "c", null), "lines");
        refused(() -> new OrderPlaced("o", 1, "c", List.of()), "lines");
        refused(() -> new OrderPlaced("o", 1, "c", Arrays.asList(LINE, null)), "lines");
        refused(() -> new OrderPlaced("o", 1, "c", Collections.nCopies(1001, LINE)), "lines");
        refused(() -> new OrderPlaced("o", 1, "c", List.of(LINE, new OrderLine(1, Long.MAX_VALUE, 1))), "total");
    }

    @Test
    void theLimitsThemselvesAreAllowed() {
        String longest = "😀".repeat(1024);
        assertThat(new OrderPlaced(longest, 1, longest, Collections.nCopies(1000, LINE)).total())
                .isEqualTo(100_000);
    }

    private static void refused(Runnable construction, String field) {
        assertThatIllegalArgumentException().isThrownBy(construction::run).withMessageContaining(field);
    }
}
