package dev.once.bench.peer;

import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;

/** A peer's business statements for new events, inside its transaction. */
@FunctionalInterface
public interface Writes {
    void apply(JdbcTemplate jdbc, List<PeerEvent> events);
}
