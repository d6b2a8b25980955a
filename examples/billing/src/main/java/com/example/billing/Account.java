package com.example.billing;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;

@Entity
class Account {
    @Id
    long id;

    long due;

    @Version
    long version;

    long addToDue(long amount) {
        due = Math.addExact(due, amount);
        return due;
    }
}
