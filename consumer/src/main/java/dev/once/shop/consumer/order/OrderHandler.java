package dev.once.shop.consumer.order;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.Outbox;
import dev.once.Outcome;
import dev.once.shop.consumer.stock.StockTable;
import dev.once.shop.model.OrderEvent;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.stereotype.Component;

/**
 * Applies order events. Batches read and decide side by side, and take turns only to write. Each write checks what its
 * decision relied on, so a batch that lost a race for an order, a cart or the last item is rolled back and tried again.
 */
@Component
public class OrderHandler implements BatchHandler<OrderEvent> {
    /** After a lost race, so many batches take their turn before they read, where they cannot lose. */
    private static final int CAUTIOUS_BATCHES = 50;

    private final OrderTables tables;
    private final StockTable stock;
    private final Outbox outbox;
    private final Partners partners;
    private final AtomicInteger cautiousBatches = new AtomicInteger();

    public OrderHandler(JdbcOperations jdbc, StockTable stock, Outbox outbox) {
        this.tables = new OrderTables(jdbc);
        this.stock = stock;
        this.outbox = outbox;
        this.partners = new Partners(outbox);
    }

    @Override
    public Fold<OrderEvent> load(List<Event<OrderEvent>> events) {
        boolean cautious = cautiousBatches.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
        if (cautious) {
            stock.takeTurn();
        }
        Needs needs = Needs.of(events.stream().map(Event::data).toList());
        LoadedBooks books = tables.load(needs, stock);
        return new Fold<>() {
            @Override
            public Outcome apply(Event<OrderEvent> event) {
                Decision decision = OrderRules.decide(event.data(), event.time(), books);
                books.enter(decision);
                decision.messages().forEach(partners::tell);
                return decision.outcome();
            }

            @Override
            public void store() {
                if (cautious) {
                    write(books);
                } else if (!books.changedOrders().isEmpty()) {
                    writeUnlessOvertaken(books);
                }
            }
        };
    }

    private void writeUnlessOvertaken(LoadedBooks books) {
        // Messages are half of the writing, and need no turn: of two batches that change an order, either the second
        // read it after the first committed, or it loses below.
        outbox.flush();
        stock.takeTurn();
        try {
            write(books);
        } catch (DuplicateKeyException | ConcurrencyFailureException e) {
            cautiousBatches.set(CAUTIOUS_BATCHES);
            throw new ConcurrencyFailureException("Another batch took an order, cart, voucher or item first");
        }
    }

    private void write(LoadedBooks books) {
        stock.move(books.movedStock());
        tables.write(books);
    }
}
