package dev.once.cli.demo;

import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeRemoved;
import dev.once.shop.model.ShopEvent;
import dev.once.shop.model.StockReceived;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Seeded streams of the shop's events. A stream takes constant memory, and each call gives the same one again. Products
 * and users are numbered from 1, and low products are the popular ones.
 *
 * @param duplicates the share of records that repeat a recent event
 * @param early the share of orders whose first two events come in the wrong order
 * @param timeOrderedIds UUIDv7 ids, and not random ones
 */
public record SampleEvents(
        long seed, int products, int users, double duplicates, double early, boolean timeOrderedIds) {

    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final int RECENT = 10_000;

    /** 50,000 products, a million users, 10% duplicates, every order in order, random ids. */
    public static SampleEvents seeded(long seed) {
        return new SampleEvents(seed, 50_000, 1_000_000, 0.1, 0, false);
    }

    public SampleEvents withSize(int products, int users) {
        return new SampleEvents(seed, products, users, duplicates, early, timeOrderedIds);
    }

    public SampleEvents withDuplicates(double share) {
        return new SampleEvents(seed, products, users, share, early, timeOrderedIds);
    }

    public SampleEvents withEarly(double share) {
        return new SampleEvents(seed, products, users, duplicates, share, timeOrderedIds);
    }

    public SampleEvents withTimeOrderedIds() {
        return new SampleEvents(seed, products, users, duplicates, early, true);
    }

    /** One delivery of goods for each product, and duplicates on top. */
    public Stream<SampleEvent> stock(long unitsEach) {
        Records records = new Records("stock");
        return LongStream.rangeClosed(1, products).boxed().mapMulti((product, next) -> {
            next.accept(records.fresh(new StockReceived(product, unitsEach)));
            while (records.repeatsNext()) {
                next.accept(records.repeated());
            }
        });
    }

    /** This many records, duplicates included. A fifth of the events take back a recent like. */
    public Stream<SampleEvent> likes(long count) {
        Records records = new Records("likes");
        SplittableRandom random = records.random;
        return records.stream(count, () -> {
            if (random.nextInt(5) == 0
                    && !records.recent.isEmpty()
                    && records.repeated().data() instanceof LikeAdded like) {
                return new LikeRemoved(like.userId(), like.productId());
            }
            return new LikeAdded(user(random), product(random));
        });
    }

    /** This many records, duplicates included: orders of 1 to 5 lines, most paid, some refunded or cancelled. */
    public Stream<SampleEvent> orders(long count) {
        Records records = new Records("orders");
        return records.stream(count, new SampleOrders(this, records.random));
    }

    long user(SplittableRandom random) {
        return 1L + random.nextInt(users);
    }

    /** A fifth of the picks go to the first hundredth of the products. */
    long product(SplittableRandom random) {
        return 1 + (long) (products * Math.pow(random.nextDouble(), 3));
    }

    /** Gives events their ids and times, and remembers the recent ones to repeat them. */
    private final class Records {

        private final SplittableRandom random;
        private final List<SampleEvent> recent = new ArrayList<>();
        private long made;

        Records(String stream) {
            random = new SplittableRandom(new SplittableRandom(seed).nextLong() + stream.hashCode()).split();
        }

        Stream<SampleEvent> stream(long count, Supplier<ShopEvent> data) {
            return LongStream.range(0, count).mapToObj(unused -> repeatsNext() ? repeated() : fresh(data.get()));
        }

        boolean repeatsNext() {
            return !recent.isEmpty() && random.nextDouble() < duplicates;
        }

        SampleEvent repeated() {
            SampleEvent first = recent.get(random.nextInt(recent.size()));
            return new SampleEvent(first.id(), first.time(), first.data(), true);
        }

        SampleEvent fresh(ShopEvent data) {
            Instant time = START.plusMillis(made);
            SampleEvent event = new SampleEvent(id(time), time, data, false);
            if (made < RECENT) {
                recent.add(event);
            } else {
                recent.set((int) (made % RECENT), event);
            }
            made++;
            return event;
        }

        private String id(Instant time) {
            long high = timeOrderedIds
                    ? (time.toEpochMilli() << 16) | 0x7000 | random.nextInt(0x1000)
                    : (random.nextLong() & ~0xF000L) | 0x4000;
            return new UUID(high, (random.nextLong() >>> 2) | Long.MIN_VALUE).toString();
        }
    }
}
