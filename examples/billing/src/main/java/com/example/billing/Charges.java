package com.example.billing;

import dev.once.Idempotent;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class Charges {
    private final Accounts accounts;

    Charges(Accounts accounts) {
        this.accounts = accounts;
    }

    record Charge(long amount) {}

    record Due(long due) {}

    @Idempotent(keepFor = "30d")
    @PostMapping("/accounts/{id}/charges")
    Due charge(@PathVariable long id, @RequestBody Charge charge) {
        Account account = accounts.findById(id).orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
        return new Due(account.addToDue(charge.amount()));
    }
}
