package dev.once.internal.request;

import static dev.once.internal.request.Instance.assertReplay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.Idempotent;
import dev.once.stack.Stack;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.Table;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Under Hibernate, with the session open in the view as Boot has it by default. */
class JpaRequestTest extends OutcomeContract {

    @Entity
    @Table(name = "entry")
    static class Entry {
        @Id
        long id;

        long amount;
    }

    @RestController
    static class Entities {
        @PersistenceContext
        EntityManager entities;

        @Idempotent
        @Transactional
        @PostMapping("/entities")
        public String persist(@RequestParam long amount) {
            Entry entry = new Entry();
            entry.id = 1_000_000 + amount;
            entry.amount = amount;
            entities.persist(entry);
            if (amount > 100) {
                throw new ResponseStatusException(HttpStatus.PAYMENT_REQUIRED);
            }
            return "stored";
        }
    }

    static class Jpa {
        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
            var factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(dataSource);
            factory.setManagedTypes(PersistenceManagedTypes.of(Entry.class.getName()));
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            return factory;
        }

        @Bean
        JpaTransactionManager transactionManager(EntityManagerFactory factory) {
            return new JpaTransactionManager(factory);
        }

        @Bean
        WebMvcConfigurer openInView(EntityManagerFactory factory) {
            return new WebMvcConfigurer() {
                @Override
                public void addInterceptors(InterceptorRegistry registry) {
                    var interceptor = new OpenEntityManagerInViewInterceptor();
                    interceptor.setEntityManagerFactory(factory);
                    registry.addWebRequestInterceptor(interceptor);
                }
            };
        }
    }

    @Override
    Instance start() {
        return new Instance(Stack.shared().freshDatabase(), List.of(Jpa.class, Entities.class));
    }

    @Test
    void anEntityIsStoredOnce() {
        var first = app.post("/entities?amount=1", "k", "");

        assertReplay(app.post("/entities?amount=1", "k", ""), first);
        assertThat(app.count("entry where id = 1000001")).isOne();
    }

    @Test
    void aRefusedRequestsEntityIsNotFlushedWithItsAnswer() {
        var first = app.post("/entities?amount=101", "k", "");

        assertThat(first.statusCode()).isEqualTo(402);
        assertReplay(app.post("/entities?amount=101", "k", ""), first);
        assertThat(app.count("entry")).isZero();
    }
}
