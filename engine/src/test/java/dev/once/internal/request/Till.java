package dev.once.internal.request;

import dev.once.Answers;
import dev.once.Idempotent;
import dev.once.Outbox;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.view.RedirectView;

/** A user's controller. Each method writes one row of {@code entry}, and then ends in its own way. */
@RestController
class Till {
    static final AtomicInteger runs = new AtomicInteger();
    static final AtomicInteger afterCommits = new AtomicInteger();
    static volatile Runnable afterWrite = () -> {};

    private final JdbcClient db;
    private final TransactionTemplate inner;
    private final Answers answers;
    private final Outbox outbox;

    record Sale(long amount) {}

    Till(JdbcClient db, TransactionTemplate inner, Answers answers, Outbox outbox) {
        this.db = db;
        this.inner = inner;
        this.answers = answers;
        this.outbox = outbox;
    }

    private Map<String, Long> write(long amount) {
        runs.incrementAndGet();
        long id = db.sql("insert into entry (amount) values (?) returning id")
                .param(amount)
                .query(Long.class)
                .single();
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                afterCommits.incrementAndGet();
            }
        });
        afterWrite.run();
        return Map.of("id", id);
    }

    @GetMapping("/entries")
    long count() {
        return db.sql("select count(*) from entry").query(Long.class).single();
    }

    @Idempotent(
            keepFor = "30d",
            ignore = {"sentAt", "client.try"},
            headers = "X-Receipt")
    @PostMapping({"/sales", "/other-sales"})
    ResponseEntity<?> sell(@RequestBody Sale sale, @RequestParam(defaultValue = "201") int status) {
        Map<String, Long> row = write(sale.amount());
        return ResponseEntity.status(status)
                .header("Location", "/sales/" + row.get("id") + ";jsessionid=secret")
                .header("X-Receipt", "one", "two")
                .header("X-Token", "secret")
                .header("Set-Cookie", "session=secret")
                .body(row);
    }

    @Idempotent(replay = false)
    @PostMapping("/strict")
    Object strict() {
        return write(1);
    }

    @Idempotent
    @PostMapping("/form")
    RedirectView form(@RequestParam long amount) {
        RedirectView view = new RedirectView("/sales/" + write(amount).get("id"));
        view.setStatusCode(HttpStatus.SEE_OTHER);
        return view;
    }

    @Idempotent
    @PostMapping("/flushed")
    void flushed(@RequestParam long amount, HttpServletResponse response) throws IOException {
        write(amount);
        response.getOutputStream().write(new byte[100_000]);
        response.flushBuffer();
        response.sendRedirect("/done", false);
    }

    @Idempotent
    @PostMapping("/upload")
    byte[] upload(@RequestParam MultipartFile file) throws IOException {
        write(1);
        return file.getBytes();
    }

    @Idempotent
    @PostMapping("/thrown")
    void thrown(@RequestParam int status) {
        inner.executeWithoutResult(transaction -> {
            write(1);
            outbox.send("partner", "sale.made", "key", Map.of());
            throw new ResponseStatusException(HttpStatusCode.valueOf(status), "Refused on run " + runs.get());
        });
    }

    @Idempotent
    @PostMapping("/swallowed")
    String swallowed() {
        write(1);
        inner.executeWithoutResult(transaction -> transaction.setRollbackOnly());
        return "fine";
    }

    @Idempotent
    @PostMapping("/lost-race")
    void lostRace() {
        write(1);
        throw new CannotAcquireLockException("busy");
    }

    @Idempotent
    @PostMapping("/later")
    ResponseEntity<?> later() {
        return ResponseEntity.status(409).header("Retry-After", "1").body(write(1));
    }

    @Idempotent
    @PostMapping("/hidden-async")
    Object hiddenAsync() {
        write(1);
        return (Callable<String>) () -> "later";
    }

    @Idempotent
    @Transactional
    @PreAuthorize("hasAuthority('clerk')")
    @PostMapping("/guarded")
    public Object guarded() {
        return write(1);
    }

    @Idempotent
    @PostMapping("/payments")
    ResponseEntity<?> pay(@RequestParam String id) {
        write(1);
        answers.await("payment", id);
        return ResponseEntity.accepted().body(outbox.send("partner", "payment.requested", id, Map.of()));
    }

    @ExceptionHandler
    ProblemDetail denied(AccessDeniedException e) {
        return ProblemDetail.forStatus(403);
    }

    @ExceptionHandler
    ProblemDetail clash(DataAccessException e) {
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.CONFLICT, e.getClass().getSimpleName());
    }
}
