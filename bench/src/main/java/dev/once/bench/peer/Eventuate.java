package dev.once.bench.peer;

import io.eventuate.common.jdbc.EventuateCommonJdbcStatementExecutor;
import io.eventuate.common.jdbc.EventuateDuplicateKeyException;
import io.eventuate.common.jdbc.EventuateSchema;
import io.eventuate.common.jdbc.EventuateTransactionTemplate;
import io.eventuate.tram.consumer.jdbc.SqlTableBasedDuplicateMessageDetector;
import io.eventuate.tram.messaging.common.MessageImpl;
import io.eventuate.tram.messaging.common.SubscriberIdAndMessage;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.support.TransactionTemplate;

/** Eventuate Tram's duplicate detector on Spring's JDBC and transactions. */
final class Eventuate {
    private static final String NOW_IN_MILLIS = "round(extract(epoch from current_timestamp) * 1000)";

    private final SqlTableBasedDuplicateMessageDetector detector;

    Eventuate(JdbcTemplate jdbc, TransactionTemplate transaction) {
        var statements =
                new EventuateCommonJdbcStatementExecutor(
                        () -> DataSourceUtils.getConnection(Objects.requireNonNull(jdbc.getDataSource()))) {
                    @Override
                    public int update(String sql, Object... parameters) {
                        try {
                            return jdbc.update(sql, parameters);
                        } catch (DuplicateKeyException e) {
                            throw new EventuateDuplicateKeyException(e);
                        }
                    }
                };
        var transactions = new EventuateTransactionTemplate() {
            @Override
            public <T> @Nullable T executeInTransaction(Supplier<T> work) {
                return transaction.execute(status -> work.get());
            }
        };
        detector = new SqlTableBasedDuplicateMessageDetector(
                new EventuateSchema(), NOW_IN_MILLIS, statements, transactions);
    }

    void once(String id, Runnable handler) {
        detector.doWithMessage(new SubscriberIdAndMessage("bench", new MessageImpl("", Map.of("ID", id))), handler);
    }
}
