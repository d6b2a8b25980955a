package com.example.billing;

import dev.once.Ledger;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.stereotype.Component;

/** A listener that the service had before. A record's key is an account, and its value an overdue invoice. */
@Component
class LateFees {
    private static final long FEE = 500;

    private final Ledger ledger;
    private final Accounts accounts;

    LateFees(Ledger ledger, Accounts accounts) {
        this.ledger = ledger;
        this.accounts = accounts;
    }

    @KafkaListener(topics = "overdue", groupId = "late-fees")
    void onOverdue(ConsumerRecord<String, String> invoice) {
        long account = Long.parseLong(invoice.key());
        ledger.once(
                "late-fees",
                invoice.value(),
                () -> accounts.getReferenceById(account).addToDue(FEE));
    }
}
