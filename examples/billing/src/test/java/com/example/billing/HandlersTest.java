package com.example.billing;

import com.example.billing.Payments.OrderPaid;
import com.example.billing.Usage.Metered;
import dev.once.testkit.CrashTest;
import org.junit.jupiter.api.Test;

class HandlersTest {

    @Test
    void paymentsCountOnceWhateverFails() {
        CrashTest.of(BillingApplication.class, "billing")
                .given("insert into account (id, due) values (7, 1000)")
                .event("order-1", "order.paid", new OrderPaid(7, 300))
                .event("order-2", "order.paid", new OrderPaid(7, 200))
                .state("select id, due from account")
                .run();
    }

    @Test
    void usageAddsUpWhereverTheBatchesAreCut() {
        CrashTest.of(BillingApplication.class, "metering")
                .event("7", "usage.metered", new Metered(7, 1))
                .event("8", "usage.metered", new Metered(8, 10))
                .event("7", "usage.metered", new Metered(7, 100))
                .state("select * from usage")
                .runs(3)
                .run();
    }
}
