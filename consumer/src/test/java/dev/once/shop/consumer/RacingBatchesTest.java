package dev.once.shop.consumer;

import static dev.once.shop.consumer.RunningShop.APPLICATION;
import static dev.once.shop.consumer.RunningShop.JDBC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.Outbox;
import dev.once.shop.consumer.like.LikeHandler;
import dev.once.shop.consumer.order.OrderHandler;
import dev.once.shop.consumer.stock.StockHandler;
import dev.once.shop.consumer.stock.StockTable;
import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeEvent;
import dev.once.shop.model.LikeRemoved;
import dev.once.shop.model.OrderCancelled;
import dev.once.shop.model.OrderEvent;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.StockReceived;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.transaction.support.TransactionTemplate;

/** Two batches read the same rows, then both write them, in opposite order. */
class RacingBatchesTest {
    private static final int ROWS = 300;

    private final TransactionTemplate transaction = APPLICATION.getBean(TransactionTemplate.class);
    private final AtomicInteger lostRaces = new AtomicInteger();

    @Test
    void theLastItemIsSoldOnce() {
        receive(1_000, 1);
        race(
                orders(),
                each(i -> order("item-a" + i, "item-a" + i, 1_000 + i)),
                each(i -> order("item-b" + i, "item-b" + i, 1_000 + i)));
        assertThat(lostRaces).hasValue(1);
        assertThat(count("orders where order_id like 'item-%' and status = 'CONFIRMED'"))
                .isEqualTo(ROWS);
        assertThat(count("orders where order_id like 'item-%' and rejection = 'out-of-stock'"))
                .isEqualTo(ROWS);
    }

    @Test
    void aCartIsOrderedOnce() {
        receive(2_000, 5);
        race(
                orders(),
                each(i -> order("cart-a" + i, "shared" + i, 2_000 + i)),
                each(i -> order("cart-b" + i, "shared" + i, 2_000 + i)));
        assertThat(lostRaces).hasValue(1);
        assertThat(count("orders where rejection = 'cart-already-ordered'")).isEqualTo(ROWS);
        assertThat(count("stock where product_id / 1000 = 2 and quantity = 4")).isEqualTo(ROWS);
    }

    @Test
    void anOrderIsPlacedOnceAndIsEitherPaidOrCancelled() {
        receive(3_000, 5);
        List<OrderEvent> placed = each(i -> order("twice" + i, "twice" + i, 3_000 + i));
        race(orders(), placed, placed);
        race(
                orders(),
                each(i -> new OrderPaid("twice" + i, "twice" + i, 1)),
                each(i -> new OrderCancelled("twice" + i)));
        assertThat(lostRaces).hasValue(2);
        assertThat(count("""
                orders join stock on product_id = lines[1] where order_id like 'twice%' and paid = 1
                and (status, quantity) in (('PAID', 4), ('CANCELLED', 5))""")).isEqualTo(ROWS);
    }

    @Test
    void likesOfTheSamePairsKeepTheirCounts() {
        LikeHandler likes = APPLICATION.getBean(LikeHandler.class);
        List<LikeEvent> added = each(i -> new LikeAdded(-1 - i % 7, 4_000 + i));
        List<LikeEvent> removed = each(i -> new LikeRemoved(-1 - i % 7, 4_000 + i));
        // A like batch reads as it stores, so only some rounds are races.
        for (int round = 0; round < 10 || (lostRaces.get() == 0 && round < 500); round++) {
            race(likes, added, added);
            assertThat(count("like_count where product_id / 1000 = 4 and likes = 1"))
                    .isEqualTo(ROWS);
            race(likes, removed, removed);
            assertThat(count("like_count where product_id / 1000 = 4 and likes = 0"))
                    .isEqualTo(ROWS);
        }
        assertThat(lostRaces).hasPositiveValue();
    }

    @Test
    void aLikeAppliedLateLosesATieToTheLaterRecordThatIsStored() {
        LikeHandler likes = APPLICATION.getBean(LikeHandler.class);
        for (long offset : new long[] {1, 9, 5}) {
            LikeEvent like = offset == 9 ? new LikeRemoved(-1, 5_000) : new LikeAdded(-1, 5_000);
            Event<LikeEvent> event = new Event<>("id", "", "type", Instant.EPOCH, null, 3, offset, like);
            transaction.executeWithoutResult(status -> {
                BatchHandler.Fold<LikeEvent> fold = likes.load(List.of(event));
                fold.apply(event);
                fold.store();
            });
        }
        assertThat(count("like_count where product_id = 5000 and likes = 0")).isEqualTo(1);
    }

    private <T> void race(BatchHandler<T> handler, List<T> first, List<T> second) {
        List<T> reversed = new ArrayList<>(second);
        Collections.reverse(reversed);
        Phaser bothHaveRead = new Phaser(2);
        CompletableFuture<Void> other = CompletableFuture.runAsync(() -> commit(handler, reversed, bothHaveRead));
        commit(handler, first, bothHaveRead);
        other.join();
    }

    private <T> void commit(BatchHandler<T> handler, List<T> batch, Phaser bothHaveRead) {
        List<Event<T>> events = batch.stream()
                .map(data -> new Event<>("id", "", "type", Instant.EPOCH, null, 0, 0, data))
                .toList();
        try {
            transaction.executeWithoutResult(status -> {
                BatchHandler.Fold<T> fold = handler.load(events);
                events.forEach(fold::apply);
                bothHaveRead.arriveAndAwaitAdvance();
                fold.store();
            });
        } catch (ConcurrencyFailureException e) {
            assertThat(e).as("a lost race, and not a deadlock").hasNoCause();
            lostRaces.incrementAndGet();
            commit(handler, batch, new Phaser(1));
        }
    }

    /** A new one, which has lost no race yet. */
    private static OrderHandler orders() {
        return new OrderHandler(JDBC, APPLICATION.getBean(StockTable.class), APPLICATION.getBean(Outbox.class));
    }

    private void receive(long firstProduct, long quantity) {
        StockHandler stock = APPLICATION.getBean(StockHandler.class);
        commit(stock, each(i -> new StockReceived(firstProduct + i, quantity)), new Phaser(1));
    }

    private static OrderEvent order(String id, String cart, long product) {
        return new OrderPlaced(id, 1, cart, List.of(new OrderLine(product, 1, 1)));
    }

    private static <T> List<T> each(LongFunction<T> event) {
        return LongStream.range(0, ROWS).mapToObj(event).toList();
    }

    private static long count(String rows) {
        return JDBC.queryForObject("select count(*) from " + rows, Long.class);
    }
}
