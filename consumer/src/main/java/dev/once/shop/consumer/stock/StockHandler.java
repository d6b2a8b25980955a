package dev.once.shop.consumer.stock;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.Outcome;
import dev.once.shop.consumer.sql.Deltas;
import dev.once.shop.model.StockReceived;
import java.util.List;
import org.springframework.stereotype.Component;

/** Adds received goods to the stock. */
@Component
public class StockHandler implements BatchHandler<StockReceived> {
    private final StockTable stock;

    public StockHandler(StockTable stock) {
        this.stock = stock;
    }

    @Override
    public Fold<StockReceived> load(List<Event<StockReceived>> events) {
        Deltas received = new Deltas();
        return new Fold<>() {
            @Override
            public Outcome apply(Event<StockReceived> event) {
                received.add(event.data().productId(), event.data().quantity());
                return Outcome.APPLIED;
            }

            @Override
            public void store() {
                if (!received.isEmpty()) {
                    stock.takeTurn();
                    stock.receive(received);
                }
            }
        };
    }
}
