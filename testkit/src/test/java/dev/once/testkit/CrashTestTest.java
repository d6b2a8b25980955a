package dev.once.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.EventConsumer;
import dev.once.Outbox;
import dev.once.Outcome;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

class CrashTestTest {
    private static final AtomicInteger CALLS = new AtomicInteger();

    record Deposit(long amount) {}

    @EnableAutoConfiguration
    static class Bank {
        @Bean
        EventConsumer sound(JdbcTemplate jdbc, Outbox outbox) {
            return named("sound")
                    .on("deposit", Deposit.class, event -> {
                        CALLS.incrementAndGet();
                        jdbc.update(
                                "update account set balance = balance + ?",
                                event.data().amount());
                        outbox.send("receipts", "receipt", event.key(), event.data());
                    })
                    .build();
        }

        @Bean
        EventConsumer outside(DataSource dataSource) {
            return named("outside")
                    .on("deposit", Deposit.class, event -> {
                        try (Connection own = dataSource.getConnection();
                                Statement statement = own.createStatement()) {
                            statement.execute("update account set balance = balance + "
                                    + event.data().amount());
                        }
                    })
                    .build();
        }

        @Bean
        EventConsumer forgetful(JdbcTemplate jdbc) {
            return named("forgetful")
                    .<Deposit>onBatch(
                            Map.of("deposit", Deposit.class),
                            events -> new Forgetful(
                                    jdbc,
                                    jdbc.queryForObject("select balance from account", Long.class),
                                    new ArrayList<>()))
                    .build();
        }

        private static EventConsumer.Builder named(String name) {
            return EventConsumer.named(name).topics("deposits");
        }
    }

    /** Adds each deposit to the balance that it loaded, and not to the one that the deposit before has left. */
    private record Forgetful(JdbcTemplate jdbc, long loaded, List<Long> balances)
            implements BatchHandler.Fold<Deposit> {
        @Override
        public Outcome apply(Event<Deposit> event) {
            balances.add(loaded + event.data().amount());
            return Outcome.APPLIED;
        }

        @Override
        public void store() {
            jdbc.update("update account set balance = ?", balances.get(balances.size() - 1));
        }
    }

    @Test
    void aSoundHandlerPassesThoughItRanMoreOftenThanItCommitted() {
        deposits("sound").run();

        assertThat(CALLS).hasValueGreaterThan(3 * 9);
    }

    @Test
    void aWriteOutsideTheTransactionIsCaughtWithItsSeed() {
        assertThatThrownBy(deposits("outside")::run)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "-Donce.seed=", "only in the clean run: [{\"balance\":111}]", "after a rollback");
    }

    @Test
    void aBatchHandlerThatDependsOnTheCutsIsCaught() {
        assertThatThrownBy(deposits("forgetful")::run)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("only in the clean run: [{\"balance\":111}]");
    }

    @Test
    void samplesThatDoNotApplyFailTheTest() {
        assertThatThrownBy(deposits("forgetful").event("b", "deposit", "{\"amount\":0.5}")::run)
                .hasMessageContaining("event-4 is parked as malformed: amount: must be a whole number");
    }

    private static CrashTest deposits(String consumer) {
        return CrashTest.of(Bank.class, consumer)
                .property("spring.application.name", "bank")
                .property("once.destinations.receipts.topic", "receipts")
                .given("create table account as select 0::bigint as balance")
                .event("a", "deposit", new Deposit(1))
                .event("a", "deposit", new Deposit(10))
                .event("a", "deposit", new Deposit(100))
                .state("select balance from account");
    }
}
