package com.example.billing;

import dev.once.BatchHandler;
import dev.once.Event;
import dev.once.EventConsumer;
import dev.once.Outcome;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;

@Configuration
class Usage {

    record Metered(long accountId, long units) {}

    @Bean
    EventConsumer metering(JdbcClient db) {
        return EventConsumer.named("metering")
                .topics("meters")
                .unordered()
                .<Metered>onBatch(Map.of("usage.metered", Metered.class), events -> new Totals(db, new TreeMap<>()))
                .build();
    }

    record Totals(JdbcClient db, SortedMap<Long, Long> units) implements BatchHandler.Fold<Metered> {
        @Override
        public Outcome apply(Event<Metered> event) {
            units.merge(event.data().accountId(), event.data().units(), Math::addExact);
            return Outcome.APPLIED;
        }

        @Override
        public void store() {
            db.sql("""
                    insert into usage select * from unnest(?, ?)
                    on conflict (account_id) do update set units = usage.units + excluded.units""")
                    .param(units.keySet().toArray(Long[]::new))
                    .param(units.values().toArray(Long[]::new))
                    .update();
        }
    }
}
