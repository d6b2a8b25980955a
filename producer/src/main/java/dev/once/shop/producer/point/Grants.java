package dev.once.shop.producer.point;

import dev.once.shop.model.Require;
import dev.once.shop.producer.Refusal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Grants points once for each batch and user, however often and under whichever keys the batch is run. */
@Component
class Grants {
    private static final int MAX_BATCH_ID = 300;

    // Sorted, as the accounts are after it, so that two batches take their locks in the same order.
    private static final String CLAIM = """
        insert into point_grant (batch_id, user_id, amount)
        select ?, user_id, amount from unnest(?, ?) as asked (user_id, amount) order by user_id
        on conflict do nothing
        returning user_id
        """;

    private static final String AMOUNTS = """
        select user_id, amount from point_grant where batch_id = ? and user_id = any (?)
        """;

    private final JdbcClient db;
    private final Wallet wallet;

    record Batch(String batchId, List<Points> grants) {
        Batch {
            Require.id("batchId", batchId);
            if (batchId.length() > MAX_BATCH_ID) {
                throw new IllegalArgumentException("batchId must have at most %d characters".formatted(MAX_BATCH_ID));
            }
            Require.present("grants", grants).forEach(grant -> Require.present("an entry of grants", grant));
        }
    }

    record Granted(int granted, int alreadyGranted) {}

    Grants(JdbcClient db, Wallet wallet) {
        this.db = db;
        this.wallet = wallet;
    }

    /** Runs in the caller's transaction, which a refusal must roll back. */
    Granted run(Batch batch) {
        SortedMap<Long, Points> byUser = new TreeMap<>();
        batch.grants().forEach(grant -> byUser.putIfAbsent(grant.userId(), grant));
        long[] users = byUser.values().stream().mapToLong(Points::userId).toArray();
        long[] amounts = byUser.values().stream().mapToLong(Points::amount).toArray();

        Set<Long> claimed = new HashSet<>(db.sql(CLAIM)
                .params(batch.batchId(), users, amounts)
                .query((row, index) -> row.getLong(1))
                .list());
        requireSameAmounts(batch, users);
        wallet.grant(byUser.values().stream()
                .filter(grant -> claimed.contains(grant.userId()))
                .toList());
        return new Granted(claimed.size(), batch.grants().size() - claimed.size());
    }

    private void requireSameAmounts(Batch batch, long[] users) {
        Map<Long, Long> first = new HashMap<>();
        db.sql(AMOUNTS).params(batch.batchId(), users).query(row -> {
            first.put(row.getLong(1), row.getLong(2));
        });
        for (Points grant : batch.grants()) {
            long amount = Objects.requireNonNull(first.get(grant.userId()));
            if (amount != grant.amount()) {
                throw Refusal.clash("Batch %s already has %d points for user %d, not %d. Nothing was granted."
                        .formatted(batch.batchId(), amount, grant.userId(), grant.amount()));
            }
        }
    }
}
