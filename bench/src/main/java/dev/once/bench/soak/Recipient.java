package dev.once.bench.soak;

import dev.once.stack.sandbox.Faults;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.Received;
import dev.once.stack.sandbox.SandboxPartner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;

/** A partner that books vouchers, is sometimes slow, fails and loses answers, and keeps what took effect. */
final class Recipient implements AutoCloseable {
    // A refund waits for its payment, so this is the order in which an order's vouchers were booked.
    private static final String VOUCHERS = "select order_id, reference from voucher order by order_id, kind";

    private static final String IN_DOUBT = """
            select convert_from(key, 'UTF8'), data::json ->> 'reference' from once.outbox
            where destination = ? and status in ('unknown', 'held') order by position
            """;

    private final Partner partner;
    private final boolean deduplicates;
    private final Map<String, List<String>> booked = new ConcurrentHashMap<>();

    Recipient(String name, boolean deduplicates, long seed) {
        this.deduplicates = deduplicates;
        this.partner = SandboxPartner.named(name)
                .deduplicating(deduplicates)
                .faults(Faults.seeded(seed)
                        .slow(0.01, Duration.ofMillis(100))
                        .failing(0.01)
                        .losingAnswers(0.01))
                .onEffect(this::book)
                .start();
    }

    Map<String, String> settings() {
        return partner.settings();
    }

    void behave() {
        partner.faults(Faults.NONE);
    }

    /** An order's vouchers must have come once each and in order. Only what awaits an operator may be missing. */
    List<String> problems(JdbcTemplate jdbc) {
        Map<String, List<String>> expected = byOrder(jdbc, VOUCHERS);
        Map<String, List<String>> inDoubt = deduplicates ? Map.of() : byOrder(jdbc, IN_DOUBT, partner.name());
        List<String> problems = new ArrayList<>();
        expected.forEach((order, all) -> {
            List<String> got = booked.getOrDefault(order, List.of());
            boolean right = got.size() <= all.size()
                    && got.equals(all.subList(0, got.size()))
                    && inDoubt.getOrDefault(order, List.of()).containsAll(all.subList(got.size(), all.size()));
            if (!right && problems.size() < 10) {
                problems.add(partner.name() + " booked " + got + " for " + order + ", which has " + all);
            }
        });
        if (!expected.keySet().containsAll(booked.keySet())) {
            problems.add(partner.name() + " booked a voucher for an order that has none");
        }
        if (partner.badSignatures() > 0) {
            problems.add(partner.name() + " got a wrong signature");
        }
        if (partner.faultsFired() == 0) {
            problems.add("never fired: a fault of " + partner.name());
        }
        return problems;
    }

    String summary(JdbcTemplate jdbc) {
        int inDoubt = byOrder(jdbc, IN_DOUBT, partner.name()).values().stream()
                .mapToInt(List::size)
                .sum();
        return "%s (%s): %,d booked, %,d sent again, %,d unknown or held, %,d faults of its own"
                .formatted(
                        partner.name(),
                        deduplicates ? "deduplicates" : "does not deduplicate",
                        partner.effects(),
                        partner.repeats(),
                        inDoubt,
                        partner.faultsFired());
    }

    private void book(Received voucher) {
        booked.computeIfAbsent(voucher.data().path("orderId").asString(), order -> new ArrayList<>(2))
                .add(voucher.data().path("reference").asString());
    }

    private static Map<String, List<String>> byOrder(JdbcTemplate jdbc, String query, Object... arguments) {
        Map<String, List<String>> references = new HashMap<>();
        RowCallbackHandler collect = row -> references
                .computeIfAbsent(row.getString(1), order -> new ArrayList<>(2))
                .add(row.getString(2));
        jdbc.query(query, collect, arguments);
        return references;
    }

    @Override
    public void close() {
        partner.close();
    }
}
