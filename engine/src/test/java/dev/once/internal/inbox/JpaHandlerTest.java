package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

class JpaHandlerTest extends Scene {

    @Entity(name = "account")
    static class Account {
        @Id
        String id;

        long balance;

        @Version
        long version;
    }

    @Test
    void aFailureAtFlushIsChargedToItsEventAndAnOptimisticLockIsRetried() {
        sql.execute("create table account (id text primary key, balance bigint check (balance < 100), version bigint)");
        sql.execute("insert into account values ('1', 0, 0), ('2', 0, 0), ('3', 0, 0)");
        AtomicReference<ApplicationContext> application = new AtomicReference<>();
        moreBeans = context -> {
            application.set(context);
            context.registerBean(
                    LocalContainerEntityManagerFactoryBean.class, () -> factory(context.getBean(DataSource.class)));
            context.registerBean(
                    JpaTransactionManager.class,
                    () -> new JpaTransactionManager(context.getBean(EntityManagerFactory.class)));
        };
        send(List.of(
                record(0, "1", credit("a", 1)),
                record(0, "1", credit("by-sql", 10)),
                record(0, "1", credit("b", 1)),
                record(0, "2", credit("too-much", 100)),
                record(0, "3", credit("raced", 5))));
        AtomicInteger raced = new AtomicInteger();
        start((consumer, jdbc) -> {
            EntityManager entities = SharedEntityManagerCreator.createSharedEntityManager(
                    application.get().getBean(EntityManagerFactory.class));
            consumer.on("credit", Credit.class, event -> {
                if (event.id().equals("by-sql")) {
                    jdbc.update(
                            "update account set balance = balance + ? where id = ?",
                            event.data().amount(),
                            event.key());
                    return;
                }
                entities.find(Account.class, event.key()).balance +=
                        event.data().amount();
                if (event.id().equals("raced") && raced.incrementAndGet() == 1) {
                    sql.update("update account set balance = 20, version = version + 1 where id = '3'");
                }
            });
        });
        drain();

        assertThat(sql.queryForList("select balance from account order by id", Long.class))
                .containsExactly(12L, 0L, 25L);
        assertThat(parked()).containsExactly("too-much:failed");
        assertThat(raced).hasValue(2);
    }

    private static LocalContainerEntityManagerFactoryBean factory(DataSource dataSource) {
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(dataSource);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(Account.class.getName()));
        return factory;
    }
}
