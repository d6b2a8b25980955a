package com.example.billing;

import dev.once.EventConsumer;
import dev.once.NotYet;
import dev.once.Outbox;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
class Payments {

    record OrderPaid(long accountId, long amount) {}

    @Bean
    EventConsumer billing(Accounts accounts, Outbox outbox) {
        return EventConsumer.named("billing")
                .topics("orders")
                .on("order.paid", OrderPaid.class, event -> {
                    Account account = accounts.findById(event.data().accountId())
                            .orElseThrow(() -> new NotYet("the account is not open yet"));
                    account.addToDue(-event.data().amount());
                    outbox.send("invoices", "invoice.settled", event.key(), event.data());
                })
                .build();
    }
}
