package dev.once.internal.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.Outbox;
import dev.once.stack.Ports;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PostPersist;
import jakarta.persistence.Transient;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;

class JpaSendingTest {

    @Entity(name = "invoice")
    static class Invoice {
        @Id
        long id;

        @Transient
        Outbox outbox;

        @PostPersist
        void announce() {
            outbox.send("erp", "invoice.made", "k", id);
        }
    }

    @Test
    void messagesAreWrittenAfterTheFlushAndAlsoFromIt() {
        try (Service service = Service.builder()
                .set("once.destinations.erp.url", "http://127.0.0.1:" + Ports.free())
                .set("once.destinations.erp.secret", ScriptedPartner.SECRET)
                .beans(context -> {
                    context.registerBean(EntityManagerFactory.class, () -> factory(context.getBean(DataSource.class)));
                    context.registerBean(
                            PlatformTransactionManager.class,
                            () -> new JpaTransactionManager(context.getBean(EntityManagerFactory.class)));
                })
                .start()) {
            service.jdbc.execute("""
                    create table invoice (id bigint, outbox_rows_before bigint);
                    create function outbox_rows() returns bigint return (select count(*) from once.outbox);
                    alter table invoice alter outbox_rows_before set default outbox_rows()
                    """);
            EntityManager entities = SharedEntityManagerCreator.createSharedEntityManager(
                    service.context.getBean(EntityManagerFactory.class));

            service.transaction.executeWithoutResult(tx -> {
                service.outbox.send("erp", "invoice.planned", "k", 0);
                entities.persist(invoice(1, service.outbox));
            });
            service.transaction.executeWithoutResult(tx -> entities.persist(invoice(2, service.outbox)));

            assertThat(service.jdbc.queryForList("select data from once.outbox order by position", String.class))
                    .containsExactly("0", "1", "2");
            assertThat(service.jdbc.queryForObject("select outbox_rows_before from invoice where id = 1", Long.class))
                    .isZero();
        }
    }

    private static Invoice invoice(long id, Outbox outbox) {
        Invoice invoice = new Invoice();
        invoice.id = id;
        invoice.outbox = outbox;
        return invoice;
    }

    private static EntityManagerFactory factory(DataSource dataSource) {
        var factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(dataSource);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(Invoice.class.getName()));
        factory.afterPropertiesSet();
        return factory.getObject();
    }
}
