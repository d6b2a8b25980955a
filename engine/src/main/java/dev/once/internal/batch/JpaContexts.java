package dev.once.internal.batch;

import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * Gives each event a JPA context as clean as a transaction of its own would. Otherwise one event's SQL would miss the
 * entities that another had not flushed, and a later event would save a stale entity over it.
 */
record JpaContexts(Runnable flush, Runnable clear) {
    private static final boolean JPA_IS_PRESENT = Stream.of(
                    "jakarta.persistence.EntityManager", "org.springframework.orm.jpa.EntityManagerHolder")
            .allMatch(name -> ClassUtils.isPresent(name, JpaContexts.class.getClassLoader()));

    static JpaContexts ofThisTransaction() {
        return JPA_IS_PRESENT ? Jpa.contexts() : new JpaContexts(() -> {}, () -> {});
    }

    private static final class Jpa {
        static JpaContexts contexts() {
            List<EntityManager> managers = TransactionSynchronizationManager.getResourceMap().values().stream()
                    .filter(EntityManagerHolder.class::isInstance)
                    .map(holder -> ((EntityManagerHolder) holder).getEntityManager())
                    .toList();
            return new JpaContexts(
                    () -> managers.forEach(EntityManager::flush), () -> managers.forEach(EntityManager::clear));
        }
    }
}
